import { basename, join } from 'node:path'
import type { Database } from '../tables/database.js'
import { WordSearch } from '../tables/word-search.js'
import { matchExpression, type Phrase, type Query } from '../text/query.js'
import type { RankedOwner } from '../text/ranking.js'
import type { Guess } from '../text/typos.js'
import { wholeWordsIn } from '../text/words.js'
import { Catalogue, isWithin, type Candidates } from './catalogue.js'
import { readHit, type TranscriptHit } from './hit.js'
import { transcriptIdOf } from './ids.js'
import { editWord } from './items.js'
import { openTranscriptIndex, type IndexedTranscript } from './table.js'

export type { TranscriptHit }

/** Conversations that are ranked among themselves. */
interface Group {
  candidates: Candidates
  /** For a search without words: the item to show of each, and what to mark in it. */
  shown?: { ids: Map<number, number>; phrases: Phrase[] }
  hasEdited?: boolean
}

/** More than any score, so that editing a file comes before mentioning it, in a hit of any kind. */
const editBonus = 2

const isForkOf = ({ agent, parentSessionId }: TranscriptHit, parent: TranscriptHit) =>
  parentSessionId !== undefined && transcriptIdOf({ agent, sessionId: parentSessionId }) === parent.id

/** A fork repeats its parent's messages, and such a hit is the parent's. */
const sharesPassage = (a: TranscriptHit, b: TranscriptHit) =>
  a.at === b.at &&
  a.snippet === b.snippet &&
  a.missing.length === b.missing.length &&
  (isForkOf(a, b) ||
    isForkOf(b, a) ||
    (a.parentSessionId !== undefined && a.parentSessionId === b.parentSessionId))

/** Searches the index while another process writes it. */
export class TranscriptFinder {
  readonly database: Database
  readonly #words: WordSearch
  readonly #catalogue: Catalogue

  constructor(path: string) {
    this.database = openTranscriptIndex(path)
    this.#words = new WordSearch(this.database)
    this.#catalogue = new Catalogue(this.database)
  }

  /** One hit for each conversation, the best first. `accounts` are the folders that answer now. */
  search(query: Query, accounts: string[], copiesFolder?: string): TranscriptHit[] {
    return this.database.reading(() => {
      const candidates = this.#catalogue.candidates(query, accounts)
      const hits = new Map<string, TranscriptHit>()
      for (const group of query.file ? this.#byFile(candidates, query.file) : [{ candidates }]) {
        const { hasEdited, shown } = group
        const phrases = query.phrases.length > 0 ? query.phrases : (shown?.phrases ?? [])
        for (const ranked of this.#ranked(query, group)) {
          const score = ranked.score + (hasEdited ? editBonus : 0)
          const hit = readHit(this.database, { ...ranked, score }, { ...query, phrases }, copiesFolder)
          if (!hit || hits.has(hit.id) || hit.at < query.since || hit.at > query.until) continue
          const twin =
            phrases.length > 0 ? [...hits.values()].find((other) => sharesPassage(hit, other)) : undefined
          if (twin && !isForkOf(twin, hit)) continue
          if (twin) hits.delete(twin.id)
          hits.set(hit.id, { ...hit, hasEdited, score: twin?.score ?? score })
          if (hits.size === query.limit) return [...hits.values()]
        }
      }
      return [...hits.values()]
    })
  }

  has(phrases: Phrase[]): boolean[] {
    return this.database.reading(() => this.#words.has(phrases))
  }

  guesses(words: string[]): Guess[][] {
    return this.database.reading(() => this.#words.guesses(words))
  }

  folders(): string[] {
    const sql = `SELECT DISTINCT json ->> 'cwd' AS cwd FROM transcript WHERE cwd NOT NULL`
    return this.database.all<{ cwd: string }>(sql).map(({ cwd }) => cwd)
  }

  /** Its transcripts, of which each account may have one. */
  pathsOf(id: string): string[] {
    const sql = `SELECT json ->> 'path' AS path FROM transcript WHERE json ->> 'id' = ? AND json ->> 'copy' IS NULL`
    return this.database.all<{ path: string }>(sql, id).map(({ path }) => path)
  }

  get(id: string): IndexedTranscript | undefined {
    const sql = `SELECT json FROM transcript WHERE json ->> 'id' = ? ORDER BY json ->> 'lastAt' DESC LIMIT 1`
    const json = this.database.value<string>(sql, id)
    return json === undefined ? undefined : (JSON.parse(json) as IndexedTranscript)
  }

  *#ranked(query: Query, { candidates, shown }: Group): Iterable<RankedOwner> {
    if (candidates.size === 0) return
    if (query.phrases.length > 0)
      return yield* this.#words.rank(query, this.#catalogue.collectionOf(candidates, query))
    const timeOf = (id?: number) => id && this.database.value<number>('SELECT at FROM item WHERE id = ?', id)
    const newest = [...candidates]
      .map(([owner, each]) => ({ owner, ...each, at: timeOf(shown?.ids.get(owner)) ?? each.latest }))
      .sort((a, b) => b.at - a.at)
    const lastSaid =
      'SELECT id FROM item WHERE id BETWEEN ?1 AND ?2 AND isSpoken >= ?3 ORDER BY id DESC LIMIT 1'
    for (const { owner, first, last } of newest) {
      const lastItem = (isSpoken: number) => this.database.value<number>(lastSaid, first, last, isSpoken)
      yield { owner, id: shown?.ids.get(owner) ?? lastItem(1) ?? lastItem(0) ?? 0, score: 1, missing: [] }
    }
  }

  /** Those that edited it, and the others that mention it. */
  #byFile(candidates: Candidates, { path, roots }: NonNullable<Query['file']>): Group[] {
    const phraseOf = (text: string): Phrase => ({
      words: wholeWordsIn(text).map((word) => word.text),
      isPrefix: false,
      typed: text,
      role: 'quoted',
    })
    const groupOf = (among: Candidates, expression: string, marked: string): Group => {
      const ids = new Map<number, number>()
      for (const { number } of this.#words.shards())
        for (const [owner, own] of this.#catalogue.matchesIn(number, expression, among))
          ids.set(owner, Math.max(own.at(-1) ?? 0, ids.get(owner) ?? 0))
      const phrases = [phraseOf(marked)].filter(({ words }) => words.length > 0)
      return { candidates: new Map([...among].filter(([owner]) => ids.has(owner))), shown: { ids, phrases } }
    }
    const paths = roots.length > 0 ? roots.map((root) => join(root, path)) : [path]
    // An edit is shown by its path within the conversation's folder, of which only the name is certain.
    const edited = groupOf(candidates, paths.map(editWord).join(' OR '), basename(path))
    const others = [...candidates].filter(
      ([owner, { cwd }]) => !edited.candidates.has(owner) && (roots.length === 0 || isWithin(cwd, roots)),
    )
    return [{ ...edited, hasEdited: true }, groupOf(new Map(others), matchExpression([phraseOf(path)]), path)]
  }
}
