import { Problem } from '../../http/problem.js'
import { allConversations } from '../../model/bindings.js'
import { closedEntries } from '../../model/closed.js'
import { isSameConversation, type Conversation, type ConversationRef } from '../../model/conversation.js'
import { forgetEntries, entriesOf } from '../../model/edits.js'
import { keepLeaves } from '../../model/layout.js'
import type { Records } from '../../model/records.js'
import { dropExpired, type Retention } from '../../model/retention.js'
import { revise } from '../../model/revise.js'
import { isOpen, panesIn } from '../../model/tree.js'
import { namedByRemoval, requireUnchanged } from './conflicts.js'

/** Replaces a record, and all that it holds or that closed with it, by tombstones. Pure. */
export function forget(
  records: Records,
  id: string,
  baseRevision: string,
  at: number,
  retention: Retention,
): Records {
  if (records.forgotten.some((tombstone) => tombstone.id === id)) return records
  const conversation = allConversations(records).find((each) => each.id === id)
  if (conversation) return forgetConversation(records, conversation, baseRevision, at)

  const closed = closedEntries(records).find(({ record }) => record.id === id)
  const ids = new Set([
    id,
    ...(closed?.kind === 'workspace' ? closed.places.map(({ workspace }) => workspace.id) : []),
  ])
  const doomed = records.workspaces.flatMap(entriesOf).filter(({ record }) => ids.has(record.id))
  if (doomed.length === 0)
    throw new Problem('record_not_found', `${records.name} has no record ${JSON.stringify(id)}.`)
  requireUnchanged(records, baseRevision, doomed.flatMap(namedByRemoval))

  return revise(records, (next, revision) => {
    forgetEntries(next, doomed, at, revision)
    for (const tab of next.workspaces.flatMap(({ tabs }) => tabs.filter(isOpen)))
      tab.layout = keepLeaves(tab.layout, (paneId) => paneId !== id) ?? tab.layout
    dropExpired(next, at, retention)
  })
}

/** From every pane that has had it. */
function forgetConversation(
  records: Records,
  session: ConversationRef,
  baseRevision: string,
  at: number,
): Records {
  const isOther = (conversation: Conversation) => !isSameConversation(session, conversation)
  const doomed = allConversations(records).filter((conversation) => !isOther(conversation))
  const kind = 'conversation' as const
  requireUnchanged(
    records,
    baseRevision,
    doomed.map(({ id, revision = 0 }) => ({ kind, id, state: 'open', revision })),
  )
  return revise(records, (next, revision) => {
    next.forgotten.unshift(...doomed.map(({ id }) => ({ id, kind, revision, at })))
    next.conversations = next.conversations.filter(isOther)
    for (const { pane } of panesIn(next.workspaces)) pane.conversations &&= pane.conversations.filter(isOther)
  })
}
