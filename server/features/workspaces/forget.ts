import { Problem } from '../../http/problem.js'
import { allConversations } from '../../model/bindings.js'
import { closedEntries } from '../../model/closed.js'
import { isSameConversation, type Conversation, type ConversationRef } from '../../model/conversation.js'
import { entriesOf, forgetEntries } from '../../model/edits.js'
import { keepLeaves } from '../../model/layout.js'
import { dropOffer, forgetOffer, jobsOf, offersIn, offersOf } from '../../model/to-run.js'
import type { Records } from '../../model/records.js'
import { isOpen, panesIn } from '../../model/tree.js'
import { namedByRemoval, requireUnchanged } from './conflicts.js'

/** Replaces a record, and all that it holds or that closed with it, by tombstones. */
export function forget(next: Records, revision: number, id: string, baseRevision: string, at: number): void {
  if (next.forgotten.some((tombstone) => tombstone.id === id)) return
  const offered = offersIn(next).find(({ offer }) => offer.id === id)
  if (offered) return forgetOffer(offered.pane, id)
  const conversation = allConversations(next).find((each) => each.id === id)
  if (conversation) return forgetConversation(next, revision, conversation, baseRevision, at)

  const closed = closedEntries(next).find(({ record }) => record.id === id)
  const ids = new Set([
    id,
    ...(closed?.kind === 'workspace' ? closed.places.map(({ workspace }) => workspace.id) : []),
  ])
  const doomed = next.workspaces.flatMap(entriesOf).filter(({ record }) => ids.has(record.id))
  if (doomed.length === 0)
    throw new Problem('record_not_found', `${next.name} has no record ${JSON.stringify(id)}.`)
  requireUnchanged(next, baseRevision, doomed.flatMap(namedByRemoval))

  forgetEntries(next, doomed, at, revision)
  for (const tab of next.workspaces.flatMap(({ tabs }) => tabs.filter(isOpen)))
    tab.layout &&= keepLeaves(tab.layout, (paneId) => paneId !== id) ?? tab.layout
}

/** Forgets a conversation in every pane that has had it. */
export function forgetConversation(
  next: Records,
  revision: number,
  ref: ConversationRef,
  baseRevision: string,
  at: number,
): void {
  const isOther = (conversation: Conversation) => !isSameConversation(ref, conversation)
  const doomed = allConversations(next).filter((conversation) => !isOther(conversation))
  if (doomed.length === 0) return
  const kind = 'conversation' as const
  requireUnchanged(
    next,
    baseRevision,
    doomed.map(({ id, revision = 0 }) => ({ kind, id, state: 'open', revision })),
  )
  next.forgotten.unshift(...doomed.map(({ id }) => ({ id, kind, revision, at })))
  next.conversations = next.conversations.filter(isOther)
  for (const { pane } of panesIn(next.workspaces)) {
    for (const { id, conversationId } of offersOf(pane))
      if (doomed.some((conversation) => conversation.id === conversationId)) dropOffer(pane, id)
    pane.conversations &&= pane.conversations.filter(isOther)
    for (const program of [pane.program, ...jobsOf(pane).map((job) => job.program)])
      if (program?.resumeArgv?.includes(ref.sessionId)) delete program.resumeArgv
  }
}
