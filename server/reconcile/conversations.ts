import {
  allConversations,
  attach,
  bind,
  conversationOf,
  validConversations,
  type ConversationReport,
} from '../model/bindings.js'
import {
  asHeld,
  faultOfSessionId,
  isParentOf,
  isSameConversation,
  wasResumedWith,
} from '../model/conversation.js'
import { observedPanes, type Observation, type ObservedPane } from '../model/observation.js'
import type { HerdrRecords } from '../model/records.js'
import { lackingProgram } from '../model/to-run.js'
import { openPane, openPanes } from '../model/tree.js'
import type { HerdrPane } from '../model/workspace.js'

/** A report can reach us before the process that made it is seen. */
const reportLeadMs = 5000

/** Follows the agents of the open panes. Nothing that herdr forgets is forgotten here. */
export function followConversations(
  previous: HerdrRecords,
  next: HerdrRecords,
  { workspaces, at }: Observation,
): void {
  const observed = new Map(observedPanes(workspaces).map((pane) => [pane.herdrId, pane]))
  for (const { pane } of openPanes(next)) {
    const { agentSession, mayHoldAnothers, title, agentName } = observed.get(pane.herdrId) ?? {}
    // Whose session a shared daemon has reported takes more than a snapshot to tell.
    const live = liveConversation(next, pane, mayHoldAnothers ? undefined : agentSession)
    const interrupted = conversationOf(pane, lackingProgram(pane))
    if (live && interrupted && !isSameConversation(live, interrupted)) interrupted.displaced = true
    if (live) bind(next, pane, live, at)
    pane.heldSession = asHeld(agentSession)

    const { program, conversations: [current] = [] } = pane
    if (!current) continue
    if (current.pid === undefined && program?.agent === current.agent && at - current.boundAt < reportLeadMs)
      attach(pane, current, program, at)
    if (program && conversationOf(pane, program)) {
      if (!current.hasOwnTitle && program.kept !== 'hidden') current.title = title ?? current.title
      // A new process has no name until it is given the old one, so only one that had a name can lose it.
      // herdr also drops a name when a daemon reports another pane's session here, and that is not the user's doing.
      const before = openPane(previous, pane.id)
      const wasNamed = before?.program?.herdrName && before.heldSession === pane.heldSession
      if (agentName || (wasNamed && agentName === '')) current.herdrName = program.herdrName
    } else if (current.pid !== undefined) current.endedAt ??= at
  }
}

/** herdr can keep a session that the agent has left, so it counts only when it or the process is new. */
function liveConversation(
  next: HerdrRecords,
  pane: HerdrPane,
  held: ObservedPane['agentSession'],
): ConversationReport | undefined {
  const { program } = pane
  const isNewProcess = program?.agent !== undefined && !conversationOf(pane, program)
  if (held && !faultOfSessionId(held.sessionId) && !isParentOf(held, program)) {
    if (asHeld(held) !== pane.heldSession || (isNewProcess && program.agent === held.agent)) return held
  }
  if (!isNewProcess || !program.resumedWith) return undefined
  const known = validConversations(allConversations(next))
  const resumed = known.find((conversation) => wasResumedWith(conversation, program))
  return resumed && { agent: resumed.agent, sessionId: resumed.sessionId }
}
