// Reopen and restore: each selects panes, and hands them to the door.
import { Problem } from '../../http/problem.js'
import type { HerdrRecords } from '../../model/records.js'
import type { Door } from '../../panes/door.js'
import type { Step } from '../../panes/step.js'
import type { Manner } from '../../panes/wish.js'
import { files } from '../../platform/outside/files.js'
import type { Session } from '../../sessions/session.js'
import { answerLoss } from './answer-loss.js'
import { fixesFor, type RecoveryRequest } from './fixes.js'
import { requirePicksKnown, wishFor, withPickedOffers } from './picks.js'
import {
  selectClosed,
  selectNewestClosed,
  selectToRestore,
  type RestoreChoice,
  type Selection,
} from './select/selection.js'

async function recover(
  door: Door,
  session: Session,
  select: (records: HerdrRecords) => Selection | undefined,
  asked: RecoveryRequest,
): Promise<Step[]> {
  const cwd = asked.cwd && (await files.usableDirectory(asked.cwd))
  if (asked.cwd && !cwd) throw new Problem('directory_missing', `The directory ${asked.cwd} is missing.`)
  const request = (records: HerdrRecords) => {
    const selection = withPickedOffers(select(records), records, asked)
    return (
      selection && {
        ...selection,
        wishes: selection.places.map((where) => wishFor(where, asked)),
        sparesDoubtful: !selection.isNamed,
        isReopen: selection.command[0] === 'reopen',
        fixes: fixesFor(selection, { ...asked, cwd }),
      }
    )
  }
  return door.bring(session, request, { ...asked, cwd, check: (steps) => requirePicksKnown(steps, asked) })
}

export async function restore(
  door: Door,
  session: Session,
  asked: RecoveryRequest & RestoreChoice,
): Promise<Step[]> {
  const { partition } = session
  if (!asked.dryRun) session.restoredAt = Infinity
  const steps = await recover(door, session, () => selectToRestore(partition, asked), asked).finally(() => {
    if (!asked.dryRun) session.restoredAt = Date.now()
  })
  if (!asked.dryRun && steps.length > 0) session.emit('restored')
  // The user has heard of the loss now, so what is left of it needs no popup.
  const lossIds = steps.map(({ place: { pane } }) => pane.lossId ?? pane.interrupted?.lossId)
  const unanswered = partition.records.data.losses.filter(({ id, answer }) => !answer && lossIds.includes(id))
  if (!asked.dryRun) for (const { id } of unanswered) await answerLoss(partition, id, 'later')
  return steps
}

interface ReopenChoice {
  id?: string
  /** Without an id, the newest entry is reopened that has a pane which this does not pass over. */
  passesOver?: (paneId: string) => boolean
  /** The key takes a burst of exits whole, and scripts' panes last. */
  isForKey?: boolean
}

export function reopen(door: Door, session: Session, asked: RecoveryRequest & ReopenChoice): Promise<Step[]> {
  const { id, passesOver, isForKey } = asked
  const isWanted = (paneId: string) => !door.arrivals.has(session, paneId) && !passesOver?.(paneId)
  const select = (records: HerdrRecords) =>
    id === undefined ? selectNewestClosed(records, isWanted, isForKey) : selectClosed(records, id)
  return recover(door, session, select, { ...asked, takesFocus: true })
}

/** Runs one offer, and brings its pane back for that if it has ended. */
export function runOffer(
  door: Door,
  session: Session,
  id: string,
  asked: Pick<Manner, 'fromHerdrPaneId'> & { remember?: boolean },
): Promise<Step[]> {
  return recover(door, session, () => undefined, { ...asked, run: [id], takesFocus: true })
}
