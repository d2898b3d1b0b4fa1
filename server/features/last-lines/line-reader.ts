import { openPane } from '../../model/tree.js'
import type { Session } from '../../sessions/session.js'
import { LastLines } from './last-lines.js'

/** By then herdr has drawn the switch, which a read would have held up. */
const afterLeavingMs = 50
/** The focused pane is read at every step while it changes, and at every few once it has been still for long. */
const stepsUntilStill = 15
const stepsApartWhenStill = 4

export type IsReturning = (session: Session, paneId: string) => boolean

/** Reads an open pane now. Returns whether it shows something new. */
export async function readLines(
  session: Session,
  paneId: string,
  lastLines: LastLines,
  isReturning: IsReturning,
): Promise<boolean> {
  const { partition, herdr } = session
  const pane = openPane(partition.records.data, paneId)
  // A pane on its way back is still blank, and its old lines are yet to be shown.
  if (!pane || isReturning(session, paneId)) return false
  return lastLines.keep(partition, paneId, (await herdr.bottomOfScreen(pane.herdrId)) ?? '')
}

/** Reads a pane as the focus leaves it. The focused one is read meanwhile, since a close gives no warning. */
export function followPanes(session: Session, lastLines: LastLines, isReturning: IsReturning): void {
  let stillSteps = 0
  const read = async (paneId: string) => {
    if (await readLines(session, paneId, lastLines, isReturning)) stillSteps = 0
  }
  session.on('left', (paneId) => {
    stillSteps = 0
    setTimeout(() => void read(paneId).catch(session.logFailure), afterLeavingMs).unref()
  })
  session.on('stepped', () => {
    const isDue = ++stillSteps < stepsUntilStill || stillSteps % stepsApartWhenStill === 0
    if (isDue && session.focus.latest) read(session.focus.latest.paneId).catch(session.logFailure)
  })
}
