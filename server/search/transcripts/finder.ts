import { maskText } from '../../../common/secrets.js'
import type { Speaker } from '../../agents/messages.js'
import { OpenTranscript } from '../../agents/reading/open.js'
import type { Database } from '../tables/database.js'
import { timeOf, WordIndex } from '../tables/word-index.js'
import { contextOf, excerptOf, type Excerpt } from '../text/excerpt.js'
import type { Query } from '../text/query.js'
import { openTranscriptIndex, type IndexedTranscript } from './table.js'

export type TranscriptHit = IndexedTranscript & Excerpt & { speaker?: Speaker; at: number; position: number }

const longestContextLine = 1000
/** A transcript whose messages are not where the index says has been rewritten, and is given up on. */
const mostMisses = 3

/** Searches the index while another process writes it, and reads each hit from its transcript. */
export class TranscriptFinder {
  readonly database: Database
  readonly #index: WordIndex

  constructor(path: string) {
    this.database = openTranscriptIndex(path)
    this.#index = new WordIndex(this.database)
  }

  /** The newest matching message of each conversation. `accounts` are the folders that answer now. */
  search(query: Query, accounts: string[]): TranscriptHit[] {
    return this.database.reading(() => {
      const hits = new Map<string, TranscriptHit>()
      const misses = new Map<number, number>()
      for (const [id, owner] of this.#index.matches(query)) {
        if ((misses.get(owner) ?? 0) >= mostMisses) continue
        const sql = 'SELECT json, position FROM item JOIN transcript ON number = owner WHERE id = ?'
        const [row] = this.database.all<{ position: number; json: string }>(sql, id)
        const transcript = JSON.parse(row?.json ?? '{}') as IndexedTranscript
        const isWanted =
          row && transcript.id && !hits.has(transcript.id) && accounts.includes(transcript.account)
        const hit = isWanted ? this.#hitAt(transcript, { ...row, id, owner }, query) : undefined
        misses.set(owner, isWanted && !hit ? (misses.get(owner) ?? 0) + 1 : mostMisses)
        if (hit) hits.set(transcript.id, hit)
        if (hits.size === query.limit) break
      }
      return [...hits.values()]
    })
  }

  get(id: string): IndexedTranscript | undefined {
    const sql = `SELECT json FROM transcript WHERE json ->> 'id' = ? ORDER BY json ->> 'lastAt' DESC LIMIT 1`
    const json = this.database.value<string>(sql, id)
    return json === undefined ? undefined : (JSON.parse(json) as IndexedTranscript)
  }

  #hitAt(
    transcript: IndexedTranscript,
    item: { position: number; id: number; owner: number },
    query: Query,
  ): TranscriptHit | undefined {
    const saidAt = readerOf(transcript)
    const { text, speaker } = saidAt(item.position)
    const excerpt = excerptOf(text, query.phrases)
    if (!excerpt) return undefined
    const hit = { ...transcript, ...excerpt, speaker, at: timeOf(item.id), position: item.position }
    if (query.context === 0) return hit

    const neighbour = (side: string) =>
      this.database
        .all<{ position: number }>(
          `SELECT position FROM item WHERE owner = ? AND ${side} LIMIT 1`,
          item.owner,
          item.id,
        )
        .map(({ position }) => saidAt(position).text)
    const before = neighbour('id < ? ORDER BY id DESC')
      .map((said) => `${said}\n\n`)
      .join('')
    const lines = [before + text, ...neighbour('id > ? ORDER BY id')].join('\n\n').split('\n')
    const index = (before + text.slice(0, excerpt.offset)).split('\n').length - 1
    if ((lines[index]?.length ?? 0) > longestContextLine) lines[index] = excerpt.snippet
    const { context, contextIndex } = contextOf(lines, index, query.context)
    return { ...hit, context: context?.map((each) => each.slice(0, longestContextLine)), contextIndex }
  }
}

/** A transcript that has gone since it was indexed says nothing. */
function readerOf(transcript: IndexedTranscript) {
  let opened: OpenTranscript | undefined
  return (position: number) => {
    try {
      const { message, title } = (opened ??= new OpenTranscript(transcript)).entryAt(position) ?? {}
      return { text: message?.text ?? title ?? maskText(''), speaker: message?.speaker }
    } catch {
      return { text: maskText('') }
    }
  }
}
