import {
  faultOfSessionId,
  isSameConversation,
  wasResumedWith,
  type Conversation,
  type ConversationRef,
} from './conversation.js'
import { observedPanes, type Observation, type ObservedPane } from './observation.js'
import type { Program } from './program.js'
import { mintId, type Pane, type Records } from './records.js'
import { openPanes, panesIn } from './tree.js'

/** Logging out kills agents a little before herdr. */
const agentShutdownWindowMs = 30_000
/** A report can reach us before the process that made it is seen. */
const reportLeadMs = 5000

export type ConversationReport = ConversationRef &
  Partial<Pick<Conversation, 'sessionKind' | 'transcriptPath' | 'cwd' | 'title' | 'flags' | 'path'>>

/** A stored id that could not be reported, as from an edited file, is never listed or resumed. */
export function validConversations(conversations: Conversation[] = []): Conversation[] {
  return conversations.filter(({ sessionId }) => !faultOfSessionId(sessionId))
}

export function allConversations({ workspaces, conversations }: Records): Conversation[] {
  return [...panesIn(workspaces).flatMap(({ pane }) => pane.conversations ?? []), ...conversations]
}

/** The conversation that this program is, or was, running in the pane. */
export function conversationOf(pane: Pane, program: Program | undefined): Conversation | undefined {
  const [current] = validConversations(pane.conversations)
  return current?.agent === program?.agent && current?.pid === program?.pid ? current : undefined
}

/** Makes a conversation the pane's current one. What the report leaves out comes from earlier sightings of it. */
export function bind(next: Records, pane: Pane, report: ConversationReport, at: number): Conversation {
  const own = pane.conversations?.find((conversation) => isSameConversation(report, conversation))
  const known = own ?? allConversations(next).find((conversation) => isSameConversation(report, conversation))
  const stated = Object.fromEntries(
    Object.entries(report).filter(([, value]) => value !== undefined),
  ) as ConversationReport
  const isCurrent = own !== undefined && own === pane.conversations?.[0] && own.endedAt === undefined
  // A session that a process moves on to, as with /clear, was launched the way its last one was.
  const { flags, path } = conversationOf(pane, pane.program) ?? {}
  const conversation: Conversation = {
    ...(known ?? { sessionKind: 'id', cwd: pane.program?.cwd ?? pane.cwd, flags, path }),
    displaced: undefined,
    revision: own?.revision,
    ...stated,
    id: own?.id ?? mintId(next, 'conversation'),
    ...(isCurrent ? { boundAt: own.boundAt } : { boundAt: at, pid: undefined, endedAt: undefined }),
  }
  pane.conversations = [conversation, ...(pane.conversations ?? []).filter((other) => other !== own)]
  if (pane.program?.agent === conversation.agent) attach(conversation, pane.program)
  return conversation
}

/** herdr resumes an agent without its flags, so a process with none does not erase them. */
function attach(conversation: Conversation, { pid, flags, path }: Program): void {
  if (conversation.pid === pid) return
  Object.assign(conversation, {
    pid,
    endedAt: undefined,
    flags: flags ?? conversation.flags,
    path: path ?? conversation.path,
  })
}

/** Follows the agents of the open panes. Nothing that herdr forgets is forgotten here. */
export function followConversations(next: Records, { workspaces, at }: Observation): void {
  const observed = new Map(observedPanes(workspaces).map((pane) => [pane.herdrId, pane]))
  for (const { pane } of openPanes(next)) {
    const { agentSession, title } = observed.get(pane.herdrId) ?? {}
    const live = liveConversation(next, pane, agentSession)
    const interrupted = pane.interrupted?.program && conversationOf(pane, pane.interrupted.program)
    if (live && interrupted && !isSameConversation(live, interrupted)) interrupted.displaced = true
    if (live) bind(next, pane, live, at)
    pane.herdrSessionId = agentSession?.sessionId

    const { program, conversations: [current] = [] } = pane
    if (!current) continue
    if (current.pid === undefined && program?.agent === current.agent && at - current.boundAt < reportLeadMs)
      attach(current, program)
    if (program && conversationOf(pane, program)) current.title = title ?? current.title
    else if (current.pid !== undefined) current.endedAt ??= at
  }
}

/** herdr can keep a session that the agent has left, so it counts only when it or the process is new. */
function liveConversation(
  next: Records,
  pane: Pane,
  held: ObservedPane['agentSession'],
): ConversationReport | undefined {
  const { program } = pane
  const isNewProcess = program?.agent !== undefined && !conversationOf(pane, program)
  if (held && !faultOfSessionId(held.sessionId)) {
    if (held.sessionId !== pane.herdrSessionId || (isNewProcess && program.agent === held.agent)) return held
  }
  if (!isNewProcess || !program.resumedWith) return undefined
  const known = validConversations(allConversations(next))
  const resumed = known.find((conversation) => wasResumedWith(conversation, program))
  return resumed && { agent: resumed.agent, sessionId: resumed.sessionId }
}

/** The agent that a shutdown at `at` took from the pane, though it was seen to end first. */
export function agentCutShort(pane: Pane, at: number): Program | undefined {
  const [current] = pane.conversations ?? []
  const wasCutShort = current?.endedAt !== undefined && at - current.endedAt <= agentShutdownWindowMs
  return wasCutShort ? { name: current.agent, agent: current.agent, pid: current.pid } : undefined
}
