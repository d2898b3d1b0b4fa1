import { lastFocusedFirst, openPane } from '../../../model/tree.js'
import type { Session } from '../../../sessions/session.js'
import { isOpenNow, type Step } from '../step.js'

/** Focuses the pane that had the focus in what came back, zoomed if it was. */
export async function focusReopened({ herdr, partition, focus }: Session, steps: Step[]): Promise<void> {
  const records = partition.records.data
  const back = steps.map(({ place }) => place).filter(({ pane }) => isOpenNow(records, pane.id))
  const [place] = lastFocusedFirst(back.filter(({ workspace }) => workspace === back[0]?.workspace))
  const pane = openPane(records, place?.pane.id)
  if (!place || !pane || !(await herdr.focus('pane', pane.herdrId))) return
  if (place.tab.zoomed && place.tab.state !== 'open') await herdr.commands.zoom(pane.herdrId)
  await focus.poll()
}
