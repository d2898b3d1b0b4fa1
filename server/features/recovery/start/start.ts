// Gives each pane of a plan its directory and its program.
import pLimit, { type LimitFunction } from 'p-limit'
import { HerdrRefusal } from '../../../herdr/errors.js'
import { openPane } from '../../../model/tree.js'
import type { Resumer, Resumption } from '../../../panes/resumer.js'
import type { Session } from '../../../sessions/session.js'
import { typeAtPrompt, type Typing } from '../../../shells/type-command.js'
import type { Partition } from '../../../store/partition.js'
import type { Fixes } from '../plan/fixes.js'
import type { Plan } from '../plan/plan.js'
import { alreadyRunning, busy, commandText, type Skip, type Step } from '../step.js'

export interface Starter {
  resumer: Resumer
  /** What a pane last showed, if that was kept. */
  lastLinesOf: (partition: Partition, paneId: string) => string[] | undefined
}

const panesAtOnce = 8

/**
 * Returns the steps as they were carried out. Typing replaces the line and needs an idle shell, so a repeat
 * after a crash does no harm, and a pane is marked as whole only afterwards.
 */
export async function start(starter: Starter, session: Session, { steps, fixes }: Plan): Promise<Step[]> {
  const limit = pLimit(panesAtOnce)
  const inBackground = pLimit(panesAtOnce)
  const startOne = (step: Step) =>
    limit(() => startPane(starter, session, step, fixes, inBackground)).catch((error: unknown) => {
      if (error instanceof HerdrRefusal) return skipped(step, { code: 'refused', reason: error.message })
      throw error
    })
  const started = new Map(steps.filter(({ skip }) => !skip).map((step) => [step, startOne(step)]))
  const outcomes = await Promise.allSettled(started.values())
  await noteOutcomes(
    session,
    outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : [])),
  )
  return Promise.all(steps.map(async (step) => started.get(step) ?? step))
}

const skipped = (step: Step, skip: Skip): Step => ({ ...step, skip })

/** A command that cannot be typed has been reported in full, and would fail the same way again. */
const isWhole = ({ skip, isPostponed }: Step) => (skip ? skip.code === 'untypable' : !isPostponed)

/** A pane that is not whole keeps what it lacks, for a later restore. */
async function noteOutcomes({ partition: { records } }: Session, steps: Step[]): Promise<void> {
  if (!steps.some(({ place }) => openPane(records.data, place.pane.id)?.interrupted)) return
  await records.edit((next) => {
    for (const step of steps) {
      const pane = openPane(next, step.place.pane.id)
      if (isWhole(step)) delete pane?.interrupted
      else delete pane?.interrupted?.isHalfReopened
    }
  })
}

async function startPane(
  { resumer, lastLinesOf }: Starter,
  session: Session,
  step: Step,
  fixes: Fixes,
  inBackground: LimitFunction,
): Promise<Step> {
  const { place, cwd, argv, action, conversation } = step
  const isNew = !step.isInPlace || step.isReplaced === true
  const pane = openPane(session.partition.records.data, place.pane.id)
  if (!pane) return skipped(step, { code: 'refused', reason: 'its shell ended at once' })
  const lastLines = isNew ? lastLinesOf(session.partition, pane.id) : undefined
  if (!argv && pane.cwd === cwd) {
    // A startup file may yet change directory, but that is too rare to keep the user waiting for every prompt.
    const command = { cwd, enter: true, onlyIfUnused: true, lastLines }
    if (isNew)
      inBackground(() => typeAtPrompt(session, pane.herdrId, command, true)).catch(session.logFailure)
    return step
  }
  if (!conversation || !argv || action !== 'run')
    return afterTyping(
      step,
      await typeAtPrompt(session, pane.herdrId, { cwd, argv, enter: action !== 'type', lastLines }, isNew),
    )

  return resumer.inTurn(conversation, async () => {
    // Two panes can remember one conversation, and herdr may have started it since the plan.
    const running = await resumer.findRunning(conversation)
    if (running) return { ...step, ...alreadyRunning(running) }
    const resumption = await resumer.start(session, pane, conversation, { cwd, argv, lastLines }, isNew)
    if (!('said' in resumption)) return afterTyping(step, resumption.result)
    const reason = `${argv[0]} did not start: ${resumption.said}`
    return skipped(step, { code: 'agent_failed', reason, fix: fixes.resume(conversation.id) })
  })
}

function afterTyping(step: Step, typing: Typing | Resumption['result']): Step {
  const { cwd, argv, action } = step
  if (typing === 'gone') return skipped(step, { code: 'refused', reason: 'the pane closed meanwhile' })
  if (typing === 'busy') return skipped(step, busy())
  if (typing === 'untypable')
    return skipped(step, {
      code: 'untypable',
      reason: 'the command is too long to type, or needs quoting that its shell lacks',
      fix: [['cd', cwd], ...(argv ? [argv] : [])].map(commandText).join(' && '),
    })
  return typing === 'typed' && action !== 'type'
    ? { ...step, action: 'type', reason: 'its shell showed no prompt' }
    : step
}
