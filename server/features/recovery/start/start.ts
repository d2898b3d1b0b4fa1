import pLimit, { type LimitFunction } from 'p-limit'
import { HerdrRefusal } from '../../../herdr/errors.js'
import type { Conversation } from '../../../model/conversation.js'
import { openPane, openPanes } from '../../../model/tree.js'
import type { Resumer, Resumption } from '../../../panes/resumer.js'
import type { Session } from '../../../sessions/session.js'
import { typeAtPrompt } from '../../../shells/type-command.js'
import { alreadyRunning, busy, commandText, type Skip, type Step } from '../step.js'

const panesAtOnce = 8

/**
 * Gives each pane its directory and command. Typing replaces the line and needs an idle shell, so a
 * repeat after a crash does no harm, and a pane is marked as whole only afterwards.
 */
export async function refill(session: Session, steps: Step[], resumer: Resumer): Promise<void> {
  const limit = pLimit(panesAtOnce)
  const afterwards = pLimit(panesAtOnce)
  const whole = new Set<string>()
  const outcomes = await Promise.allSettled(
    steps.map((step) =>
      limit(async () => {
        step.skip = await fill(session, step, afterwards, resumer).catch(asSkip)
        // A command that cannot be typed has been reported in full, and would fail the same way again.
        if (step.skip ? step.skip.code === 'untypable' : !step.isPostponed) whole.add(step.place.pane.id)
      }),
    ),
  )
  const lacksSomething = ({ pane }: Step['place']) => pane.interrupted && whole.has(pane.id)
  const { records } = session.partition
  if (openPanes(records.data).some(lacksSomething))
    await records.edit((next) =>
      openPanes(next)
        .filter(lacksSomething)
        .forEach(({ pane }) => delete pane.interrupted),
    )
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason
}

async function fill(
  session: Session,
  step: Step,
  afterwards: LimitFunction,
  resumer: Resumer,
): Promise<Skip | undefined> {
  const { herdr, partition, logFailure } = session
  const { place, cwd, argv, action, inPlace, conversation } = step
  const pane = openPane(partition.records.data, place.pane.id)
  if (!pane) return { code: 'refused', reason: 'its shell ended at once' }
  const lastLines = inPlace ? undefined : session.lastLinesOf?.(pane.id)
  if (!argv && pane.cwd === cwd) {
    // A startup file may yet change directory, but that is too rare to keep the user waiting for every prompt.
    if (!inPlace)
      afterwards(() =>
        typeAtPrompt(herdr, pane.herdrId, { cwd, enter: true, onlyIfUnused: true, lastLines }, true),
      ).catch(logFailure)
    return undefined
  }

  const resume = async (conversation: Conversation, argv: string[]): Promise<Resumption> => {
    // Two panes can remember one conversation, and herdr may have started it since the plan.
    const running = await resumer.findRunning(conversation)
    if (!running) return resumer.start(session, pane, conversation, { cwd, argv, lastLines }, !inPlace)
    Object.assign(step, alreadyRunning(running))
    return { result: 'resumed' }
  }
  const outcome =
    conversation && argv && action === 'run'
      ? await resumer.inTurn(conversation, () => resume(conversation, argv))
      : {
          result: await typeAtPrompt(
            herdr,
            pane.herdrId,
            { cwd, argv, enter: action !== 'type', lastLines },
            !inPlace,
          ),
        }
  if ('said' in outcome) {
    return {
      code: 'agent_failed',
      reason: `${argv?.[0]} did not start: ${outcome.said}`,
      fix: `retrace resume ${conversation?.id}`,
    }
  }
  const typing = outcome.result
  if (typing === 'gone') return { code: 'refused', reason: 'the pane closed meanwhile' }
  if (typing === 'busy') return busy()
  if (typing === 'untypable') {
    const fix = [['cd', cwd], ...(argv ? [argv] : [])].map(commandText).join(' && ')
    return {
      code: 'untypable',
      reason: 'the command is too long to type, or needs quoting that its shell lacks',
      fix,
    }
  }
  if (typing === 'typed' && action !== 'type')
    Object.assign(step, { action: 'type', reason: 'its shell showed no prompt' })
  return undefined
}

function asSkip(error: unknown): Skip {
  if (error instanceof HerdrRefusal) return { code: 'refused', reason: error.message }
  throw error
}
