import { maskSecrets } from '../../../common/secrets.js'
import { shortHash } from '../../../common/hash.js'
import type { Launch } from '../../model/launch.js'
import { isSearchLine, namesRetrace } from '../own-search.js'
import type { Stored } from '../../store/format.js'
import { commandToFormat3 } from '../../store/migrations.js'
import { excerptOf, type Excerpt } from '../text/excerpt.js'
import type { Phrase, Query } from '../text/query.js'
import type { Rank } from '../text/ranking.js'
import { indexedText } from '../text/words.js'
import { filterSchema, newestPassing, termsOf } from './command-filters.js'
import { Database } from './database.js'
import { itemSchema, WordIndex } from './word-index.js'
import { WordSearch } from './word-search.js'

/** A pane, by its partition's uid and its own id. */
export interface PaneKey {
  uid: string
  paneId: string
}

/** One line that was entered in a shell. */
export interface CommandRow extends Partial<PaneKey> {
  /** When it started, in microseconds, which makes it unique. */
  id: number
  launch: Launch
  /** Its folder, if the shell has spelt that through a link. */
  realCwd?: string
  /** It is a search in retrace. */
  isSearch?: boolean
  /** Both are absent until it has ended. */
  status?: number
  durationMs?: number
}

const mostCommands = 200_000
const among = '(SELECT value FROM json_each(?))'

/** Runs that a hit could not tell apart have one owner, and are found once. */
const ownerOf = ({ launch, paneId, status }: CommandRow) =>
  parseInt(shortHash(JSON.stringify([launch.line, launch.cwd, paneId, status])), 16)

/** A search's own line has all its words, typos too. So it is found only by those that say what it is. */
const wordsOf = ({ launch, isSearch }: CommandRow) =>
  indexedText(maskSecrets(isSearch ? 'retrace search' : (launch.line ?? '')))

function toFormat3(database: Database): void {
  const masked = []
  const nextRows = (after = 0) =>
    database.all<{ id: number; line: string; json: string }>(
      'SELECT id, line, json FROM item WHERE id > ? ORDER BY id LIMIT 1000',
      after,
    )
  for (let rows = nextRows(); rows.length > 0; rows = nextRows(rows.at(-1)?.id))
    for (const { id, line: formerLine, json } of rows) {
      const command = commandToFormat3(JSON.parse(json) as Stored) as unknown as CommandRow
      const { line = '' } = command.launch
      if (isSearchLine(line)) command.isSearch = true
      const update = 'UPDATE item SET owner = ?, line = ?, json = ? WHERE id = ?'
      database.run(update, ownerOf(command), line, JSON.stringify(command), id)
      if (line !== formerLine || command.isSearch) masked.push({ id, words: wordsOf(command) })
    }
  new WordIndex(database).reword(masked)
  database.exec(filterSchema)
}

export class CommandsTable {
  readonly database: Database
  readonly #index: WordIndex
  readonly #words: WordSearch

  constructor(path: string) {
    const columns = 'uid TEXT, paneId TEXT, line TEXT NOT NULL, json TEXT NOT NULL'
    this.database = new Database(
      path,
      `${itemSchema(columns)}; CREATE INDEX item_by_pane ON item (uid, paneId); ${filterSchema}`,
      { 3: toFormat3 },
    )
    this.#index = new WordIndex(this.database)
    this.#words = new WordSearch(this.database)
  }

  /** Opening the file has migrated it. */
  compact(): void {
    this.database.compact()
  }

  /** Adds the new commands, and updates the others unless they have been erased. */
  put(commands: (CommandRow & { isNew?: boolean })[]): void {
    const { database } = this
    database.writing(() => {
      for (const { isNew, ...command } of commands) {
        const { id, uid = null, paneId = null, launch } = command
        const [owner, text, json] = [ownerOf(command), launch.line ?? '', JSON.stringify(command)]
        const update = 'UPDATE item SET owner = ?, uid = ?, paneId = ?, json = ? WHERE id = ?'
        const isKnown = database.run(update, owner, uid, paneId, json, id).changes > 0
        // It may have been written before it was known for a search.
        if (isKnown && command.isSearch) this.#index.remove('id = ?', id)
        if (isKnown ? command.isSearch : isNew)
          this.#index.add([{ id, owner, words: wordsOf(command), values: [uid, paneId, text, json] }])
      }
      const excess = (database.value<number>('SELECT sum(items) FROM shard') ?? 0) - mostCommands
      if (excess > 0) this.#index.remove('id IN (SELECT id FROM item ORDER BY id LIMIT ?)', excess)
    })
  }

  get(id: number): CommandRow | undefined {
    const json = this.database.value<string>('SELECT json FROM item WHERE id = ?', id)
    return json === undefined ? undefined : (JSON.parse(json) as CommandRow)
  }

  /** The command that started in this millisecond and has no status yet. */
  unendedAt(startedAt: number, paneId: string | null): CommandRow | undefined {
    const sql = `SELECT id FROM item WHERE id BETWEEN ?1 AND ?1 + 999
      AND json ->> 'status' IS NULL AND (?2 IS NULL OR paneId = ?2)`
    return this.get(this.database.value<number>(sql, startedAt * 1000, paneId) ?? 0)
  }

  /** The last so many, oldest first. */
  inPane({ uid, paneId }: PaneKey, count: number): CommandRow[] {
    const sql = `SELECT json_group_array(json(json)) FROM
      (SELECT json FROM item WHERE uid = ? AND paneId = ? ORDER BY id DESC LIMIT ?)`
    return (
      JSON.parse(this.database.value<string>(sql, uid, paneId, count) ?? '[]') as CommandRow[]
    ).reverse()
  }

  has(phrases: Phrase[]): boolean[] {
    return this.#words.has(phrases)
  }

  guesses(words: string[]) {
    return this.#words.guesses(words)
  }

  search(query: Query): (CommandRow & Excerpt & Rank)[] {
    const found = []
    for (const { id, score, missing } of this.#ranked(query)) {
      const command = this.get(id)
      const { snippet, matches } = excerptOf(command?.launch.line ?? '', query.phrases) ?? {}
      if (command && snippet && matches && (!command.isSearch || namesRetrace(query)))
        found.push({ ...command, snippet, matches, score, missing, ...this.#around(command, query) })
      if (found.length === query.limit) break
    }
    return found
  }

  /** The latest run of each of these lines in each pane. */
  runsOf(lines: string[]) {
    const sql = `SELECT max(id) AS id, line, paneId FROM item WHERE line IN ${among} GROUP BY line, paneId`
    return this.database.all<{ id: number; line: string; paneId: string | null }>(sql, JSON.stringify(lines))
  }

  /** Erases the commands of these panes, or with none given of the whole partition, and every run of these lines. */
  erase({ uid, paneIds, lines }: { uid: string; paneIds?: string[]; lines: string[] }): void {
    this.database.writing(() => {
      if (paneIds) this.#index.remove(`uid = ? AND paneId IN ${among}`, uid, JSON.stringify(paneIds))
      else this.#index.remove('uid = ?', uid)
      if (lines.length > 0) this.#index.remove(`line IN ${among}`, JSON.stringify(lines))
    })
    this.#index.purge()
  }

  *#ranked(query: Query): Generator<Rank & { id: number }> {
    if (query.phrases.length > 0) return yield* this.#words.rankItems(query, termsOf(query))
    const owners = new Set<number>()
    for (const [id, owner] of newestPassing(this.database, query))
      if (owners.size < owners.add(owner).size) yield { id, score: 1, missing: [] }
  }

  /** The commands before and after it in its pane. */
  #around({ id, uid = '', paneId = '', launch }: CommandRow, { context }: Query) {
    if (context === 0) return {}
    const linesOf = (side: string) =>
      this.database
        .all<{ line: string }>(
          `SELECT substr(line, 1, 500) AS line FROM item WHERE uid = ? AND paneId = ? AND ${side} LIMIT ?`,
          uid,
          paneId,
          id,
          context,
        )
        .map(({ line }) => line)
    const before = linesOf('id < ? ORDER BY id DESC').reverse()
    return {
      context: [...before, launch.line ?? '', ...linesOf('id > ? ORDER BY id')],
      contextIndex: before.length,
    }
  }
}
