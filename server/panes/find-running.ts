import { conversationOf } from '../model/bindings.js'
import { isSameConversation, wasResumedWith, type ConversationRef } from '../model/conversation.js'
import { openPanes } from '../model/tree.js'
import type { HerdrPane } from '../model/workspace.js'
import type { Session } from '../sessions/session.js'
import { jobPidsOf } from '../shells/jobs.js'

export interface RunningIn {
  session: Session
  pane: HerdrPane
}

/** herdr starts the agents that it resumes within seconds of its own start. */
const herdrResumesWithinMs = 30_000

/** The pane where a conversation runs, or where herdr is about to start it. Asks herdr about each likely one. */
export async function findRunning(ref: ConversationRef, sessions: Session[]): Promise<RunningIn | undefined> {
  for (const session of sessions) {
    for (const { pane } of openPanes(session.partition.records.data)) {
      const isLikely =
        pane.agentSessionId === ref.sessionId ||
        pane.conversations?.some((other) => isSameConversation(ref, other))
      if (isLikely && (await isOrWillBeIn(session, pane, ref))) return { session, pane }
    }
  }
  return undefined
}

async function isOrWillBeIn(session: Session, pane: HerdrPane, ref: ConversationRef): Promise<boolean> {
  const observed = await session.herdr.pane(pane.herdrId)
  const foreground = observed && (await session.herdr.foreground(observed))
  const isHeld = isSameConversation(ref, observed?.agentSession)
  const { program } = foreground ?? {}
  // Ctrl+Z takes an agent out of the foreground, and herdr then forgets it.
  const pid = pane.conversations?.find((conversation) => isSameConversation(ref, conversation))?.pid
  const isSuspended =
    foreground && pid !== undefined && pid !== program?.pid && (await jobPidsOf(foreground)).includes(pid)
  if (isSuspended) return true
  if (program?.agent !== ref.agent) return isHeld && (await isAwaitingHerdr(session, pane))
  const bound = conversationOf(pane, program)
  return bound ? isSameConversation(ref, bound) : isHeld || wasResumedWith(ref, program)
}

/** Until it types the command, herdr lists the pane with its agent and session but with no process, or an idle one. */
export async function isAwaitingHerdr(
  { herdr, startedAt }: Session,
  { herdrId }: Pick<HerdrPane, 'herdrId'>,
): Promise<boolean> {
  const observed = await herdr.pane(herdrId)
  if (!observed?.agentSession || !observed.agent) return false
  const foreground = await herdr.foreground(observed)
  return (
    !foreground || foreground.program?.agent !== undefined || Date.now() - startedAt < herdrResumesWithinMs
  )
}
