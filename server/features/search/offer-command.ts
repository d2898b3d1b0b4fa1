import { Problem } from '../../http/problem.js'
import type { Offer, Variables } from '../../model/launch.js'
import { findRecord, openPane } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { files } from '../../platform/outside/files.js'
import type { Command } from '../../search/tables/commands.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Session } from '../../sessions/session.js'

export interface Panes {
  /** Reopens or restores a pane. What ran in a pane that is held is only offered. */
  bringBack: (session: Session, paneId: string, options: { hold: string[] }) => Promise<void>
  newPane: (
    session: Session,
    workspaceId: string | undefined,
    cwd: string,
    env: Variables,
  ) => Promise<HerdrPane>
  leaveOffer: (session: Session, paneId: string, offer: Pick<Offer, 'launch'>) => Promise<string>
}

/** Goes to a command's pane, or to a new one if that has no record here, and leaves the command as an offer. */
export async function offerCommand(panes: Panes, session: Session, { paneId, launch }: Command) {
  const { herdr, partition, recorder } = session
  await withDeadline(() => recorder.refresh())
  const state = findRecord(partition.records.data, paneId)?.record.state
  if (paneId && state && state !== 'open') await panes.bringBack(session, paneId, { hold: [paneId] })
  let pane = openPane(partition.records.data, paneId)
  if (!pane) {
    const cwd = await files.usableDirectory(launch.cwd)
    if (!cwd) throw new Problem('directory_missing', `The directory ${launch.cwd} is missing.`)
    pane = await panes.newPane(session, undefined, cwd, {})
  }
  await herdr.focus('pane', pane.herdrId)
  const [newest] = pane.offers ?? []
  // A pane that has just come back offers by itself what was running in it.
  const isShown = state !== 'open' && newest?.launch.line === launch.line && newest?.launch.cwd === launch.cwd
  const offerId = isShown ? newest.id : await panes.leaveOffer(session, pane.id, { launch })
  return { offerId, paneId: pane.id, herdrPaneId: pane.herdrId, partition: partition.name }
}
