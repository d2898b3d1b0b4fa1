import { closedEntries } from './closed.js'
import type { Conversation } from './conversation.js'
import { dropEntries, entriesOf, holdsDraft, withContents, type Entry } from './edits.js'
import { isApplication, type Pane, type Records } from './records.js'

export interface Retention {
  days: number
  count: number
  /** For conversations that outlive their pane's record. */
  conversationDays: number
  conversationCount: number
}

const dayMs = 24 * 60 * 60 * 1000

/** Drops what is too old or too far down its list. What holds a draft stays until it is forgotten. */
export function dropExpired(draft: Records, now: number, retention: Retention): void {
  const isExpired = (at: number, rank: number) => rank >= retention.count || now - at > retention.days * dayMs
  const raiseFloor = ({ revision }: { revision: number }) =>
    (draft.floor = Math.max(draft.floor ?? 0, revision))

  draft.forgotten.filter(({ at }, rank) => isExpired(at, rank)).forEach(raiseFloor)
  draft.forgotten = draft.forgotten.filter(({ at }, rank) => !isExpired(at, rank))

  const entries = draft.workspaces.flatMap(entriesOf)
  const documents = entries
    .filter(({ kind, record }) => kind === 'document' && record.ended && !('draft' in record && record.draft))
    .sort((a, b) => b.record.revision - a.record.revision)
    .filter(({ record }, rank) => isExpired(record.ended?.at ?? now, rank))
  const expired = [...documents, ...expiredRecords(draft, entries, isExpired)]
  for (const { kind, record } of expired.flatMap(withContents)) {
    // A client that never saw the close could otherwise put the key back.
    raiseFloor(record)
    if (kind === 'pane') keepConversations(draft, record as Pane)
  }
  if (expired.length > 0) dropEntries(draft, expired)
  dropOldConversations(draft, now, retention)
}

function expiredRecords(draft: Records, entries: Entry[], isExpired: (at: number, rank: number) => boolean) {
  const kept = new Set<object>(draft.workspaces.filter(holdsDraft))
  const expired = closedEntries(draft).filter(
    ({ kind, record, seats, closedAt }, rank) =>
      isExpired(closedAt, rank) &&
      !kept.has(record) &&
      !(kind === 'workspace' && seats.some(({ workspace }) => kept.has(workspace))),
  )
  // herdr's containers go with their last pane.
  const doomed = new Set<object>(
    expired.flatMap(({ record, seats }) => (isApplication(draft) ? record : seats.map(({ pane }) => pane))),
  )
  return entries.filter(({ record }) => doomed.has(record))
}

function keepConversations(draft: Records, pane: Pane): void {
  for (const conversation of pane.conversations?.splice(0) ?? [])
    draft.conversations.push({ ...conversation, endedAt: conversation.endedAt ?? pane.ended?.at })
}

function dropOldConversations(draft: Records, now: number, retention: Retention): void {
  const lastUse = ({ endedAt, boundAt }: Conversation) => endedAt ?? boundAt
  draft.conversations = draft.conversations
    .sort((a, b) => lastUse(b) - lastUse(a))
    .filter(
      (conversation, rank) =>
        rank < retention.conversationCount &&
        now - lastUse(conversation) <= retention.conversationDays * dayMs,
    )
}
