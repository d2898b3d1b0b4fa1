// Reads transcripts into a batch for the index. It touches no database of ours, so it can run in a thread of its own.
import { messageOf } from '../../../common/errors.js'
import type { ListedTranscript } from '../../agents/reading/listing.js'
import { latestTime } from '../../agents/reading/masking.js'
import { OpenTranscript } from '../../agents/reading/open.js'
import { amongFolders } from '../../settings/patterns.js'
import { indexedText } from '../text/words.js'
import { transcriptIdOf } from './ids.js'
import { titlePosition, wordsOf } from './items.js'
import type { IndexedTranscript } from './table.js'

export interface BatchRequest {
  /** Each with what the index has of it. */
  transcripts: { listed: ListedTranscript; known?: IndexedTranscript }[]
  forgotten: Set<string>
  /** Patterns of folders. */
  ignored: string[]
}

/** What has been read of one transcript. */
export interface TranscriptReading {
  key: string
  transcript: IndexedTranscript
  /** It goes on from what the index has. Otherwise it replaces that. */
  continues: boolean
  /** The batch was full before its end. */
  hasMore: boolean
  messages: { place: number; size: number; position: number; at: number; isSpoken: boolean; words: string }[]
  problem?: string
}

/** One transaction takes this much. A new transcript waits for one at most. */
const batchCharacters = 1_000_000
const batchMs = 500
/** A tool's call counts as this much longer, so that a hit rather shows what was said. */
const callSize = 2000

export function ignoredBy(patterns: string[]): (transcript: IndexedTranscript) => boolean {
  const covers = amongFolders(patterns)
  let last = { cwd: '', isIgnored: false }
  // This is asked at every line of a transcript.
  return ({ cwd = '' }) =>
    (last = cwd === last.cwd ? last : { cwd, isIgnored: cwd !== '' && covers(cwd) }).isIgnored
}

export function readBatch({ transcripts, forgotten, ignored }: BatchRequest): TranscriptReading[] {
  const isIgnored = ignoredBy(ignored)
  const endsAt = performance.now() + batchMs
  let characters = 0
  const isFull = () => characters > batchCharacters || performance.now() > endsAt
  const readings: TranscriptReading[] = []

  for (const { listed, known } of transcripts) {
    const { key, agent, account, path, sessionId, copy } = listed
    const fresh = { id: '', agent, account, path, sessionId, copy, readUpTo: 0, items: 0, characters: 0 }
    const reading: TranscriptReading = {
      key,
      transcript: fresh,
      continues: false,
      hasMore: false,
      messages: [],
    }
    // A transcript that cannot be read costs only itself.
    try {
      const opened = new OpenTranscript(listed)
      // A file that has changed and not grown has been rewritten.
      const mayContinue = known && (!known.stamp || listed.bytes > (known.bytes ?? 0))
      if (mayContinue && known.fingerprint === opened.fingerprint(known.readUpTo))
        Object.assign(reading, { transcript: { ...known }, continues: true })
      const { transcript, messages } = reading
      const changedAt = Math.floor(Math.min(listed.changedAt, latestTime))
      const add = (words: string, position: number, at: number, kind: 'speech' | 'call' | 'title') => {
        if (!words) return
        const size = words.length + (kind === 'call' ? callSize : 0)
        messages.push({ place: transcript.items++, size, position, at, isSpoken: kind === 'speech', words })
        transcript.characters += words.length
        transcript.earliest = Math.min(at, transcript.earliest ?? at)
        transcript.latest = Math.max(at, transcript.latest ?? at)
        characters += words.length
      }
      for (const entry of opened.entries(transcript.readUpTo, transcript)) {
        if (transcript.sessionId) transcript.id ||= transcriptIdOf(transcript)
        if (transcript.isSubagents || forgotten.has(transcript.id) || isIgnored(transcript)) break
        transcript.readUpTo = entry.next
        const { message, position } = entry
        const at = Math.floor(transcript.lastAt ?? changedAt)
        if (message) add(wordsOf(message, transcript.cwd), position, at, message.text ? 'speech' : 'call')
        if ((reading.hasMore = isFull())) break
      }
      const { title, titleKind } = transcript
      const isNewTitle =
        title !== (reading.continues ? known?.title : undefined) || titleKind !== known?.titleKind
      if (title && titleKind !== 'first message' && isNewTitle && !transcript.isSubagents)
        add(indexedText(title), titlePosition, transcript.latest ?? changedAt, 'title')
      transcript.fingerprint = opened.fingerprint(transcript.readUpTo)
    } catch (error) {
      reading.problem = `${path} could not be read: ${messageOf(error)}`
    }
    // A damaged copy may give no line, and needs its id in order to be forgotten.
    if (copy) reading.transcript.id = transcriptIdOf(listed)
    reading.transcript.bytes = listed.bytes
    reading.transcript.stamp = reading.hasMore || reading.problem ? undefined : listed.stamp
    readings.push(reading)
    if (isFull()) break
  }
  return readings
}
