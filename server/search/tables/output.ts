import { gapMark } from '../../../common/output-marks.js'
import { mask, maskText, splitLines } from '../../../common/secrets.js'
import type { ForgettingIntent } from '../../store/forgetting.js'
import {
  givesLines,
  mostHitsPerPane,
  mostLinesPerPane,
  paneKeyText,
  type OutputChange,
  type OutputHit,
} from '../output.js'
import { echoTextsIn, withoutEchoesOf } from '../text/echo.js'
import { excerptOf } from '../text/excerpt.js'
import type { TimedLine } from '../text/own-output.js'
import type { Phrase, Query } from '../text/query.js'
import { squeezed } from '../text/rows.js'
import { indexedText } from '../text/words.js'
import type { PaneKey } from './commands.js'
import { Database } from './database.js'
import { itemSchema, timeOf, WordIndex } from './word-index.js'
import { WordSearch } from './word-search.js'

type PaneRow = PaneKey & { number: number }
type LineRow = [id: number, text: string]

const isGap = `text = '${gapMark}'`
const gapSchema = `CREATE INDEX gap ON item (owner) WHERE ${isGap}`
const schema = `${itemSchema('text TEXT NOT NULL')};
  ${gapSchema};
  CREATE TABLE pane (
    number INTEGER PRIMARY KEY,
    uid TEXT NOT NULL,
    paneId TEXT NOT NULL,
    changedAt INTEGER NOT NULL,
    UNIQUE (uid, paneId)
  )`

/** Of one pane's matches only so many are read, in search of different lines. */
const mostReadPerPane = 100
/** A write makes room for this much more, so that the next ones need not. */
const keptShare = 0.9

/** Changes and masks a pane's lines, and returns those that differ for the index. `change` keeps each line in its place. */
function rewriteLines(database: Database, owner: number, change: (lines: string[]) => string[]) {
  const sql =
    'SELECT json_group_array(json_array(id, text)) FROM (SELECT id, text FROM item WHERE owner = ? ORDER BY id)'
  const rows = JSON.parse(database.value<string>(sql, owner) ?? '[]') as LineRow[]
  const changed = splitLines(maskText(change(rows.map(([, text]) => text)).join('\n')))
  return rows.flatMap(([id, former], index) => {
    const text = changed[index] ?? maskText('')
    if (text === former) return []
    database.run('UPDATE item SET text = ? WHERE id = ?', text, id)
    return { id, words: indexedText(text) }
  })
}

function toFormat3(database: Database): void {
  database.exec(gapSchema)
  const panes = database.all<PaneRow>('SELECT number FROM pane')
  new WordIndex(database).reword(
    panes.flatMap(({ number }) => rewriteLines(database, number, (lines) => lines)),
  )
}

/** A line that was read while it was being typed or printed can show only later that it held a secret. */
function hasBecomeSecret(stored: string, later = ''): boolean {
  let same = 0
  while (same < stored.length && stored[same] === later[same]) same++
  return same < stored.length && later.startsWith(mask, same)
}

/** Panes' output on disk, with an item for each line. */
export class OutputTable {
  readonly database: Database
  readonly #index: WordIndex
  readonly #words: WordSearch

  constructor(path: string) {
    this.database = new Database(path, schema, { 3: toFormat3 })
    this.#index = new WordIndex(this.database)
    this.#words = new WordSearch(this.database)
  }

  /** Opening the file has migrated it. */
  compact(): void {
    this.database.compact()
  }

  write(pane: PaneKey, changes: OutputChange[], mostBytes?: number): void {
    const added = changes.flatMap(({ lines }) => lines)
    const replaced = this.lines(pane, changes[0]?.dropped ?? 0)
    this.database.writing(() => this.#change(pane, changes))
    if (replaced.some(({ text }, index) => hasBecomeSecret(text, added[index]))) this.#index.purge()
    if (mostBytes && this.#bytes() > mostBytes) this.#shrinkTo(mostBytes * keptShare)
  }

  /** The last so many. */
  lines({ uid, paneId }: PaneKey, count: number): TimedLine[] {
    const sql = `SELECT json_group_array(json_array(id, text)) FROM (SELECT id, text FROM item
      WHERE owner = (SELECT number FROM pane WHERE uid = ? AND paneId = ?) ORDER BY id DESC LIMIT ?)`
    const rows = JSON.parse(this.database.value<string>(sql, uid, paneId, count) ?? '[]') as LineRow[]
    return rows.map(([id, text]) => ({ text, at: timeOf(id) })).reverse()
  }

  /** The one that changed longest ago first. */
  panes(): PaneRow[] {
    return this.database.all<PaneRow>('SELECT number, uid, paneId FROM pane ORDER BY changedAt')
  }

  has(phrases: Phrase[]): boolean[] {
    return this.#words.has(phrases)
  }

  guesses(words: string[]) {
    return this.#words.guesses(words)
  }

  search(query: Query): OutputHit[] {
    const all = this.panes()
    const wanted = query.panes && new Set(query.panes.map(paneKeyText))
    const owners = wanted && all.flatMap((pane) => (wanted.has(paneKeyText(pane)) ? pane.number : []))
    if (givesLines(query)) return this.#findLines(query, owners)
    const where = owners && 'owner IN (SELECT value FROM json_each(?1))'
    return this.#words
      .rankItems(query, { where, value: JSON.stringify(owners), owners: all.length })
      .slice(0, query.limit)
      .flatMap(({ id, owner, score, missing }) =>
        this.#hitsAt(id, owner, query).map(({ hit }) => ({ ...hit, score, missing })),
      )
  }

  withGaps(): PaneKey[] {
    return this.database.all<PaneKey>(`SELECT uid, paneId FROM pane
      WHERE number IN (SELECT owner FROM item INDEXED BY gap WHERE ${isGap})
        OR EXISTS (SELECT 1 FROM item WHERE owner = number LIMIT 1 OFFSET ${mostLinesPerPane - 1})`)
  }

  /** With `erases`, no trace stays of these panes or of anything that was dropped before. */
  drop(panes: PaneKey[], erases: boolean): void {
    const sql = 'SELECT number FROM pane WHERE uid = ? AND paneId = ?'
    this.database.writing(() => {
      for (const { uid, paneId } of panes) this.#dropPane(this.database.value<number>(sql, uid, paneId) ?? 0)
    })
    if (erases) this.#index.purge()
  }

  /** Leaves no trace of these commands' echoes. */
  eraseEchoes(commands: ForgettingIntent['commands']): void {
    const { database } = this
    const holds = `SELECT 1 FROM json_each(?) WHERE instr((SELECT replace(group_concat(text, ''), ' ', '')
      FROM (SELECT text FROM item WHERE owner = ? ORDER BY id)), value) LIMIT 1`
    database.writing(() => {
      const changed = this.panes().flatMap(({ number, paneId }) => {
        const texts = echoTextsIn(commands, paneId)
        const hasRunThere = commands.some(({ paneIds }) => paneIds.includes(paneId))
        if (!hasRunThere && !database.value(holds, JSON.stringify(texts.map(squeezed)), number)) return []
        return rewriteLines(database, number, (lines) => withoutEchoesOf(lines, commands, paneId))
      })
      this.#index.reword(changed)
    })
    database.compact()
  }

  #change({ uid, paneId }: PaneKey, changes: OutputChange[]): void {
    const { database } = this
    const upsert = `INSERT INTO pane (uid, paneId, changedAt) VALUES (?, ?, ?)
      ON CONFLICT DO UPDATE SET changedAt = excluded.changedAt RETURNING number`
    const owner = database.value<number>(upsert, uid, paneId, changes.at(-1)?.at ?? 0) ?? 0
    /** Of the line that has so many after it. */
    const idBefore = (count: number) =>
      database.value<number>(
        'SELECT id FROM item WHERE owner = ? ORDER BY id DESC LIMIT 1 OFFSET ?',
        owner,
        count,
      ) ?? 0
    for (const { dropped, lines, at, isRepeat } of changes) {
      const last = idBefore(dropped)
      if (dropped > 0) this.#index.remove('owner = ? AND id > ?', owner, last)
      const id = Math.max(at * 1000, last + 1)
      this.#index.add(
        lines.map((text) => ({ id, owner, words: isRepeat ? '' : indexedText(text), values: [text] })),
      )
    }
    this.#index.remove('owner = ? AND id <= ?', owner, idBefore(mostLinesPerPane))
  }

  #hitsAt(id: number, owner: number, { phrases, context }: Query) {
    const sql = 'SELECT text, uid, paneId FROM item JOIN pane ON number = owner WHERE id = ?'
    return this.database.all<PaneKey & { text: string }>(sql, id).flatMap(({ text, ...pane }) => {
      const excerpt = excerptOf(text, phrases)
      return excerpt
        ? { text, hit: { ...pane, ...excerpt, at: timeOf(id), ...this.#around(id, owner, context) } }
        : []
    })
  }

  #findLines(query: Query, owners?: number[]): OutputHit[] {
    const hits: OutputHit[] = []
    const readByPane = new Map<number, { count: number; texts: Set<string> }>()
    for (const [id, owner] of this.#index.matches(query)) {
      const read = readByPane.get(owner) ?? { count: 0, texts: new Set() }
      readByPane.set(owner, read)
      if (read.texts.size === mostHitsPerPane || ++read.count > mostReadPerPane) continue
      for (const { text, hit } of owners?.includes(owner) === false ? [] : this.#hitsAt(id, owner, query)) {
        if (!read.texts.has(text)) hits.push({ ...hit, score: 1, missing: [] })
        read.texts.add(text)
      }
      if (hits.length === query.limit) break
    }
    return hits
  }

  #around(id: number, owner: number, count: number) {
    if (count === 0) return {}
    const linesOf = (side: string, limit: number) =>
      this.database
        .all<{ text: string }>(`SELECT text FROM item WHERE owner = ? AND ${side} LIMIT ?`, owner, id, limit)
        .map(({ text }) => text)
    const before = linesOf('id < ? ORDER BY id DESC', count).reverse()
    return { context: [...before, ...linesOf('id >= ? ORDER BY id', count + 1)], contextIndex: before.length }
  }

  #dropPane(number: number): void {
    this.#index.remove('owner = ?', number)
    this.database.run('DELETE FROM pane WHERE number = ?', number)
  }

  #bytes(): number {
    const pragma = (name: string) => this.database.value<number>(`PRAGMA ${name}`) ?? 0
    return (pragma('page_count') - pragma('freelist_count')) * pragma('page_size')
  }

  /** The panes that changed longest ago go first, and then the oldest lines of the last one. */
  #shrinkTo(bytes: number): void {
    const { database } = this
    const countLines = () => database.value<number>('SELECT sum(items) FROM shard') ?? 0
    // Only a purge frees the index's pages, so each round goes by the average size of a line.
    while (this.#bytes() > bytes && countLines() > 0) {
      const wanted = Math.floor((countLines() * bytes) / this.#bytes())
      database.writing(() => {
        for (const { number } of this.panes().slice(0, -1)) if (countLines() > wanted) this.#dropPane(number)
        const excess = countLines() - wanted
        if (excess > 0) this.#index.remove('id IN (SELECT id FROM item ORDER BY id LIMIT ?)', excess)
      })
      this.#index.purge()
    }
  }
}
