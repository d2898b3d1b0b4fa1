// Gives each pane of a plan its directory, its variables and its program or offer.
import { keysOf } from '../../../common/herdr-keys.js'
import { HerdrRefusal } from '../../herdr/errors.js'
import type { Foreground } from '../../model/observation.js'
import { isInteractiveShell } from '../../model/shells.js'
import { offersOf } from '../../model/to-run.js'
import { openPane } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { show } from '../../sessions/notices.js'
import type { Session } from '../../sessions/session.js'
import { pollUntil } from '../../timing/poll.js'
import type { Delivery, LaunchOutcome } from '../launcher.js'
import type { Means } from '../means.js'
import { offerIdOf } from '../offers/ids.js'
import { showOffer } from '../offers/show.js'
import { offered } from '../plan/decide.js'
import type { Plan } from '../plan/plan.js'
import { reasonFor } from '../reasons.js'
import { alreadyRunning, busy, commandText, restoresPane, type Skip, type Step } from '../step.js'
import type { Manner } from '../wish.js'
import { deliveryOf } from './orders.js'
import { noteOutcomes, noteStarts } from './records.js'

/** A command that shows no process in this time has finished. */
const slowestProcessMs = 600
const slowestExecMs = 1500

interface StartResult {
  planned: Step
  done: Step
  isWaiting?: boolean
}

const runs = ({ decision, skip }: Step) => decision.action === 'run' && !skip

/** Returns the steps as they were carried out. A shell that keeps its launch waiting is followed in the background. */
export async function start(means: Means, session: Session, plan: Plan, manner: Manner): Promise<Step[]> {
  const ours = plan.steps.filter(({ skip }) => !skip)
  const keyOf = keysOf(means.herdrSettings())
  await noteStarts(session, ours)

  const conclude = async (endings: StartResult[]) => {
    const steps = endings.map(({ done }) => done)
    // What has started is on disk before the offer or the loss that it replaces is dropped.
    if (steps.some(runs)) await session.recorder.refresh()
    await noteOutcomes(session, steps)
    for (const { planned, done } of endings.filter(({ planned, done }) => runs(planned) && !runs(done))) {
      means.arrivals.withdrawLaunchId(session, done.place.pane.id)
      if (done.decision.action === 'offer' && !isShownAlready(planned))
        showOffer(means, session, done.place.pane.id, { sendsNoKeys: true })
    }
  }
  const concludeLate = async (planned: Step, done: Step) => {
    await conclude([{ planned, done }])
    if (done.skip && planned.wish.how === 'run')
      await show(session.herdr, { message: `${done.skip.reason}.`, isFailure: true })
  }
  const startOne = (planned: Step) =>
    new Promise<StartResult>((resolve, reject) => {
      let isLate = false
      const answerEarly = () => {
        isLate = true
        const { decision } = planned
        const reason = decision.reason ?? (runs(planned) ? "it starts at its shell's next prompt" : undefined)
        resolve({
          planned,
          done: reason ? { ...planned, decision: { ...decision, reason } } : planned,
          isWaiting: true,
        })
      }
      const onWaiting = planned.wish.how !== 'run' || planned.followsCaller ? answerEarly : undefined
      startPane(means, session, plan, planned, { ...deliveryOf(planned, manner, keyOf), onWaiting })
        .then((done) => (isLate ? concludeLate(planned, done) : resolve({ planned, done })))
        .catch((error: Error) => (isLate ? session.logFailure(error) : reject(error)))
    })

  const started = new Map(ours.map((step) => [step, startOne(step)]))
  const outcomes = await Promise.allSettled(started.values())
  await conclude(
    outcomes.flatMap((each) => (each.status === 'fulfilled' && !each.value.isWaiting ? each.value : [])),
  )
  return Promise.all(plan.steps.map(async (step) => (await started.get(step))?.done ?? step))
}

/** Of an offer that the user has picked in the pane that shows it. */
const isShownAlready = ({ place: { pane }, decision: { launch }, isInPlace }: Step) =>
  isInPlace && launch && offersOf(pane).some(({ id }) => id === offerIdOf(pane.id, launch))

const skipped = (step: Step, skip: Skip): Step => ({ ...step, skip })

async function startPane(
  means: Means,
  session: Session,
  plan: Plan,
  step: Step,
  delivery: Delivery,
): Promise<Step> {
  const { launcher } = means
  const { place, cwd, decision, shell, evidence, issued } = step
  const pane = openPane(session.partition.records.data, place.pane.id)
  try {
    if (!pane) return skipped(step, { code: 'refused', reason: 'its shell ended at once' })
    if (!runs(step) && !restoresPane(step)) {
      if (decision.action === 'offer') showOffer(means, session, pane.id, { followsCaller: true })
      return step
    }
    if (!runs(step) && pane.cwd === cwd) {
      // What is left is no reason to keep the user waiting for every prompt.
      if (issued ?? decision.launch ?? shell.env)
        launcher.start(session, pane.id, { ...delivery, onWaiting: undefined }).catch(session.logFailure)
      return step
    }
    if (runs(step) && evidence.agent) return await startAgent(means, session, plan, step, pane, delivery)
    const outcome = await launcher.start(session, pane.id, delivery)
    if (outcome === 'started') await untilSeen(session, pane)
    return after(step, outcome)
  } catch (error) {
    if (error instanceof HerdrRefusal) return skipped(step, { code: 'refused', reason: error.message })
    throw error
  }
}

/** Reads the pane until that shows what was started, so that the next snapshot has it. */
async function untilSeen({ recorder }: Session, pane: HerdrPane): Promise<void> {
  const read = () => recorder.foregrounds.read(pane)
  const seen = await pollUntil(slowestProcessMs, read, (each) => each?.program?.pid !== undefined, 100)
  // A new process is at first a copy of its shell, and then for a moment has no arguments.
  const isStarting = ({ program, hook }: Foreground = {}) =>
    program && !program.agent && !hook && (!program.argv || isInteractiveShell(program))
  if (isStarting(seen)) await pollUntil(slowestExecMs, read, (each) => !isStarting(each), 100)
}

function startAgent(
  { resumer }: Means,
  session: Session,
  { fixes }: Plan,
  step: Step,
  pane: HerdrPane,
  delivery: Delivery,
) {
  const { decision, evidence, wish } = step
  if (decision.action !== 'run' || !evidence.agent) return step
  const { agent: start } = evidence
  const { conversation } = start
  const failed = (what: string, cause?: Skip['cause']) =>
    skipped(step, {
      code: 'agent_failed',
      reason: `${conversation.agent} ${what}`,
      cause,
      fix: fixes?.resume(conversation.id),
    })

  return resumer.inTurn(conversation, async (): Promise<Step> => {
    // herdr may have started it since the plan.
    const running = start.kind !== 'fork' && (await resumer.findRunning(conversation))
    if (running) return { ...step, ...alreadyRunning(running) }
    const problem = await resumer.putBack(start)
    if (problem)
      return failed(
        `was not started: its transcript is gone, and its copy could not be put back. ${problem.replace(/\.$/, '')}`,
        'transcript_missing',
      )
    const resumption = await resumer.start(session, pane, start, decision.bare, delivery)
    const { result } = resumption
    if (result === 'resumed') {
      const { isFresh, isStarting } = resumption
      const afresh = isFresh ? 'nothing had been said to it, so it starts afresh' : undefined
      const reason = isStarting ? 'it is not up yet, and may still fail' : afresh
      return { ...step, isFresh, isStarting, decision: { ...decision, reason } }
    }
    if (result === 'ended') return failed(`ended while starting: ${resumption.said}`)
    if (result !== 'missing' && !wish.what) return after(step, result)
    return failed(
      `was not started: ${reasonFor(result, decision.launch)}`,
      result === 'missing' ? 'program_not_found' : undefined,
    )
  })
}

/** A command that did not start is left as an offer. A pane that did not get its directory is skipped. */
function after(step: Step, outcome: LaunchOutcome): Step {
  if (outcome === 'started' || outcome === 'ready') return step
  const { decision } = step
  const reason = reasonFor(outcome, decision.launch ?? step.shell)
  if (outcome === 'gone') return skipped(step, { code: 'refused', reason })
  if (outcome === 'busy') return skipped(step, busy())
  if (decision.action === 'run') return { ...step, decision: offered(decision.launch, reason) }
  if (decision.launch) return step
  const fix = commandText(['cd', step.cwd])
  return skipped(step, {
    code: outcome === 'typed' || outcome === 'unready' ? 'busy' : 'untypable',
    reason,
    fix,
  })
}
