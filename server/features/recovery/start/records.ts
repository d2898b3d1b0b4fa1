// What starting a pane's program changes in its record.
import type { Launch } from '../../../model/launch.js'
import { addOffer, dropOffer } from '../../../model/offers.js'
import { openPane } from '../../../model/tree.js'
import type { HerdrPane } from '../../../model/workspace.js'
import type { Session } from '../../../sessions/session.js'
import { offerIdOf } from '../offers/ids.js'
import type { Step } from '../step.js'

function offer(pane: HerdrPane, launch: Launch, reason?: string, { agentStart }: Partial<Step> = {}): void {
  const conversationId = agentStart?.conversation.id
  addOffer(pane, {
    id: offerIdOf(pane.id, launch),
    launch,
    at: Date.now(),
    reason,
    conversationId,
    shownIn: pane.shellPid,
  })
}

async function editPanes(
  { partition: { records } }: Session,
  steps: Step[],
  change: (pane: HerdrPane, step: Step) => void,
) {
  if (steps.length === 0) return
  await records.edit((next) => {
    for (const step of steps) {
      const pane = openPane(next, step.place.pane.id)
      if (pane) change(pane, step)
    }
  })
}

/**
 * Stores the offers before anything starts. A picked or approved command is an offer too until it has been seen
 * to start, so that after a crash it is neither forgotten nor run a second time unasked.
 */
export function noteStarts(session: Session, steps: Step[]): Promise<void> {
  const isOffered = ({ action, because }: Step) => action === 'type' || because !== undefined
  return editPanes(
    session,
    steps.filter((step) => isOffered(step) || step.alsoOffered),
    (pane, step) => {
      if (step.alsoOffered) offer(pane, step.alsoOffered, 'something else was started in its place')
      if (!step.launch || !isOffered(step)) return
      offer(pane, step.launch, step.reason, step)
      pane.interrupted &&= { ...pane.interrupted, program: undefined }
    },
  )
}

/** A directory that cannot be given to the shell has been reported in full, and would fail the same way again. */
const isWhole = ({ skip, isPostponed }: Step) => (skip ? skip.code === 'untypable' : !isPostponed)

/** A pane that is not whole keeps what it lacks, for a later restore. */
export function noteOutcomes(session: Session, steps: Step[]): Promise<void> {
  const hasNews = ({ place, launch }: Step) =>
    launch ?? openPane(session.partition.records.data, place.pane.id)?.interrupted
  return editPanes(session, steps.filter(hasNews), (pane, step) => {
    const { action, launch, reason, skip } = step
    if (isWhole(step)) delete pane.interrupted
    else delete pane.interrupted?.isHalfReopened
    if (!launch || skip) return
    const stored = pane.offers?.find(({ id }) => id === offerIdOf(pane.id, launch))
    if (action === 'run') dropOffer(pane, offerIdOf(pane.id, launch))
    else if (stored?.reason !== reason || !stored) offer(pane, launch, reason, step)
    if (action === 'run') for (const earlier of pane.offers ?? []) earlier.isPassed = true
  })
}
