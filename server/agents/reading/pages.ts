// Pages of messages. Each costs what it holds, however long the conversation is.
import type { Exchange, Message, MessagePage, PageRequest } from '../messages.js'
import { isSpoken } from './masking.js'
import type { OpenTranscript } from './open.js'
import type { PlacedRecord } from './records.js'

const mostCharacters = 1_000_000
/** Other callers wait meanwhile. */
const longestScanMs = 1500

/** Stops at the first message that does not fit, so that a cursor is given only if there is more. */
function take(transcript: OpenTranscript, records: Iterable<PlacedRecord>, limit: number, withTools = false) {
  const messages: Message[] = []
  const endsAt = performance.now() + longestScanMs
  let characters = 0
  for (const record of records) {
    const message = transcript.messageOf(record, withTools)
    const isFull = messages.length >= limit || characters > mostCharacters
    if ((message && isFull) || performance.now() > endsAt) return { messages, untaken: record }
    if (!message) continue
    messages.push(message)
    characters += JSON.stringify(message).length
  }
  return { messages }
}

export function pageOf(transcript: OpenTranscript, request: PageRequest): MessagePage {
  const { records } = transcript
  const { before, from, around, limit, withTools } = request
  const middle = around ?? from ?? before ?? records.end
  const mostAbove = around !== undefined ? Math.floor(limit / 2) : from === undefined ? limit : 0
  const above = take(transcript, records.before(middle), mostAbove, withTools)
  const mostBelow = (around ?? from) === undefined ? 0 : limit - above.messages.length
  const below = take(transcript, records.from(middle), mostBelow, withTools)
  return {
    messages: [...above.messages.reverse(), ...below.messages],
    earlier: above.untaken?.next,
    later: below.untaken?.position,
  }
}

/** A turn can be long, so the user's part of it is looked for only this many times the reach of a look-up. */
const turnReaches = 16

export function lastExchangeOf(transcript: OpenTranscript): Exchange {
  const { records } = transcript
  const exchange: Exchange = {}
  for (const record of records.before(records.end)) {
    const { speaker } = record.parsed
    if (speaker && isSpoken(record.parsed)) exchange[speaker] ??= transcript.messageOf(record, false)
    if (exchange.user || record.position < records.end - turnReaches * records.reach) break
  }
  return exchange
}
