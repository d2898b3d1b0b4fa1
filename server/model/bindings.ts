import { agentLaunchOf } from './agent-launch.js'
import { amend } from './amend.js'
import {
  faultOfSessionId,
  isSameConversation,
  type Conversation,
  type ConversationRef,
} from './conversation.js'
import { dropOffer, offersOf } from './to-run.js'
import type { Offer } from './job.js'
import type { Program } from './program.js'
import { mintId, type Records } from './records.js'
import { findRecord, openPanes, panesIn, type PanePlace } from './tree.js'
import type { Pane } from './workspace.js'

export type ConversationReport = ConversationRef &
  Partial<Pick<Conversation, 'sessionKind' | 'transcriptPath' | 'cwd' | 'title'>>

/** An open pane is written at every change, so its older conversations are stored with what has ended. */
const mostInPane = 8

/** A stored id that could not be reported, as from an edited file, is never listed or resumed. */
export function validConversations(conversations: Conversation[] = []): Conversation[] {
  return conversations.filter(({ sessionId }) => !faultOfSessionId(sessionId))
}

export function allConversations({ workspaces, conversations }: Records): Conversation[] {
  return [...panesIn(workspaces).flatMap(({ pane }) => pane.conversations ?? []), ...conversations]
}

/** The conversation that an offer in this pane resumes. */
export function conversationOfOffer(
  records: Records,
  pane: Pane,
  { conversationId }: Offer,
): Conversation | undefined {
  const isIt = ({ id }: Conversation) => id === conversationId
  return conversationId ? (pane.conversations?.find(isIt) ?? records.conversations?.find(isIt)) : undefined
}

/** For a conversation that is running again, perhaps in another pane than the one that parked it. */
export function dropOffersOf(next: Records, ref: ConversationRef): void {
  for (const { pane } of openPanes(next))
    for (const offer of offersOf(pane))
      if (isSameConversation(ref, conversationOfOffer(next, pane, offer))) dropOffer(pane, offer.id)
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
  const program = pane.program?.agent === report.agent ? pane.program : undefined
  // A session that a process moves on to, as with /clear, was launched the way its last one was.
  const last = conversationOf(pane, program)
  const conversation: Conversation = {
    ...(known ?? {
      sessionKind: 'id',
      ...agentLaunchOf(last ?? {}),
      forkedFrom: last ? undefined : program?.forkedFrom,
    }),
    displaced: undefined,
    paneId: undefined,
    revision: own?.revision,
    ...stated,
    // An agent that has moved into a worktree reports that, and is still resumed where it started.
    cwd: program
      ? (known?.cwd ?? program.cwd ?? report.cwd ?? pane.cwd)
      : (report.cwd ?? known?.cwd ?? pane.cwd),
    id: own?.id ?? mintId(next, 'conversation'),
    ...(isCurrent ? { boundAt: own.boundAt } : { boundAt: at, pid: undefined, endedAt: undefined }),
  }
  pane.conversations = [conversation, ...(pane.conversations ?? []).filter((other) => other !== own)]
  for (const older of pane.conversations.splice(mostInPane))
    next.conversations.unshift({ ...older, paneId: pane.id })
  if (program) attach(pane, conversation, program, at)
  return conversation
}

/** Keeps a conversation that belongs to no pane, such as a run that an agent has started. */
export function keepApart(next: Records, report: ConversationReport, at: number): Conversation {
  const known = allConversations(next).find((conversation) => isSameConversation(report, conversation))
  if (known) return known
  const conversation = {
    ...report,
    sessionKind: report.sessionKind ?? 'id',
    id: mintId(next, 'conversation'),
    boundAt: at,
  }
  next.conversations.unshift(conversation)
  return conversation
}

/** What a bare resume lacks of the conversation's launch, in words for the user. */
function lackingIn(
  { env = {} }: Program,
  { wrapper, flags = [], uncarried = [], unknownFlags = [], ...launch }: Conversation,
): string[] {
  const variables = Object.entries(launch.env ?? {}).filter(([name, value]) => env[name] !== value)
  return [
    ...variables.map(([name, value]) => `${name}=${value}`),
    ...(wrapper ? [wrapper.line ?? wrapper.argv?.join(' ') ?? ''] : []),
    ...flags,
    ...uncarried,
    ...unknownFlags,
  ]
}

/** Makes this the conversation's process. herdr resumes an agent bare, so a bare resume leaves the launch as it was. */
export function attach(pane: Pane, conversation: Conversation, program: Program, at: number): void {
  if (conversation.pid === program.pid) return
  const isBare =
    program.resumedWith && !(program.flags ?? program.uncarried ?? program.unknownFlags ?? program.wrapper)
  const lacks = isBare && program.knownFrom !== 'retrace' ? lackingIn(program, conversation) : []
  const launch = isBare
    ? { path: conversation.path ?? program.path, account: conversation.account ?? program.account }
    : // Only the hook shows that a wrapper has been left out on purpose.
      {
        ...agentLaunchOf(program),
        wrapper: program.wrapper ?? (program.knownFrom ? undefined : conversation.wrapper),
      }
  amend(conversation, {
    ...launch,
    ...(isBare && { env: conversation.env ?? program.env }),
    pid: program.pid,
    endedAt: undefined,
    bareResume: lacks.length > 0 ? { at, lacks } : undefined,
  })
  for (const { id, conversationId } of offersOf(pane))
    if (conversationId === conversation.id) dropOffer(pane, id)
}
