import { partitionConversations, validConversations } from '../../model/bindings.js'
import type { Conversation } from '../../model/conversation.js'
import { isOpen, panesIn, type PanePlace } from '../../model/tree.js'
import type { Partition } from '../../store/partition.js'

export interface Held {
  conversation: Conversation
  /** Absent once the pane's record has expired. */
  place?: PanePlace
  isCurrent: boolean
}

/** Every conversation that a pane, the partition itself or a save holds: the current ones, then the rest, newest first. */
export function heldConversations({ records, saves }: Partition): Held[] {
  const inPanes = panesIn(records.data.workspaces).flatMap((place) =>
    validConversations(place.pane.conversations).map((conversation, index) => ({
      conversation,
      place,
      isCurrent: index === 0 && isOpen(place.pane),
    })),
  )
  const inSaves = saves.data.items
    .flatMap(({ workspaces }) => panesIn(workspaces))
    .flatMap(({ pane }) => pane.conversations ?? [])
  const ids = new Set(
    [...inPanes.map(({ conversation }) => conversation), ...records.data.forgotten].map(({ id }) => id),
  )
  const others = [
    ...partitionConversations(records.data),
    ...validConversations(inSaves).map((conversation) => ({ conversation })),
  ]
    .filter(({ conversation: { id } }) => !ids.has(id) && ids.add(id))
    .map((held): Held => ({ ...held, isCurrent: false }))
  return [...inPanes, ...others].sort(
    (a, b) => +b.isCurrent - +a.isCurrent || b.conversation.boundAt - a.conversation.boundAt,
  )
}

/** A conversation that has been in several panes is listed once, where it was last. */
export function withoutRepeats(held: Held[]): Held[] {
  const seen = new Set<string>()
  const keyOf = ({ conversation: { agent, sessionId } }: Held) => `${agent} ${sessionId}`
  return held.filter((each) => !seen.has(keyOf(each)) && seen.add(keyOf(each)))
}
