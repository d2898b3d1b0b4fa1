// Reads a hit's text from its transcript, since the index has only its words.
import { join } from 'node:path'
import type { Speaker } from '../../agents/messages.js'
import { manifestIn } from '../../agents/reading/manifest.js'
import { stampOf, statsOf } from '../../agents/reading/disk.js'
import { formOf, OpenTranscript } from '../../agents/reading/open.js'
import type { Database } from '../tables/database.js'
import { contextOf, excerptOf, type Excerpt } from '../text/excerpt.js'
import type { Query } from '../text/query.js'
import type { Rank, RankedOwner } from '../text/ranking.js'
import { itemId, searchableText, titlePosition } from './items.js'
import type { IndexedTranscript } from './table.js'

export interface TranscriptHit extends IndexedTranscript, Excerpt, Rank {
  /** Of the message that the snippet is from. A title has no speaker. */
  position: number
  /** Of the match, in what is searched of that message. */
  offset: number
  at: number
  speaker?: Speaker
  /** It edited the file that was asked for. */
  hasEdited?: boolean
}

const longestContextLine = 1000
const mostKeptOpen = 500

const keptOpen = new Map<string, OpenTranscript>()

/** Nothing if the message is no longer what the index says. */
export function readHit(
  database: Database,
  { owner, id, ...rank }: RankedOwner,
  { phrases, context: contextLines }: Pick<Query, 'phrases' | 'context'>,
  copiesFolder?: string,
): TranscriptHit | undefined {
  const sql = 'SELECT json, position, at FROM item JOIN transcript ON number = owner WHERE id = ?'
  const [row] = database.all<{ json: string; position: number; at: number }>(sql, id)
  if (!row) return undefined
  const { position, at } = row
  const transcript = JSON.parse(row.json) as IndexedTranscript
  const saidAt = readerOf(transcript, copiesFolder)
  const { text, speaker } = saidAt(position)
  const excerpt = text && excerptOf(text, phrases)
  if (!excerpt) return undefined
  const hit = { ...transcript, ...excerpt, ...rank, speaker, position, at }
  if (contextLines === 0) return hit

  const neighbour = (from: number, to: number, order: string) =>
    database
      .all<{ position: number }>(
        `SELECT position FROM item WHERE id BETWEEN ? AND ? AND position != ${titlePosition} ORDER BY id ${order} LIMIT 1`,
        from,
        to,
      )
      .map(({ position }) => saidAt(position).text)
  const before = neighbour(itemId(owner, 0), id - 1, 'DESC')
    .map((said) => `${said}\n\n`)
    .join('')
  const lines = [before + text, ...neighbour(id + 1, itemId(owner + 1, 0) - 1, 'ASC')]
    .join('\n\n')
    .split('\n')
  const index = (before + text.slice(0, excerpt.offset)).split('\n').length - 1
  if ((lines[index]?.length ?? 0) > longestContextLine) lines[index] = excerpt.snippet
  const { context, contextIndex } = contextOf(lines, index, contextLines)
  return { ...hit, context: context?.map((each) => each.slice(0, longestContextLine)), contextIndex }
}

/** Opening costs more than reading a message, and each key finds much the same. Only a plain file holds no content. */
function open(transcript: IndexedTranscript): OpenTranscript {
  const { agent, path, copy } = transcript
  if (formOf(agent, path).kind !== 'lines' || !path.endsWith('.jsonl')) return new OpenTranscript(transcript)
  if (keptOpen.size === mostKeptOpen) keptOpen.clear()
  const key = `${path} ${stampOf(statsOf(copy ? manifestIn(copy) : path))}`
  const opened = keptOpen.get(key) ?? new OpenTranscript(transcript)
  keptOpen.set(key, opened)
  return opened
}

/** Since it was indexed, the original may have gone and left a copy, or have been put back. */
function whereNow(transcript: IndexedTranscript, copiesFolder?: string): IndexedTranscript {
  const { id, path, copy } = transcript
  if (!copiesFolder || statsOf(copy ? manifestIn(copy) : path)) return transcript
  return { ...transcript, copy: copy ? undefined : join(copiesFolder, id) }
}

/** A transcript that has gone without a copy says nothing. */
function readerOf(transcript: IndexedTranscript, copiesFolder?: string) {
  let opened: OpenTranscript | undefined
  return (position: number): { text: string; speaker?: Speaker } => {
    if (position === titlePosition) return { text: transcript.title ?? '' }
    try {
      const { message } = (opened ??= open(whereNow(transcript, copiesFolder))).entryAt(position) ?? {}
      return { text: message ? searchableText(message, transcript.cwd) : '', speaker: message?.speaker }
    } catch {
      return { text: '' }
    }
  }
}
