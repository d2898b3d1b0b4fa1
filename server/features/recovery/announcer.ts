import { HerdrRefusal } from '../../herdr/errors.js'
import type { Partition } from '../../store/catalog.js'
import { panesOfLoss } from '../../model/losses.js'
import type { Loss } from '../../model/records.js'
import { revise } from '../../model/revise.js'
import { isOpen } from '../../model/tree.js'
import type { Session } from '../../sessions/session.js'
import { obstacleIn } from './step.js'
import { requireLoss } from './select/selection.js'

/** Long enough for a burst to end, so that one popup can give the whole count. */
const quietMs = 2200

/**
 * Opens one popup per loss. herdr reports a popup as shown even with no client attached, and loses it
 * when it stops, so only the user's answer ends the announcing.
 */
export function announceLosses(session: Session): void {
  const opened = new Set<string>()
  let timer: NodeJS.Timeout | undefined

  const unanswered = () =>
    session.partition.records.data.losses.findLast(({ id, answer }) => !answer && !opened.has(id))

  const needsTheUser = async (loss: Loss) => {
    for (const place of panesOfLoss(session.partition.records.data, loss)) {
      if (session.beingFilled.has(place.pane.id)) continue
      if (!isOpen(place.pane) || (await obstacleIn(session, place))?.code !== 'agent_resuming') return true
    }
    return false
  }

  // In the queue, so that a restore under way finishes first.
  const announce = () =>
    session.queue(async () => {
      const loss = unanswered()
      if (!loss || !session.pluginEnabled || Date.now() - loss.until < quietMs || !(await needsTheUser(loss)))
        return
      await session.herdr.popup('loss', { RETRACE_LOSS: loss.id })
      opened.add(loss.id)
    })

  const consider = () => {
    if (timer || !unanswered()) return
    timer = setTimeout(() => {
      announce()
        // Another popup or a dialog is in the way, or there is no workspace to open one over.
        .catch((error: unknown) => error instanceof HerdrRefusal || session.logFailure(error))
        .finally(() => {
          timer = undefined
          if (session.listeners('recorded').includes(consider)) consider()
        })
    }, quietMs)
  }

  session.on('recorded', consider).once('ended', () => {
    session.off('recorded', consider)
    clearTimeout(timer)
  })
  consider()
}

export function answerLoss(
  { records }: Partition,
  id: string,
  answer: NonNullable<Loss['answer']>,
): Promise<void> {
  return records.commit((previous) =>
    revise(previous, (next) => {
      const loss = requireLoss(next, id)
      if (loss.answer !== 'dismissed') loss.answer = answer
    }),
  )
}
