// Gives each pane of a plan its directory, its variables and its program or offer.
import { HerdrRefusal } from '../../../herdr/errors.js'
import { openPane } from '../../../model/tree.js'
import type { Delivery, Launcher, Outcome } from '../../../panes/launcher.js'
import { reasonFor } from '../../../panes/reasons.js'
import type { Resumer } from '../../../panes/resumer.js'
import type { Session } from '../../../sessions/session.js'
import { offerIdOf } from '../offers/ids.js'
import { showOffer } from '../offers/show.js'
import type { Plan } from '../plan/plan.js'
import { alreadyRunning, busy, commandText, type Skip, type Step } from '../step.js'
import { orderFor } from './orders.js'
import { noteOutcomes, noteStarts } from './records.js'

export interface Starter {
  launcher: Launcher
  resumer: Resumer
}

/** Returns the steps as they were carried out. A shell that keeps its launch waiting is followed in the background. */
export async function start(
  starter: Starter,
  session: Session,
  plan: Plan,
  isAskedFor: boolean,
): Promise<Step[]> {
  const ours = plan.steps.filter(({ skip }) => !skip)
  await noteStarts(session, ours)

  const conclude = async (ended: { planned: Step; done: Step }[]) => {
    await noteOutcomes(
      session,
      ended.map(({ done }) => done),
    )
    for (const { planned, done } of ended)
      if (planned.action === 'run' && done.action === 'type' && !isShownAlready(planned))
        showOffer(starter.launcher, session, done.place.pane.id, { sendsNoKeys: true })
  }
  const startOne = (planned: Step) =>
    new Promise<{ planned: Step; done: Step; isWaiting?: boolean }>((resolve, reject) => {
      let isLate = false
      const onWaiting = () => {
        isLate = true
        resolve({
          planned,
          done: {
            ...planned,
            reason:
              planned.reason ??
              (planned.action === 'run' ? "it starts at its shell's next prompt" : undefined),
          },
          isWaiting: true,
        })
      }
      startPane(starter, session, plan, planned, { isAskedFor, onWaiting })
        .then((done) => (isLate ? conclude([{ planned, done }]) : resolve({ planned, done })))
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
const isShownAlready = ({ place: { pane }, launch, isInPlace }: Step) =>
  isInPlace && launch && pane.offers?.some(({ id }) => id === offerIdOf(pane.id, launch))

const skipped = (step: Step, skip: Skip): Step => ({ ...step, skip })

async function startPane(
  { launcher, resumer }: Starter,
  session: Session,
  { fixes }: Plan,
  step: Step,
  manner: Pick<Delivery, 'isAskedFor' | 'onWaiting'>,
): Promise<Step> {
  const { place, cwd, action, launch, shell, agentStart, issued } = step
  const pane = openPane(session.partition.records.data, place.pane.id)
  const delivery = {
    ...manner,
    followsCaller: step.followsCaller,
    order: issued?.ticket.order ?? orderFor(step),
    ticket: issued?.ticket,
  }
  try {
    if (!pane) return skipped(step, { code: 'refused', reason: 'its shell ended at once' })
    if (action !== 'run' && pane.cwd === cwd) {
      // What is left is no reason to keep the user waiting for every prompt.
      if (issued ?? launch ?? shell.env)
        launcher.start(session, pane.id, { ...delivery, onWaiting: undefined }).catch(session.logFailure)
      return step
    }
    if (!agentStart || !launch || action !== 'run')
      return after(step, await launcher.start(session, pane.id, delivery))

    const { conversation, refusal } = agentStart
    const failed = (why: string, fix?: string) =>
      skipped(step, { code: 'agent_failed', reason: `${conversation.agent} did not start: ${why}`, fix })
    if (refusal) return failed(refusal.reason)
    return await resumer.inTurn(conversation, async () => {
      // Two panes can remember one conversation, and herdr may have started it since the plan.
      const running = await resumer.findRunning(conversation)
      if (running) return { ...step, ...alreadyRunning(running) }
      const resumption = await resumer.start(session, pane, agentStart, delivery)
      if (resumption.result === 'resumed')
        return resumption.isFresh
          ? { ...step, reason: 'nothing had been said to it, so it starts afresh' }
          : step
      if (resumption.result !== 'ended' && resumption.result !== 'missing')
        return after(step, resumption.result)
      const why = resumption.result === 'ended' ? resumption.said : reasonFor('missing', launch)
      return failed(why, fixes.resume(conversation.id))
    })
  } catch (error) {
    if (error instanceof HerdrRefusal) return skipped(step, { code: 'refused', reason: error.message })
    throw error
  }
}

/** A command that did not start is left as an offer. A pane that did not get its directory is skipped. */
function after(step: Step, outcome: Outcome): Step {
  if (outcome === 'started' || outcome === 'ready') return step
  const reason = reasonFor(outcome, step.launch ?? step.shell)
  if (outcome === 'gone') return skipped(step, { code: 'refused', reason })
  if (outcome === 'busy') return skipped(step, busy())
  if (step.action !== 'shell')
    return {
      ...step,
      action: 'type',
      because: undefined,
      reason: step.action === 'run' ? reason : step.reason,
    }
  const fix = commandText(['cd', step.cwd])
  return skipped(
    step,
    outcome === 'untypable' ? { code: 'untypable', reason, fix } : { code: 'busy', reason, fix },
  )
}
