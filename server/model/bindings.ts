import { amend } from './amend.js'
import {
  faultOfSessionId,
  isSameConversation,
  type Conversation,
  type ConversationRef,
} from './conversation.js'
import type { Program } from './program.js'
import { mintId, type Records } from './records.js'
import { findRecord, panesIn, type PanePlace } from './tree.js'
import type { Pane } from './workspace.js'

export type ConversationReport = ConversationRef &
  Partial<Pick<Conversation, 'sessionKind' | 'transcriptPath' | 'cwd' | 'title' | 'flags' | 'path' | 'env'>>

/** An open pane is written at every change, so its older conversations are stored with what has ended. */
const mostInPane = 8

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

/** The conversations that the partition holds itself, each with its pane's place if that still has a record. */
export function partitionConversations(
  records: Records,
): { conversation: Conversation; place?: PanePlace }[] {
  return validConversations(records.conversations).map((conversation) => {
    const found = findRecord(records, conversation.paneId)
    if (found?.kind !== 'pane') return { conversation }
    return { conversation, place: { workspace: found.workspace, tab: found.tab, pane: found.record } }
  })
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
  const { flags, path, env } = conversationOf(pane, pane.program) ?? {}
  const conversation: Conversation = {
    ...(known ?? { sessionKind: 'id', cwd: pane.program?.cwd ?? pane.cwd, flags, path, env }),
    displaced: undefined,
    paneId: undefined,
    revision: own?.revision,
    ...stated,
    id: own?.id ?? mintId(next, 'conversation'),
    ...(isCurrent ? { boundAt: own.boundAt } : { boundAt: at, pid: undefined, endedAt: undefined }),
  }
  pane.conversations = [conversation, ...(pane.conversations ?? []).filter((other) => other !== own)]
  for (const older of pane.conversations.splice(mostInPane))
    next.conversations.unshift({ ...older, paneId: pane.id })
  if (pane.program?.agent === conversation.agent) attach(conversation, pane.program)
  return conversation
}

/** herdr resumes an agent without its flags and variables, so a process with none does not erase them. */
export function attach(conversation: Conversation, { pid, flags, path, env }: Program): void {
  if (conversation.pid === pid) return
  amend(conversation, {
    pid,
    endedAt: undefined,
    flags: flags ?? conversation.flags,
    path: path ?? conversation.path,
    env: env ?? conversation.env,
  })
}
