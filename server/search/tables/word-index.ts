// The words of a database's `item` table, which commands, output and transcripts each have.
//
// FTS5 reads every match of a prefix before it gives the first, and can erase words only by rewriting its whole index.
// So the index is cut into shards of a bounded size. A search stops at the newest shards that fill it, and erasing
// rewrites only those that have lost something.
import { matchExpression, type Query } from '../text/query.js'
import type { Database } from './database.js'
import { Vocabulary } from './vocabulary.js'

/** An item's id is as a rule its time in microseconds, raised until it is unique. Its owner is what a search groups it by. */
export const itemSchema = (columns: string) => `
  CREATE TABLE item (id INTEGER PRIMARY KEY, shard INTEGER NOT NULL, owner INTEGER NOT NULL, ${columns});
  CREATE INDEX item_by_owner ON item (owner);
  CREATE TABLE shard (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    characters INTEGER NOT NULL DEFAULT 0,
    items INTEGER NOT NULL DEFAULT 0,
    newest INTEGER NOT NULL DEFAULT 0,
    hasRemoved INTEGER NOT NULL DEFAULT 0
  )`

export const timeOf = (id: number) => Math.floor(id / 1000)

export interface NewItem {
  /** The lowest id that it may get. */
  id: number
  /** Its time in milliseconds, if its id is none. */
  at?: number
  owner: number
  /** From `indexedText`. */
  words: string
  values: (string | number | null)[]
}

type Match = [id: number, owner: number]

const shardCharacters = 6_000_000
/** A short item still takes room. */
const charactersPerItem = 40
const firstPage = 3000

export class WordIndex {
  readonly #vocabulary: Vocabulary

  constructor(private readonly database: Database) {
    this.#vocabulary = new Vocabulary(database)
  }

  /** Inserts the items, with `values` for the table's own columns. Call it in a transaction. */
  add(items: NewItem[]): void {
    const { database } = this
    const [first] = items
    if (!first) return
    const shard = this.#openShard()
    const insert = `INSERT OR IGNORE INTO item VALUES (?, ?, ?${', ?'.repeat(first.values.length)})`
    const firstFreeAfter = `SELECT id + 1 FROM item AS taken WHERE id >= ?
      AND NOT EXISTS (SELECT 1 FROM item WHERE id = taken.id + 1) ORDER BY id LIMIT 1`
    const insertWords = `INSERT INTO words${shard} (rowid, text) VALUES (?, ?)`
    let [id, characters, newest] = [0, 0, 0]
    // FTS5 writes a new segment whenever an id is lower than the one before.
    for (const { id: lowest, at, owner, words, values } of items.toSorted((a, b) => a.id - b.id)) {
      id = Math.max(lowest, id + 1)
      while (database.run(insert, id, shard, owner, ...values).changes === 0)
        id = database.value<number>(firstFreeAfter, id) ?? id + 1
      database.run(insertWords, id, words)
      newest = Math.max(newest, at === undefined ? id : at * 1000)
      characters += words.length + charactersPerItem
    }
    this.#vocabulary.add(
      shard,
      items.map(({ words }) => words),
    )
    database.run(
      'UPDATE shard SET characters = characters + ?, items = items + ?, newest = max(newest, ?) WHERE number = ?',
      characters,
      items.length,
      newest,
      shard,
    )
  }

  /** Deletes the items that meet an SQL condition. Call it in a transaction. */
  remove(condition: string, ...values: (string | number)[]): void {
    const { database } = this
    const counts = database.all<{ shard: number; count: number }>(
      `SELECT shard, count(*) AS count FROM item WHERE ${condition} GROUP BY shard`,
      ...values,
    )
    for (const { shard, count } of counts) {
      const ids = `SELECT id FROM item WHERE shard = ${shard} AND (${condition})`
      database.run(`DELETE FROM words${shard} WHERE rowid IN (${ids})`, ...values)
      const left = 'UPDATE shard SET items = items - ?, hasRemoved = 1 WHERE number = ? RETURNING items'
      if (database.value(left, count, shard) !== 0) continue
      database.exec(`DROP TABLE words${shard}; DELETE FROM shard WHERE number = ${shard}`)
      this.#vocabulary.drop(shard)
    }
    database.run(`DELETE FROM item WHERE ${condition}`, ...values)
  }

  /** Gives items other words, and leaves no trace of their former ones, or of removed items. Call it in a transaction. */
  reword(items: Pick<NewItem, 'id' | 'words'>[]): void {
    const { database } = this
    for (const { id, words } of items) {
      const shard = database.value<number>('SELECT shard FROM item WHERE id = ?', id) ?? 0
      database.run(`DELETE FROM words${shard} WHERE rowid = CAST(? AS INTEGER)`, id)
      database.run(`INSERT INTO words${shard} (rowid, text) VALUES (?, ?)`, id, words)
      database.run('UPDATE shard SET hasRemoved = 1 WHERE number = ?', shard)
    }
    // A shard of format 2 has no vocabulary yet.
    const due = `SELECT number FROM shard WHERE hasRemoved OR 'forms' || number NOT IN (SELECT name FROM sqlite_schema)`
    for (const { number } of database.all<{ number: number }>(due)) this.#rewrite(number)
    database.run('UPDATE shard SET hasRemoved = 0')
  }

  /** Leaves no trace in the files of whatever has been removed so far. */
  purge(): void {
    const { database } = this
    for (const { number } of database.all<{ number: number }>('SELECT number FROM shard WHERE hasRemoved'))
      database.writing(() => {
        this.#rewrite(number)
        database.run('UPDATE shard SET hasRemoved = 0 WHERE number = ?', number)
      })
    database.compact()
  }

  /** The items that match, newest first. Each is looked for only when it is asked for. */
  *matches({ phrases, since, until }: Query): Generator<Match> {
    const expression = matchExpression(phrases)
    const lowest = since * 1000
    const cursors = this.database
      .all<{ number: number; newest: number }>('SELECT number, newest FROM shard WHERE newest >= ?', lowest)
      .map(({ number, newest }) => ({
        number,
        /** No match that is still to come from this shard has a higher id. */
        highest: Math.min(newest, until * 1000 + 999),
        page: [] as Match[],
        pageSize: firstPage,
        hasMore: true,
      }))
    for (;;) {
      const cursor = cursors.reduce(
        (best, each) => (best && best.highest >= each.highest ? best : each),
        cursors[0],
      )
      if (!cursor || cursor.highest < lowest) return
      const match = cursor.page.pop()
      if (match) yield match
      else {
        cursor.page = this.#page(cursor.number, expression, lowest, cursor.highest, cursor.pageSize).reverse()
        cursor.hasMore = cursor.page.length === cursor.pageSize
        cursor.pageSize *= 4
      }
      cursor.highest = cursor.page.at(-1)?.[0] ?? (match && cursor.hasMore ? match[0] - 1 : -1)
    }
  }

  /** As one JSON text, since each row that the library hands over costs more than finding it. */
  #page(shard: number, expression: string, lowest: number, highest: number, size: number): Match[] {
    // The library binds every number as a real one, which FTS5 does not take for a bound.
    const sql = `SELECT json_group_array(json_array(id, owner)) FROM (
      SELECT id, owner FROM words${shard} CROSS JOIN item ON id = words${shard}.rowid
      WHERE words${shard} MATCH ? AND words${shard}.rowid BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER)
      ORDER BY words${shard}.rowid DESC LIMIT ?)`
    return JSON.parse(this.database.value<string>(sql, expression, lowest, highest, size) ?? '[]') as Match[]
  }

  #openShard(): number {
    const { database } = this
    const [last] = database.all<{ number: number; characters: number }>(
      'SELECT number, characters FROM shard ORDER BY number DESC LIMIT 1',
    )
    if (last && last.characters < shardCharacters) return last.number
    const number = Number(database.run('INSERT INTO shard DEFAULT VALUES').lastInsertRowid)
    database.exec(`
      CREATE VIRTUAL TABLE words${number} USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'ascii');
      INSERT INTO words${number} (words${number}, rank) VALUES ('hashsize', 4000000), ('pgsz', 16000), ('automerge', 8)`)
    this.#vocabulary.create(number)
    return number
  }

  #rewrite(shard: number): void {
    this.database.exec(`INSERT INTO words${shard} (words${shard}) VALUES ('optimize')`)
    this.#vocabulary.rebuild(shard)
  }
}
