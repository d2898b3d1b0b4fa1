// Reads and edits `pane.toRun`.
import type { Conversation } from './conversation.js'
import type { Job, Offer } from './job.js'
import type { Program } from './program.js'
import { isOpen, panesIn, type Holder } from './tree.js'
import type { Pane, Workspace } from './workspace.js'

type Holding = Pick<Pane, 'toRun'>

export const offersOf = ({ toRun = [] }: Holding = {}) => toRun.filter((each) => each.state === 'offered')

export const jobsOf = ({ toRun = [] }: Holding, state?: Job['state']) =>
  toRun.filter((each): each is Job => each.state !== 'offered' && each.state === (state ?? each.state))

/** Nothing in place of an empty list, so that equal panes are stored alike. */
export function toRunOf(jobs: Job[], offers: Offer[]): Pane['toRun'] {
  return jobs.length + offers.length > 0 ? [...jobs, ...offers] : undefined
}

export function setJobs(pane: Holding, jobs: Job[]): void {
  pane.toRun = toRunOf(jobs, offersOf(pane))
}

export function dropLacking(pane: Pane, isDropped: (program: Program) => boolean = () => true): void {
  setJobs(
    pane,
    jobsOf(pane).filter(({ state, program }) => state !== 'lacking' || !isDropped(program)),
  )
}

/** The program that the pane had in its foreground when it ended or was interrupted. */
export const lackingProgram = (pane: Pane) => jobsOf(pane, 'lacking').find((job) => !job.wasAside)?.program

/** What is, or was last, in the pane's foreground. */
export const programOf = (pane: Pane) => (isOpen(pane) ? pane.program : lackingProgram(pane))

/** Makes this the pane's newest offer, in place of an earlier one of the same launch. */
export function addOffer(pane: Pane, offer: Offer): void {
  pane.toRun = toRunOf(jobsOf(pane), [offer, ...offersOf(pane).filter(({ id }) => id !== offer.id)])
}

type Showing = Holding & Partial<Pick<Pane, 'state' | 'forgottenOfferIn'>>

/** An open pane's screen names its newest offer, and goes on naming it after it is dropped. */
const shownOfferOf = (pane: Showing) => (pane.state === 'open' ? offersOf(pane)[0] : undefined)

/** The keys that the screen names must not pass to an older offer. */
export function dropOffer(pane: Showing, offerId: string): void {
  const wasShown = shownOfferOf(pane)?.id === offerId
  const others = offersOf(pane).filter(({ id }) => id !== offerId)
  pane.toRun = toRunOf(
    jobsOf(pane),
    wasShown ? others.map((offer) => ({ ...offer, isPassed: true })) : others,
  )
}

/** The screen goes on saying that a key runs the command, so that key must not resume the pane's agent instead. */
export function forgetOffer(pane: Showing, offerId: string): void {
  const shown = shownOfferOf(pane)
  if (shown?.id === offerId && !shown.isPassed && !shown.conversationId) pane.forgottenOfferIn = shown.shownIn
  dropOffer(pane, offerId)
}

export const showsForgottenOffer = (pane?: Pane) =>
  pane?.forgottenOfferIn !== undefined && 'shellPid' in pane && pane.forgottenOfferIn === pane.shellPid

/** Every offer with its place, newest first. */
export function offersIn<Tree extends Workspace>({ workspaces }: Holder<Tree>) {
  return panesIn(workspaces)
    .flatMap((place) => offersOf(place.pane).map((offer) => ({ ...place, offer })))
    .sort((a, b) => b.offer.at - a.offer.at)
}

/** The offers in open panes, but for parked agents, which the user has put aside. */
export const waitingOffersIn = <Tree extends Workspace>(records: Holder<Tree>) =>
  offersIn(records).filter(({ pane, offer }) => isOpen(pane) && offer.origin !== 'parked')

export function isParked(pane: Pane | undefined, conversation: Conversation | undefined): boolean {
  return offersOf(pane).some(
    ({ origin, conversationId }) => origin === 'parked' && conversationId === conversation?.id,
  )
}
