// What the user has yet to see. It holds ids and times, and none of their text.
import { Type, type Static } from 'typebox'
import { storedTime } from './time.js'

/** The most urgent first. */
export const unreadStates = ['waiting', 'cut_off', 'finished', 'failed', 'marked'] as const
export type UnreadState = (typeof unreadStates)[number]

const optionalText = Type.Optional(Type.String())

/** A conversation wherever it is, or else a pane. */
const subject = {
  /** Where it is, or was last. */
  paneId: optionalText,
  /** As a search's hit has it. */
  transcriptId: optionalText,
}

const UnreadItemSchema = Type.Object({
  ...subject,
  state: Type.Enum(unreadStates),
  since: storedTime,
  /** Of a command that failed. */
  commandId: optionalText,
})

/** A running agent, as far as it has been followed. This tells what became of it while no server ran. */
const FollowedTurnSchema = Type.Object({
  ...subject,
  paneId: Type.String(),
  pid: Type.Optional(Type.Integer()),
  phase: Type.Enum(['working', 'waiting', 'resting']),
  /** No message up to this time is news. */
  knownUpTo: storedTime,
})

export const UnreadSchema = Type.Object({
  /** Nothing from before this is unread. */
  begunAt: Type.Optional(storedTime),
  /** When an agent of a stopped herdr was last found gone. The records go on showing it. */
  lastEndAt: Type.Optional(storedTime),
  /** A subject may have several, and shows the most urgent. */
  items: Type.Array(UnreadItemSchema),
  turns: Type.Array(FollowedTurnSchema),
})

export type Unread = Static<typeof UnreadSchema>
export type UnreadItem = Static<typeof UnreadItemSchema>
export type FollowedTurn = Static<typeof FollowedTurnSchema>
export type Subject = Pick<UnreadItem, 'paneId' | 'transcriptId'>

/** Far more than anyone will visit. The oldest go first. */
const mostItems = 500

export const noUnread = (): Unread => ({ items: [], turns: [] })

export const isSameSubject = (one: Subject, other: Subject) =>
  one.transcriptId && other.transcriptId
    ? one.transcriptId === other.transcriptId
    : one.paneId !== undefined && one.paneId === other.paneId

const mostUrgentFirst = (a: UnreadItem, b: UnreadItem) =>
  unreadStates.indexOf(a.state) - unreadStates.indexOf(b.state) || a.since - b.since

/** One for each subject: the most urgent first, and among equals the one that has waited longest. */
export function inOrder(items: UnreadItem[]): UnreadItem[] {
  return items
    .toSorted(mostUrgentFirst)
    .filter((item, index, all) => all.findIndex((each) => isSameSubject(each, item)) === index)
}

/** The same object if nothing goes, so that nothing is written. */
export function withoutItems(unread: Unread, goes: (item: UnreadItem) => boolean): Unread {
  return unread.items.some(goes) ? { ...unread, items: unread.items.filter((item) => !goes(item)) } : unread
}

const isEndOfTurn = ({ state }: UnreadItem) => state === 'finished' || state === 'cut_off'

/** In place of the subject's earlier one of that kind. A question that comes and goes must not take a reply with it. */
export function withItem(unread: Unread, item: UnreadItem): Unread {
  const isRival = (each: UnreadItem) =>
    isSameSubject(each, item) && (each.state === item.state || (isEndOfTurn(each) && isEndOfTurn(item)))
  // A question and a mark go on, where anything else is a new event.
  if (!endsByReading(item) && unread.items.some(isRival)) return unread
  return { ...unread, items: [...withoutItems(unread, isRival).items, item].slice(-mostItems) }
}

/** Looking at it does not answer a question, nor take a mark away. */
export const endsByReading = ({ state }: UnreadItem) => state !== 'waiting' && state !== 'marked'
