import { basename } from 'node:path'
import type { Agents } from '../../agents/agents.js'
import { allConversations, conversationOf } from '../../model/bindings.js'
import { asHeld, isSameConversation, wasResumedWith, type ConversationRef } from '../../model/conversation.js'
import { isSameJob, type Program } from '../../model/program.js'
import { jobsOf } from '../../model/to-run.js'
import { openPanes } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import type { Session } from '../../sessions/session.js'
import { jobPidsOf } from '../../shells/jobs.js'
import { readOccupant } from '../../shells/occupant.js'

export interface RunningIn {
  session: Session
  pane: HerdrPane
  /** Only its wrapper runs so far. */
  isStarting?: boolean
}

/** The pane where a conversation runs, or where herdr is about to start it. Asks herdr about each likely one. */
export async function findRunning(
  ref: ConversationRef,
  sessions: Session[],
  agents: Agents,
): Promise<RunningIn | undefined> {
  for (const session of sessions) {
    for (const { pane } of openPanes(session.partition.records.data)) {
      const isLikely =
        pane.heldSession === asHeld(ref) ||
        (pane.program && wasResumedWith(ref, pane.program) && !pane.program.forkedFrom) ||
        pane.conversations?.some((other) => isSameConversation(ref, other))
      if (isLikely && (await isOrWillBeIn(session, pane, ref))) return { session, pane }
      if (await hasItsWrapper(session, pane, ref, agents)) return { session, pane, isStarting: true }
    }
  }
  return undefined
}

async function isOrWillBeIn(session: Session, pane: HerdrPane, ref: ConversationRef): Promise<boolean> {
  const { is, pane: observed, foreground } = await readOccupant(session, pane.herdrId)
  const isHeld = isSameConversation(ref, observed?.agentSession)
  const isOwnHeld = isHeld && !observed?.mayHoldAnothers
  const { program } = foreground ?? {}
  // Ctrl+Z takes an agent out of the foreground, and herdr then forgets it.
  const pid = pane.conversations?.find((conversation) => isSameConversation(ref, conversation))?.pid
  const isSuspended =
    foreground && pid !== undefined && pid !== program?.pid && (await jobPidsOf(foreground)).includes(pid)
  if (isSuspended) return true
  if (program?.agent !== ref.agent) return isHeld && is === 'agent' && !program
  const bound = conversationOf(pane, program)
  return bound ? isSameConversation(ref, bound) : isOwnHeld || wasResumedWith(ref, program)
}

const lineOf = ({ agent, typed, argv }: Program) => (agent ? '' : (typed?.line ?? argv?.join(' ') ?? ''))

/** A wrapper may wait, ask or be suspended before it starts the agent. Until then only its line names the conversation. */
async function hasItsWrapper(session: Session, pane: HerdrPane, ref: ConversationRef, agents: Agents) {
  const { agent, sessionId } = ref
  const jobs = [pane.program ?? [], jobsOf(pane, 'aside').map(({ program }) => program)].flat()
  const job = jobs.find((each) => lineOf(each).includes(sessionId))
  if (!job) return false
  const line = lineOf(job)
  const hasArguments = (command?: string[]) => command?.slice(1).every((word) => line.includes(word))
  const isResume =
    hasArguments(agents.resumeCommand(agent, sessionId)) &&
    !hasArguments(agents.forkCommand(agent, sessionId))
  const isByWrapper = allConversations(session.partition.records.data).some((each) => {
    const [first] = each.wrapper?.line?.split(' ') ?? each.wrapper?.argv ?? []
    return first && isSameConversation(ref, each) && line.split(/[ /]/).includes(basename(first))
  })
  if (!isResume || !isByWrapper) return false
  const { program, otherJobs = [] } = (await session.herdr.foreground(pane)) ?? {}
  return [program, ...otherJobs].some((each) => isSameJob(job, each))
}
