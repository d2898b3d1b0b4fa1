import type { Offer } from '../../../model/launch.js'
import { addOffer } from '../../../model/offers.js'
import { openPane } from '../../../model/tree.js'
import type { Launcher } from '../../../panes/launcher.js'
import type { Session } from '../../../sessions/session.js'
import { offerIdOf } from './ids.js'
import { showOffer } from './show.js'

/** Makes an offer in an open pane, outside a restore, and returns its id. */
export async function leaveOffer(
  launcher: Launcher,
  session: Session,
  paneId: string,
  offer: Pick<Offer, 'launch' | 'reason' | 'conversationId'>,
): Promise<string> {
  const id = offerIdOf(paneId, offer.launch)
  await session.partition.records.edit((next) => {
    const pane = openPane(next, paneId)
    if (pane) addOffer(pane, { ...offer, id, at: Date.now(), shownIn: pane.shellPid })
  })
  showOffer(launcher, session, paneId, { followsCaller: true })
  return id
}
