// Reads a word index for a ranked search: a query's words in all their forms, and what its typos may stand for.
import { stemOf } from '../text/english.js'
import { fits, matchExpression, stemsOf, type Phrase, type Query } from '../text/query.js'
import { Ranking, type Collection, type RankedOwner } from '../text/ranking.js'
import { chances, editsOf, likelihoodOf, longestWord, type Guess } from '../text/typos.js'
import type { Database } from './database.js'
import { Vocabulary } from './vocabulary.js'
import { timeOf } from './word-index.js'

export interface IndexedCollection extends Collection {
  /** For each owner that passes the filters, its items in a shard that match, in rising order. */
  matchesIn(shard: number, expression: string): Iterable<[owner: number, ids: number[]]>
}

/** SQL over the columns of `item`, in which `?1` is `value`. */
export interface ItemTerms {
  where?: string
  /** Against the average, which is 1. */
  size?: string
  isNearby?: string
  value?: string
  /** How many owners there are, if far fewer than items. */
  owners?: number
}

/** How often a phrase has been found, and among how many items. */
interface Tally {
  phrase: Phrase
  found: number
  among: number
}

/** A word is common once it has been found this often, and in this share of the items. */
const [commonCount, commonShare] = [2000, 0.1]
/** The words of a sentence share this many matches, so that a long one costs no more than a short one. */
const mostPerSentence = 120_000
/** A guess at a typo is so much less likely if the index has it only in another form. A wrong letter is then too far. */
const otherFormChance = 0.1

const isCommon = ({ found, among }: Tally) => found >= commonCount && found >= among * commonShare
const anyOf = (words: string[]) => words.map((word) => `"${word}"`).join(' OR ')

export class WordSearch {
  readonly #vocabulary: Vocabulary

  constructor(private readonly database: Database) {
    this.#vocabulary = new Vocabulary(database)
  }

  /** The newest first. */
  shards(): { number: number; items: number; newest: number }[] {
    const sql = `SELECT json_group_array(json_object('number', number, 'items', items, 'newest', newest))
      FROM (SELECT * FROM shard ORDER BY newest DESC)`
    return JSON.parse(this.database.value<string>(sql) ?? '[]') as ReturnType<WordSearch['shards']>
  }

  has(phrases: Phrase[]): boolean[] {
    const shards = this.shards()
    return phrases.map((phrase) =>
      // A vocabulary keeps the words of removed items until a purge, so the index is asked too.
      shards.some(({ number }) =>
        this.#expressionsFor(phrase, number).some(([, expression]) => this.#count(number, expression, 1)),
      ),
    )
  }

  guesses(words: string[]): Guess[][] {
    const shards = this.shards()
    return words.map((typo) => {
      const edits = editsOf(typo)
      const chanceByStem = new Map(
        [...edits].sort((a, b) => a[1] - b[1]).map(([edit, chance]) => [stemOf(edit), chance]),
      )
      const found = new Map<string, { count: number; shards: number }>()
      for (const { number } of shards)
        for (const word of this.#vocabulary.withStems(number, [...chanceByStem.keys()])) {
          // One shard's count stands for all that have the word.
          const { count, shards = 0 } = found.get(word) ?? {}
          found.set(word, { count: count ?? this.#count(number, anyOf([word]), 1000), shards: shards + 1 })
        }
      return [...found].flatMap(([word, { count, shards }]) => {
        const chance = edits.get(word) ?? otherFormChance * (chanceByStem.get(stemOf(word)) ?? 0)
        return count > 0 && chance >= chances.wrong
          ? { word, likelihood: likelihoodOf(chance, count * shards) }
          : []
      })
    })
  }

  /** If all the words are common, it goes back only as far as it takes to fill the answer. */
  rank(query: Query, collection: IndexedCollection): RankedOwner[] {
    const ranking = new Ranking(query, collection)
    const shards = this.shards().filter(({ newest }) => timeOf(newest) >= query.since)
    const tallies = ranking.phrases.map((phrase) => ({ phrase, found: 0, among: 0 }))
    const isSpent = (tally: Tally) =>
      tally.phrase.role === 'small'
        ? isCommon(tally)
        : query.isSentence &&
          tally.phrase.role === 'telling' &&
          tally.found > mostPerSentence / tallies.length
    for (const { number, items, newest } of shards) {
      if (
        query.sort === 'newest' ? ranking.isFull(timeOf(newest)) : tallies.every(isCommon) && ranking.isFull()
      )
        break
      for (const [index, tally] of tallies.entries()) {
        if (isSpent(tally)) {
          ranking.giveUp(index)
          continue
        }
        tally.among += items
        for (const [fit, expression] of this.#expressionsFor(tally.phrase, number, query.phrases)) {
          // A word that is common as it stands is taken to be finished.
          if (fit === fits.longer && isCommon(tally)) continue
          for (const [owner, ids] of collection.matchesIn(number, expression)) {
            ranking.add(index, fit, owner, ids)
            tally.found += ids.length
          }
        }
      }
    }
    const all = shards.reduce((sum, { items }) => sum + items, 0)
    return ranking.best(tallies.map(({ among }) => among / all))
  }

  /** For a table whose ids are times. */
  rankItems(
    query: Query,
    { where = '1', size = '1', isNearby = '0', value, owners }: ItemTerms = {},
  ): RankedOwner[] {
    const { database } = this
    const items = database.value<number>('SELECT sum(items) FROM shard') ?? 0
    const about = new Map<number, { size: number; isNearby: boolean }>()
    const matchesIn = (shard: number, expression: string) => {
      // The library binds every number as a real one, which FTS5 does not take for a bound.
      const sql = `SELECT json_group_array(json_array(id, owner, ${size}, ${isNearby})) FROM (
        SELECT rowid AS found FROM words${shard}
        WHERE words${shard} MATCH ?2 AND rowid BETWEEN CAST(?3 AS INTEGER) AND CAST(?4 AS INTEGER)
      ) CROSS JOIN item ON id = found WHERE ${where}`
      const json = database.value<string>(
        sql,
        value ?? null,
        expression,
        query.since * 1000,
        query.until * 1000 + 999,
      )
      const byOwner = new Map<number, number[]>()
      for (const [id, owner, size, isNearby] of JSON.parse(json ?? '[]') as [
        number,
        number,
        number,
        number,
      ][]) {
        if (!byOwner.get(owner)?.push(id)) byOwner.set(owner, [id])
        about.set(owner, { size, isNearby: Boolean(isNearby) })
      }
      return byOwner
    }
    return this.rank(query, {
      owners: owners ?? items,
      items,
      matchesIn,
      timeOf,
      sizeOfOwner: (owner) => about.get(owner)?.size ?? 1,
      isNearby: (owner) => about.get(owner)?.isNearby ?? false,
    })
  }

  #expressionsFor(phrase: Phrase, shard: number, phrases = [phrase]): [fit: number, expression: string][] {
    if (phrase.role === 'exact') return [[fits.same, matchExpression(phrases)]]
    const stems = stemsOf(phrase)
    if (stems.length === 0 || phrase.words.join().length > longestWord)
      return [[fits.same, matchExpression([phrase])]]
    const forms = this.#vocabulary.withStems(shard, stems)
    const others = forms.filter((form) => !phrase.words.includes(form))
    const expressions: [number, string][] = [
      [fits.same, others.length < forms.length ? anyOf(phrase.words) : ''],
      [phrase.corrections ? fits.correction : fits.form, anyOf(others)],
      [fits.longer, phrase.isPrefix ? matchExpression([phrase]) : ''],
    ]
    return expressions.filter(([, expression]) => expression)
  }

  #count(shard: number, expression: string, most: number): number {
    const sql = `SELECT count(*) FROM (SELECT 1 FROM words${shard} WHERE words${shard} MATCH ? LIMIT ?)`
    return this.database.value<number>(sql, expression, most) ?? 0
  }
}
