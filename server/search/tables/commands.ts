import { maskSecrets } from '../../../common/secrets.js'
import { shortHash } from '../../../common/hash.js'
import type { Launch } from '../../model/launch.js'
import type { Stored } from '../../store/format.js'
import { commandToFormat3 } from '../../store/migrations.js'
import { excerptOf, type Excerpt } from '../text/excerpt.js'
import type { Query } from '../text/query.js'
import { indexedText } from '../text/words.js'
import { Database } from './database.js'
import { itemSchema, WordIndex } from './word-index.js'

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
  /** Both are absent until it has ended. */
  status?: number
  durationMs?: number
}

const mostCommands = 200_000
const among = '(SELECT value FROM json_each(?))'

/** Runs that a hit could not tell apart have one owner, and are found once. */
const ownerOf = ({ launch, paneId, status }: CommandRow) =>
  parseInt(shortHash(JSON.stringify([launch.line, launch.cwd, paneId, status])), 16)

/** A search's own line has all its words, and is what the user means only if they ask for retrace. */
const isOwnSearch = (line: string, { phrases }: Query) =>
  /(^|[\s/;|&(])retrace +search\b/.test(line) && !phrases.some(({ words }) => words.includes('retrace'))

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
      const update = 'UPDATE item SET owner = ?, line = ?, json = ? WHERE id = ?'
      database.run(update, ownerOf(command), line, JSON.stringify(command), id)
      if (line !== formerLine) masked.push({ id, words: indexedText(maskSecrets(line)) })
    }
  new WordIndex(database).reword(masked)
}

export class CommandsTable {
  readonly database: Database
  readonly #index: WordIndex

  constructor(path: string) {
    const columns = 'uid TEXT, paneId TEXT, line TEXT NOT NULL, json TEXT NOT NULL'
    this.database = new Database(
      path,
      `${itemSchema(columns)}; CREATE INDEX item_by_pane ON item (uid, paneId)`,
      { 3: toFormat3 },
    )
    this.#index = new WordIndex(this.database)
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
        if (database.run(update, owner, uid, paneId, json, id).changes === 0 && isNew)
          this.#index.add([
            { id, owner, words: indexedText(maskSecrets(text)), values: [uid, paneId, text, json] },
          ])
      }
      const excess = (database.value<number>('SELECT sum(items) FROM shard') ?? 0) - mostCommands
      if (excess > 0) this.#index.remove('id IN (SELECT id FROM item ORDER BY id LIMIT ?)', excess)
    })
  }

  get(id: number): CommandRow | undefined {
    const json = this.database.value<string>('SELECT json FROM item WHERE id = ?', id)
    return json === undefined ? undefined : (JSON.parse(json) as CommandRow)
  }

  /** The last so many, oldest first. */
  inPane({ uid, paneId }: PaneKey, count: number): CommandRow[] {
    const sql = `SELECT json_group_array(json(json)) FROM
      (SELECT json FROM item WHERE uid = ? AND paneId = ? ORDER BY id DESC LIMIT ?)`
    return (
      JSON.parse(this.database.value<string>(sql, uid, paneId, count) ?? '[]') as CommandRow[]
    ).reverse()
  }

  search(query: Query): (CommandRow & Excerpt)[] {
    const found = new Map<number, CommandRow & Excerpt>()
    for (const [id, owner] of this.#index.matches(query)) {
      const command = found.has(owner) ? undefined : this.get(id)
      const { snippet, matches } = excerptOf(command?.launch.line ?? '', query.phrases) ?? {}
      if (command && snippet && matches && !isOwnSearch(command.launch.line ?? '', query))
        found.set(owner, { ...command, snippet, matches, ...this.#around(command, query) })
      if (found.size === query.limit) break
    }
    return [...found.values()]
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
