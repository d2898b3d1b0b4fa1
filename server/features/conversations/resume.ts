// Resuming and forking on request: each builds a wish for a conversation, and says what came of it.
import type { Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import type { Conversation } from '../../model/conversation.js'
import type { HerdrRecords } from '../../model/records.js'
import { isOpen, openPane } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import type { RunningIn } from '../../panes/agents/find-running.js'
import { offerIdOf } from '../../panes/offers/ids.js'
import { beside, inNewTab, placeOf } from '../../panes/places.js'
import { skipOf, type Step } from '../../panes/step.js'
import { files } from '../../platform/outside/files.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Session } from '../../sessions/session.js'
import { launchText } from '../../shells/launch-text.js'
import { KeyedQueue } from '../../timing/keyed-queue.js'
import type { Held } from './listing.js'

export interface Resumed {
  outcome: 'resumed' | 'focused'
  herdrPaneId: string
  partition: string
  fresh?: boolean
  starting?: boolean
  notes?: string[]
}

export interface ResumeOptions {
  cwd?: string
  /** The caller is a command in this pane, whose shell will be idle once we have answered. */
  fromHerdrPaneId?: string
}

/** A second request for a conversation finds the first one's pane, and makes none of its own. */
const requests = new KeyedQueue()

/** What the door would decide for the conversation, in its own directory or the chosen one. Throws if it cannot start. */
export async function foreseeStart(
  { door }: Context,
  session: Session,
  conversation: Conversation,
  chosen?: string,
  fork?: boolean,
) {
  const { agent } = conversation
  const cwd = chosen ?? conversation.cwd ?? ''
  const what = { conversation, cwd, fork }
  const decision = await door.foresee(session, what)
  if (decision.action === 'shell') {
    const cure = `Add [agents.${agent}] with a "resume" list to the settings.`
    throw new Problem(
      'not_resumable',
      fork ? `retrace knows no way to fork a conversation of ${agent}.` : cure,
    )
  }
  if (decision.action === 'refuse')
    throw new Problem(decision.cause, `${agent} was not started: ${decision.reason}.`)
  if (!cwd || !(await files.usableDirectory(cwd)))
    throw new Problem('directory_missing', `The directory ${cwd} is missing. Give another with --cwd.`)
  return { what, decision }
}

/** The pane in which the step's agent has started. */
function requireStarted({ partition }: Session, { agent }: Conversation, step?: Step): HerdrPane {
  const pane = openPane(partition.records.data, step?.place.pane.id)
  const skip = step && skipOf(step)
  if (skip?.code === 'agent_failed') throw new Problem(skip.cause ?? 'resume_failed', `${skip.reason}.`)
  if (!step || !pane || skip) throw new Problem('resume_failed', `${agent} was not started: ${skip?.reason}.`)
  const { action, launch, reason } = step.decision
  if (action === 'run' || !launch) return pane
  const how = `To run it all the same: retrace resume ${offerIdOf(pane.id, launch)}`
  throw new Problem('not_resumable', `${agent} was not started: ${reason}. ${how}`)
}

async function focus({ session, pane, isStarting: starting }: RunningIn): Promise<Resumed> {
  await session.herdr.focus('pane', pane.herdrId)
  return { outcome: 'focused', herdrPaneId: pane.herdrId, partition: session.partition.name, starting }
}

/** Resumes it in its own pane if that is idle or was lost, and otherwise in a new tab. */
export function resume(
  context: Context,
  session: Session,
  { conversation, place }: Held,
  choice: ResumeOptions,
) {
  const { door, resumer } = context
  const { agent, sessionId } = conversation
  return requests.take(`${agent} ${sessionId}`, async (): Promise<Resumed> => {
    await door.arrivals.settled(session, place?.pane.id ?? '')
    const running = await resumer.inTurn(conversation, () =>
      withDeadline(() => session.recorder.refresh().then(() => resumer.findRunning(conversation))),
    )
    if (running) return focus(running)
    const { what, decision } = await foreseeStart(context, session, conversation, choice.cwd)
    if (decision.action === 'offer' && !decision.isRunnable) {
      const how = `Complete this line yourself: ${launchText(decision.launch)}`
      throw new Problem('not_resumable', `${agent} was not started: ${decision.reason}. ${how}`)
    }

    const request = (records: HerdrRecords) => {
      const own = placeOf(records, place?.pane.id)
      const orElse = inNewTab(records, place?.workspace.id, what.cwd)
      const where = own && own.pane.state !== 'closed' ? own : orElse
      return { wishes: [{ where, orElse, what, how: 'run' as const }] }
    }
    const [step] = await door.bring(session, request, {
      fromHerdrPaneId: choice.fromHerdrPaneId,
      takesFocus: true,
    })
    if (step?.runningIn) return focus(step.runningIn)
    const spare =
      step?.place === step?.wish.orElse && openPane(session.partition.records.data, step?.place.pane.id)
    if (spare && step?.skip?.cause === 'program_not_found')
      await session.herdr.commands.closePane(spare.herdrId)
    const { herdrId } = requireStarted(session, conversation, step)
    return {
      outcome: 'resumed',
      herdrPaneId: herdrId,
      partition: session.partition.name,
      fresh: step?.isFresh || undefined,
      starting: step?.isStarting || undefined,
    }
  })
}

/** Starts a copy of the conversation beside its pane, or in a new tab if that has ended. */
export async function fork(context: Context, session: Session, { conversation, place }: Held) {
  const { what, decision } = await foreseeStart(context, session, conversation, undefined, true)
  if (decision.action !== 'run')
    throw new Problem('not_resumable', `${conversation.agent} was not forked: ${decision.reason}.`)
  const request = (records: HerdrRecords) => {
    const parent = placeOf(records, place?.pane.id)
    const where =
      parent && isOpen(parent.pane)
        ? beside(parent, what.cwd)
        : inNewTab(records, place?.workspace.id, what.cwd)
    return { wishes: [{ where, what, how: 'run' as const }] }
  }
  const [step] = await context.door.bring(session, request, { takesFocus: true })
  const { id, herdrId } = requireStarted(session, conversation, step)
  return { paneId: id, herdrPaneId: herdrId, starting: step?.isStarting || undefined }
}
