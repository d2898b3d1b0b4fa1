import { isoTime } from '../../http/schemas.js'
import { conversationOfOffer } from '../../model/bindings.js'
import { pathLabel } from '../../model/labels.js'
import { waitingOffersIn } from '../../model/to-run.js'
import type { Records } from '../../model/records.js'
import { differenceOf, namesOf, shortText } from '../../panes/offers/wording.js'
import type { ConversationRows } from './conversation-rows.js'
import { detailOf } from './describe.js'
import type { UnplacedEntry } from './schemas.js'

/** The offers in open panes. Each is an entry for its pane, so a client that knows no offers only goes there. A parked agent is listed as its pane. */
export function offerEntries(records: Records, rows: ConversationRows): UnplacedEntry[] {
  return waitingOffersIn(records).map(({ offer, ...place }) => {
    const conversation = conversationOfOffer(records, place.pane, offer)
    const { title } = namesOf(offer.launch, conversation)
    return {
      id: place.pane.id,
      offerId: offer.id,
      kind: 'pane',
      section: 'open',
      action: 'focus',
      label: detailOf([title ? `resume ${title}` : `run ${shortText(offer.launch)}`]) ?? '',
      detail: detailOf([
        `offered in ${pathLabel(place, 'pane')}`,
        differenceOf(offer.launch, { ...place.pane, cwd: offer.launch.cwd }),
      ]),
      cwd: offer.launch.cwd,
      at: isoTime(offer.at),
      previewId: place.pane.id,
      ...rows.take(conversation),
      agent: conversation && true,
      forgettable: true,
    }
  })
}
