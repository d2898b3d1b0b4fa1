import type { Context } from '../../http/context.js'
import { panesOfLoss } from '../../model/losses.js'
import type { Loss } from '../../model/records.js'
import { findRecord, isOpen } from '../../model/tree.js'
import { mention } from '../../sessions/notices.js'
import type { Session } from '../../sessions/session.js'
import { restore } from './recover.js'
import { restoredText } from './notices.js'
import { closeUnusedWorkspaces } from './unused-workspaces.js'
import { paceMs } from '../../timing/paces.js'
import { Task } from '../../timing/task.js'

const setTrial = ({ partition }: Session, isOnTrial?: true) =>
  partition.records.editOpen((next) => void (next.isAutoRestoreOnTrial = isOnTrial))

/** Once herdr has lived for a while, the last automatic restore is no longer suspected of ending it. */
export function endTrialSoon(session: Session): void {
  if (!session.partition.records.data.isAutoRestoreOnTrial) return
  const endOfTrial = new Task(() => setTrial(session), { onFailure: session.logFailure })
  endOfTrial.request(paceMs('restoreTrial'))
  session.once('ended', endOfTrial.stop)
}

/** Restores a loss unasked, and says what happened. False if herdr did not outlive the last such restore. */
export async function restoreAutomatically(
  { door, locations }: Context,
  session: Session,
  loss: Loss,
  lastFocusedPaneId: string | undefined,
  mayMoveFocus: () => Promise<boolean>,
): Promise<boolean> {
  const {
    herdr,
    focus,
    partition: { records, visits },
  } = session
  if (records.data.isAutoRestoreOnTrial) return setTrial(session).then(() => false)

  await records.edit((next) => closeUnusedWorkspaces(next, loss, visits.data))
  if (panesOfLoss(records.data, loss).length === 0) return true
  await setTrial(session, true)
  const steps = await restore(door, session, { lossId: loss.id, isAutomatic: true })
  endTrialSoon(session)
  const place = findRecord(records.data, lastFocusedPaneId)
  if (place && isOpen(place.record) && (await mayMoveFocus()) && focus.latest?.paneId !== lastFocusedPaneId)
    await focus.go(place, 'restore')
  await mention(herdr, restoredText(steps, locations))
  return true
}
