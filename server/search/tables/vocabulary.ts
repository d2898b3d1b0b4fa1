// The distinct words of each shard of an index, by their stems. FTS5 can list its terms only by reading all their matches.
import { stemOf } from '../text/english.js'
import { longestWord } from '../text/typos.js'
import type { Database } from './database.js'

const isPlain = (word: string) => word.length <= longestWord && /^\p{L}{2,}$/u.test(word)

const seenBits = 19
const inWords = Uint8Array.from({ length: 128 }, (_, code) => +/[a-z\d]/i.test(String.fromCharCode(code)))

/**
 * The words that are not among `hashes`, to which it adds them. One hash picks the slot and another fills it, so a word
 * may be given again but is not missed. A Set of strings would cost as much as all the rest of indexing.
 */
function unseenIn(text: string, hashes: Int32Array): string[] {
  const words = []
  for (let at = 0, start = 0, first = 0, second = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0
    if (code > 127 || inWords[code]) {
      first = Math.imul(first ^ code, 0x9e3779b1)
      second = Math.imul(second ^ (second >>> 15) ^ code, 0x85ebca6b)
      continue
    }
    const slot = first >>> (32 - seenBits)
    if (at > start && hashes[slot] !== second) {
      hashes[slot] = second
      words.push(text.slice(start, at).toLowerCase())
    }
    start = at + 1
    first = second = 0
  }
  return words
}

export class Vocabulary {
  /** What the shard that is being filled is known to have. */
  readonly #seen = { shard: 0, hashes: new Int32Array(2 ** seenBits) }

  constructor(private readonly database: Database) {}

  create(shard: number): void {
    this.database.exec(
      `CREATE TABLE forms${shard} (stem TEXT, word TEXT, PRIMARY KEY (stem, word)) WITHOUT ROWID`,
    )
  }

  drop(shard: number): void {
    this.database.exec(`DROP TABLE IF EXISTS forms${shard}`)
    this.#seen.shard = 0
  }

  /** Takes texts from `indexedText`. */
  add(shard: number, texts: string[]): void {
    const { hashes } = this.#seen
    if (this.#seen.shard !== shard) hashes.fill(0)
    this.#seen.shard = shard
    this.#insert(
      shard,
      texts.flatMap((text) => unseenIn(text, hashes)),
    )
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
