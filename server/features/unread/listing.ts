// Describes what is unread. The states hold no text, so each line is read from where it is kept.
import { basename } from 'node:path'
import { printable } from '../../../common/text.js'
import { clip } from '../../../common/width.js'
import type { Message } from '../../agents/messages.js'
import type { Context } from '../../http/context.js'
import type { NamedConversation, Resolve } from '../../http/ids.js'
import { whereaboutsOf } from '../../http/partitions.js'
import { isoTime } from '../../http/schemas.js'
import { pathLabel } from '../../model/labels.js'
import { isParked } from '../../model/to-run.js'
import { findRecord, isOpen } from '../../model/tree.js'
import { inOrder, unreadStates, type UnreadItem } from '../../model/unread.js'
import type { Partition } from '../../store/partition.js'
import type { UnreadEntry } from './schemas.js'
import { conversationIn, isShownIn, paneOf } from './subjects.js'

const longestLine = 200
const askingTool = /question|ask_?user|user_input/i

export const entryOrder = (a: UnreadEntry, b: UnreadEntry) =>
  unreadStates.indexOf(a.state) - unreadStates.indexOf(b.state) || Date.parse(a.since) - Date.parse(b.since)

/** A pane's state expires with its record. A conversation's lasts while that can be found. */
export const itemsOf = ({ unread, records }: Partition) =>
  inOrder(unread.data.items.filter((item) => item.transcriptId ?? paneOf(records.data, item)))

/** All that the records can say, which is enough for a key. */
export function entryOf(
  context: Context,
  partition: Partition,
  item: UnreadItem,
  own?: Partition,
): UnreadEntry {
  const place = findRecord(partition.records.data, item.paneId)
  const pane = place?.kind === 'pane' ? place.record : undefined
  const conversation = conversationIn(pane, item)
  const { address, elsewhere, absence } = whereaboutsOf(context, partition, own)
  const isThere = pane && !absence && isOpen(pane) && isShownIn(pane, item) && !isParked(pane, conversation)
  return {
    id: item.commandId ?? conversation?.id ?? item.transcriptId ?? item.paneId ?? '',
    state: item.state,
    since: isoTime(item.since),
    partition: address,
    action: isThere ? 'focus' : 'read',
    label: place?.kind === 'pane' ? pathLabel({ ...place, pane: place.record }, 'pane') : '',
    paneId: pane?.id,
    paneState: pane?.state,
    commandId: item.commandId,
    agent: conversation?.agent ?? (item.commandId ? undefined : pane?.program?.agent),
    name: conversation?.herdrName,
    elsewhere,
  }
}

const oneLine = (text = '') => clip(printable(text.replace(/\s+/g, ' ').trim()), longestLine) || undefined

/** The text may be on one line already, so a heading or a list's item is known by the end of a sentence before it. */
const withoutMarkdown = (text = '') =>
  text
    .slice(0, 4 * longestLine)
    .replace(/\*\*([^\s*/][^*]*)\*\*/g, '$1')
    .replace(/`+/g, '')
    .replace(/\[([^\]]+)\]\([^)\s]+\)/g, '$1')
    .replace(/(^|\n|[.:!?]\s)\s*(#{1,6}|[-*]) /g, '$1')

/** A request for approval is a tool's call. A question in words ends its message. */
function questionIn({ text, tools, speaker }: Message): string | undefined {
  const call = tools?.at(-1)
  if (call?.input) return askingTool.test(call.name) ? call.input : `${call.name}: ${call.input}`
  const paragraphs = speaker === 'agent' ? text.trim().split(/\n\s*\n/) : []
  return withoutMarkdown(paragraphs.at(-1)) || call?.name
}

async function wordsOf({ transcripts }: Context, conversation: NamedConversation, { state }: UnreadItem) {
  const transcript = await transcripts.findToRead(conversation)
  if (typeof transcript === 'string') return {}
  const { title, recap, lastExchange } = transcript
  if (state !== 'waiting')
    return { title, line: withoutMarkdown(recap ?? (lastExchange.agent ?? lastExchange.user)?.text) }
  const page = await transcripts.page(transcript, { limit: 1, withTools: true })
  const last = 'messages' in page ? page.messages.at(-1) : undefined
  return { title, line: last && questionIn(last) }
}

/** Nothing if what it is about has gone. */
async function describe(context: Context, resolve: Resolve, entry: UnreadEntry, item: UnreadItem) {
  const named = await resolve(entry.partition, entry.id).catch(() => undefined)
  const { conversation, command } = named ?? {}
  if (command) return { ...entry, line: oneLine(command.launch.line) }
  if (!conversation) return entry.paneId ? entry : []
  const { title, line } = await wordsOf(context, conversation, item)
  const label = entry.label || basename(conversation.cwd ?? '') || '/'
  return { ...entry, label, agent: conversation.agent, title, line: oneLine(line) }
}

/** With `resolve`, each entry gets its title and its line. */
export async function listHere(context: Context, own?: Partition, resolve?: Resolve): Promise<UnreadEntry[]> {
  const entries = context.catalog.own().flatMap((partition) =>
    itemsOf(partition).map(async (item) => {
      const entry = entryOf(context, partition, item, own)
      return resolve ? describe(context, resolve, entry, item) : entry
    }),
  )
  return (await Promise.all(entries)).flat().sort(entryOrder)
}
