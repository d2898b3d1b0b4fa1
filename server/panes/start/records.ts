// What starting a pane's program changes in its record.
import { isSameConversation } from '../../model/conversation.js'
import type { Offer } from '../../model/job.js'
import { isSameJob, type Program } from '../../model/program.js'
import { addOffer, dropLacking, dropOffer, offersOf } from '../../model/to-run.js'
import { openPane } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import type { Session } from '../../sessions/session.js'
import { offerIdOf } from '../offers/ids.js'
import { offerOf } from '../plan/choose.js'
import { restoresPane, skipOf, type NewOffer, type Step } from '../step.js'

function offer(pane: HerdrPane, made: NewOffer, origin: Offer['origin']): void {
  const id = offerIdOf(pane.id, made.launch)
  // A parked agent stays so until it is woken.
  const isParked = offersOf(pane).some((each) => each.id === id && each.origin === 'parked')
  const reason = made.reason ?? offersOf(pane).find((each) => each.id === id)?.reason
  addOffer(pane, {
    ...made,
    reason,
    state: 'offered',
    id,
    origin: isParked ? 'parked' : origin,
    at: Date.now(),
    shownIn: pane.shellPid,
  })
}

function offerOwn(pane: HerdrPane, { decision, evidence, wish }: Step): void {
  const origin = offersOf(pane).find(
    ({ id }) => decision.launch && id === offerIdOf(pane.id, decision.launch),
  )?.origin
  for (const made of offerOf(decision, evidence))
    offer(pane, made, wish.what ? 'chosen' : evidence.job ? 'restore' : (origin ?? 'restore'))
}

async function editPanes(
  { partition: { records } }: Session,
  steps: Step[],
  change: (pane: HerdrPane, step: Step) => void,
) {
  if (steps.length === 0) return
  await records.editOpen((next) => {
    for (const step of steps) {
      const pane = openPane(next, step.place.pane.id)
      if (pane) change(pane, step)
    }
  })
}

const isOffered = ({ decision }: Step) =>
  decision.action === 'offer' || (decision.action === 'run' && decision.because !== undefined)

/**
 * Stores the offers before anything starts. A picked or approved command is an offer too until it has been seen
 * to start, so that after a crash it is neither forgotten nor run a second time unasked.
 */
export function noteStarts(session: Session, steps: Step[]): Promise<void> {
  const offering = steps.filter((step) => isOffered(step) || step.alsoOffered.length > 0)
  return editPanes(session, offering, (pane, step) => {
    for (const made of step.alsoOffered.toReversed()) offer(pane, made, 'restore')
    if (isOffered(step)) offerOwn(pane, step)
    const own = isOffered(step) ? undefined : step.evidence.job?.program
    const isOwn = (program: Program) => own !== undefined && isSameJob(own, program)
    if (restoresPane(step)) dropLacking(pane, (program) => !isOwn(program))
  })
}

/** A directory that cannot be given to the shell has been reported in full, and would fail the same way again. */
function isSettled(step: Step): boolean {
  const [skip, { decision }] = [skipOf(step), step]
  return skip ? skip.code === 'untypable' : !(decision.action === 'shell' && decision.isPostponed)
}

/** A pane that is not settled keeps what it lacks, for a later restore. */
export function noteOutcomes(session: Session, steps: Step[]): Promise<void> {
  const hasNews = ({ place, decision }: Step) =>
    decision.launch ?? openPane(session.partition.records.data, place.pane.id)?.interrupted
  return editPanes(session, steps.filter(hasNews), (pane, step) => {
    const { decision, evidence } = step
    if (!isSettled(step)) delete pane.interrupted?.isHalfReopened
    else if (restoresPane(step)) {
      delete pane.interrupted
      dropLacking(pane)
    }
    if (!decision.launch || skipOf(step)) return
    const id = offerIdOf(pane.id, decision.launch)
    if (decision.action !== 'run') {
      const stored = offersOf(pane).find((each) => each.id === id)
      return !stored || (decision.reason && stored.reason !== decision.reason)
        ? offerOwn(pane, step)
        : undefined
    }
    const resumed = pane.conversations?.find((each) => isSameConversation(each, evidence.agent?.conversation))
    for (const earlier of offersOf(pane)) {
      const isOwn = earlier.id === id || (resumed && earlier.conversationId === resumed.id)
      if (!isOwn) earlier.isPassed = true
      // A slow agent's offer goes when it is up.
      else if (!step.isStarting) dropOffer(pane, earlier.id)
    }
    // Without the hook, only we know the line behind this program.
    const { program } = pane
    if (program && !program.agent && !program.startId && decision.launch.line !== undefined)
      program.typed = decision.launch
  })
}
