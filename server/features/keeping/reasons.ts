// Which conversations the user has chosen to keep: those that are parked, marked or in a save.
import { conversationOfOffer, validConversations } from '../../model/bindings.js'
import type { Conversation } from '../../model/conversation.js'
import type { Records } from '../../model/records.js'
import type { Saves } from '../../model/saves.js'
import { offersOf } from '../../model/to-run.js'
import { findRecord, isOpen, openPanes, panesIn } from '../../model/tree.js'
import { indexed, indexedByEnded } from '../../model/versions.js'
import type { Pane } from '../../model/workspace.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import type { Partition } from '../../store/partition.js'

const withId = (conversation: Conversation) => [transcriptIdOf(conversation), conversation] as const

const parkedIn = (records: Records, pane: Pane) =>
  validConversations(
    offersOf(pane).flatMap(
      (offer) => (offer.origin === 'parked' && conversationOfOffer(records, pane, offer)) || [],
    ),
  ).map(withId)

const parkedInEnded = indexedByEnded((records: Records) =>
  panesIn(records.workspaces).flatMap(({ pane }) => (isOpen(pane) ? [] : parkedIn(records, pane))),
)

const inSaves = indexed(({ items }: Saves) =>
  items
    .flatMap(({ workspaces }) => panesIn(workspaces))
    .flatMap(({ pane }) => validConversations(pane.conversations).map(withId))
    .reverse(),
)

/** A mark of a search's hit has no record. */
const markedIn = ({ unread, records }: Partition) =>
  unread.data.items.flatMap(({ state, transcriptId, paneId }) => {
    if (state !== 'marked' || !transcriptId) return []
    const place = findRecord(records.data, paneId)
    const held = place?.kind === 'pane' ? validConversations(place.record.conversations) : []
    return [[transcriptId, held.find((each) => transcriptIdOf(each) === transcriptId)] as const]
  })

/** By id, each with its most recent record. What has been forgotten is kept only if it is parked anew. */
export function chosenIn(
  partitions: Partition[],
  forgotten: string[],
): Map<string, Conversation | undefined> {
  const parked = partitions.flatMap(({ records: { data } }) => [
    ...parkedInEnded(data),
    ...openPanes(data).flatMap(({ pane }) => parkedIn(data, pane)),
  ])
  const others = [...partitions.flatMap(({ saves }) => inSaves(saves.data)), ...partitions.flatMap(markedIn)]
  const chosen = new Map<string, Conversation | undefined>()
  for (const [id, conversation] of [...others.filter(([id]) => !forgotten.includes(id)), ...parked])
    chosen.set(id, conversation ?? chosen.get(id))
  if (chosen.size === 0) return chosen
  // A save has a conversation as it was, and it may have moved to another account since.
  for (const { pane } of partitions.flatMap(({ records }) => openPanes(records.data)))
    for (const [id, conversation] of validConversations(pane.conversations).map(withId))
      if (chosen.has(id) && conversation.boundAt >= (chosen.get(id)?.boundAt ?? 0))
        chosen.set(id, conversation)
  return chosen
}
