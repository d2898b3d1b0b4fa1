// The distinct words of each shard of an index, by their stems. FTS5 can list its terms only by reading all their matches.
import { stemOf } from '../text/english.js'
import { longestWord } from '../text/typos.js'
import type { Database } from './database.js'

const isPlain = (word: string) => word.length <= longestWord && /^\p{L}{2,}$/u.test(word)

export class Vocabulary {
  /** What the shard that is being filled is known to have, as it was written. */
  #seen = { shard: 0, words: new Set<string>() }

  constructor(private readonly database: Database) {}

  create(shard: number): void {
    this.database.exec(
      `CREATE TABLE forms${shard} (stem TEXT, word TEXT, PRIMARY KEY (stem, word)) WITHOUT ROWID`,
    )
  }

  drop(shard: number): void {
    this.database.exec(`DROP TABLE IF EXISTS forms${shard}`)
    if (this.#seen.shard === shard) this.#seen.words.clear()
  }

  /** Takes texts from `indexedText`. */
  add(shard: number, texts: string[]): void {
    if (this.#seen.shard !== shard) this.#seen = { shard, words: new Set() }
    const { words: seen } = this.#seen
    const added: string[] = []
    for (const text of texts)
      for (const word of text.match(/[a-zA-Z\d\x80-\uffff]{2,}/g) ?? [])
        if (seen.size < seen.add(word).size) added.push(word.toLowerCase())
    this.#insert(shard, added)
  }

  /** Makes it anew from the shard's index. A table that had only lost rows could keep their bytes in its pages. */
  rebuild(shard: number): void {
    const { database } = this
    this.drop(shard)
    this.create(shard)
    database.exec(`CREATE VIRTUAL TABLE terms USING fts5vocab (words${shard}, row)`)
    const terms = database.value<string>(`SELECT group_concat(term, ' ') FROM terms WHERE term >= 'a'`)
    database.exec('DROP TABLE terms')
    this.#insert(shard, terms?.split(' ') ?? [])
  }

  /** A shard's words that have any of these stems. */
  withStems(shard: number, stems: string[]): string[] {
    if (stems.length === 0) return []
    const sql = `SELECT group_concat(word, ' ') FROM json_each(?) CROSS JOIN forms${shard} ON stem = value`
    return this.database.value<string>(sql, JSON.stringify(stems))?.split(' ') ?? []
  }

  #insert(shard: number, words: string[]): void {
    const members = words.filter(isPlain).map((word) => `"${stemOf(word)}":"${word}"`)
    // SQLite lets an object have a key twice.
    const sql = `INSERT OR IGNORE INTO forms${shard} SELECT key, value FROM json_each(?)`
    if (members.length > 0) this.database.run(sql, `{${members.join()}}`)
  }
}
