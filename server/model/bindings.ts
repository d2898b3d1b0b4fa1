import {
  faultOfSessionId,
  isSameSession,
  wasResumedWith,
  type Conversation,
  type SessionRef,
} from './conversation.js'
import { panesIn, type Observation, type ObservedPane } from './observation.js'
import type { Program } from './program.js'
import { mintId, type Pane, type Records } from './records.js'
import { openSeats, seatsIn } from './tree.js'

/** Logging out kills agents a little before herdr. */
const shutdownWindowMs = 30_000
/** A report can reach us before the process that made it is seen. */
const reportLeadMs = 5000

export type Report = SessionRef &
  Partial<Pick<Conversation, 'sessionKind' | 'transcriptPath' | 'cwd' | 'title' | 'flags' | 'path'>>

/** A stored id that could not be reported, as from an edited file, is never listed or resumed. */
export function validConversations(conversations: Conversation[] = []): Conversation[] {
  return conversations.filter(({ sessionId }) => !faultOfSessionId(sessionId))
}

export function allConversations({ workspaces, conversations }: Records): Conversation[] {
  return [...seatsIn(workspaces).flatMap(({ pane }) => pane.conversations ?? []), ...conversations]
}

/** The conversation that this program is, or was, running in the pane. */
export function conversationOf(pane: Pane, program: Program | undefined): Conversation | undefined {
  const [current] = validConversations(pane.conversations)
  return current?.agent === program?.agent && current?.pid === program?.pid ? current : undefined
}

/** Makes a conversation the pane's current one. What the report leaves out comes from earlier sightings of it. */
export function bind(draft: Records, pane: Pane, report: Report, at: number): Conversation {
  const own = pane.conversations?.find((conversation) => isSameSession(report, conversation))
  const known = own ?? allConversations(draft).find((conversation) => isSameSession(report, conversation))
  const stated = Object.fromEntries(
    Object.entries(report).filter(([, value]) => value !== undefined),
  ) as Report
  const isCurrent = own !== undefined && own === pane.conversations?.[0] && own.endedAt === undefined
  // A session that a process moves on to, as with /clear, was launched the way its last one was.
  const { flags, path } = conversationOf(pane, pane.program) ?? {}
  const conversation: Conversation = {
    ...(known ?? { sessionKind: 'id', cwd: pane.program?.cwd ?? pane.cwd, flags, path }),
    displaced: undefined,
    revision: own?.revision,
    ...stated,
    id: own?.id ?? mintId(draft, 'conversation'),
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
export function followConversations(draft: Records, { workspaces, at }: Observation): void {
  const observed = new Map(panesIn(workspaces).map((pane) => [pane.herdrId, pane]))
  for (const { pane } of openSeats(draft)) {
    const { agentSession, title } = observed.get(pane.herdrId) ?? {}
    const live = liveSession(draft, pane, agentSession)
    const interrupted = pane.interrupted?.program && conversationOf(pane, pane.interrupted.program)
    if (live && interrupted && !isSameSession(live, interrupted)) interrupted.displaced = true
    if (live) bind(draft, pane, live, at)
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
function liveSession(draft: Records, pane: Pane, held: ObservedPane['agentSession']): Report | undefined {
  const { program } = pane
  const isNewProcess = program?.agent !== undefined && !conversationOf(pane, program)
  if (held && !faultOfSessionId(held.sessionId)) {
    if (held.sessionId !== pane.herdrSessionId || (isNewProcess && program.agent === held.agent)) return held
  }
  if (!isNewProcess || !program.resumedWith) return undefined
  const known = validConversations(allConversations(draft))
  const resumed = known.find((conversation) => wasResumedWith(conversation, program))
  return resumed && { agent: resumed.agent, sessionId: resumed.sessionId }
}

/** The agent that a shutdown at `at` took from the pane, though it was seen to end first. */
export function agentCutShort(pane: Pane, at: number): Program | undefined {
  const [current] = pane.conversations ?? []
  const wasCutShort = current?.endedAt !== undefined && at - current.endedAt <= shutdownWindowMs
  return wasCutShort ? { name: current.agent, agent: current.agent, pid: current.pid } : undefined
}
