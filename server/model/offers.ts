import type { Offer } from './launch.js'
import { panesIn, type Holder } from './tree.js'
import type { Pane, Workspace } from './workspace.js'

/** Makes this the pane's newest offer, in place of an earlier one of the same launch. */
export function addOffer(pane: Pane, offer: Offer): void {
  pane.offers = [offer, ...(pane.offers ?? []).filter(({ id }) => id !== offer.id)]
}

export function dropOffer(pane: Pane, offerId: string): void {
  const others = pane.offers?.filter(({ id }) => id !== offerId) ?? []
  pane.offers = others.length > 0 ? others : undefined
}

/** Every offer with its place, newest first. */
export function offersIn<Tree extends Workspace>({ workspaces }: Holder<Tree>) {
  return panesIn(workspaces)
    .flatMap((place) => (place.pane.offers ?? []).map((offer) => ({ ...place, offer })))
    .sort((a, b) => b.offer.at - a.offer.at)
}

/** Such an offer runs only when it is asked for by itself. */
export function isParked({ conversations = [] }: Pane, { conversationId }: Offer): boolean {
  return conversations.some(({ id, parkedAt }) => id === conversationId && parkedAt !== undefined)
}
