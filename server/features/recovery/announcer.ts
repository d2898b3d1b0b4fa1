import { HerdrRefusal } from '../../herdr/errors.js'
import { panesOfLoss } from '../../model/losses.js'
import type { Loss } from '../../model/records.js'
import { isOpen } from '../../model/tree.js'
import type { Session } from '../../sessions/session.js'
import { readOccupant } from '../../shells/occupant.js'
import type { Partition } from '../../store/partition.js'
import type { Returning } from './returning.js'
import { requireLoss } from './select/selection.js'

/** Long enough for a burst to end, so that one popup can give the whole count. */
const quietMs = 2200

/**
 * Keeps a popup about each loss in front of the user until they answer it. herdr opens a popup even with no client
 * attached, loses it when it stops, and from 0.9 hides or closes it with its tab.
 */
export function announceLosses(session: Session, returning: Returning): void {
  let offeredId: string | undefined
  let timer: NodeJS.Timeout | undefined

  // A loss that has been offered comes before newer ones, since its popup may still be open.
  const unanswered = () => {
    const losses = session.partition.records.data.losses.filter(({ answer }) => !answer)
    return losses.find(({ id }) => id === offeredId) ?? losses.at(-1)
  }

  const needsTheUser = async (loss: Loss) => {
    for (const place of panesOfLoss(session.partition.records.data, loss)) {
      if (returning.has(session, place.pane.id)) continue
      if (!isOpen(place.pane) || (await readOccupant(session, place.pane.herdrId)).is !== 'agent') return true
    }
    return false
  }

  // In the queue, so that a restore under way finishes first.
  const announce = () =>
    session.queue(async () => {
      const loss = unanswered()
      if (!loss || !session.pluginEnabled || Date.now() - loss.until < quietMs || !(await needsTheUser(loss)))
        return
      await session.herdr.popups.offer('loss', { RETRACE_LOSS: loss.id })
      offeredId = loss.id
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
  return records.edit((next) => {
    const loss = requireLoss(next, id)
    if (loss.answer !== 'dismissed') loss.answer = answer
  })
}
