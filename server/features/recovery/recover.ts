// Every way of bringing panes back runs through `recover`: select → plan → prepare → create → start.
import { Problem } from '../../http/problem.js'
import type { Variables } from '../../model/launch.js'
import type { HerdrRecords } from '../../model/records.js'
import { findRecord, openPane } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Session } from '../../sessions/session.js'
import { files } from '../../platform/outside/files.js'
import { answerLoss } from './answer-loss.js'
import { create } from './create/create.js'
import { focusReopened } from './create/focus.js'
import { approve } from './offers/approvals.js'
import type { Options } from './plan/options.js'
import { launchesToApprove, pickedIds } from './plan/picks.js'
import { plan, type Planner } from './plan/plan.js'
import { prepare } from './prepare/prepare.js'
import { withTickets, type Issuer } from './prepare/tickets.js'
import {
  selectClosed,
  selectNewestClosed,
  selectToRestore,
  withPickedOffers,
  withRepositories,
  type RestoreChoice,
  type Selection,
} from './select/selection.js'
import { start, type Starter } from './start/start.js'
import type { Step } from './step.js'
import { takeTurn } from './turns.js'
import { noteFormerViews } from './views.js'

export type Means = Planner & Issuer & Starter

interface Errand {
  /** Runs on fresh records, since a close may be only milliseconds old. */
  select: (records: HerdrRecords) => Selection | undefined
  options: Options & { dryRun?: boolean; isAutomatic?: boolean }
  /** Takes the user to what has come back. */
  takesFocus?: boolean
  /** This pane is created with these variables, and starting it is left to the caller. */
  callers?: { paneId: string; env: Variables }
}

async function recover(
  means: Means,
  session: Session,
  { select, options, takesFocus, callers }: Errand,
): Promise<Step[]> {
  const cwd = options.cwd && (await files.usableDirectory(options.cwd))
  if (options.cwd && !cwd) throw new Problem('directory_missing', `The directory ${options.cwd} is missing.`)
  // Asking for the focus gets a stalled herdr its 503 in time, and lets history see where a close has put the user.
  await withDeadline(() => session.focus.poll())
  await session.recorder.refresh()

  const endTurn = await takeTurn(session)
  try {
    const records = session.partition.records.data
    const selection = select(records)
    if (!selection) return []
    const planned = await plan(means, session, withRepositories(selection, records), { ...options, cwd })
    if (options.dryRun) return planned.steps

    const paneIds = planned.steps.flatMap(({ place, skip }) => (skip ? [] : place.pane.id))
    return await means.returning.during(session, paneIds, async () => {
      const needsGit = planned.checkouts.length > 0
      if (needsGit) endTurn()
      const prepared = await prepare(planned)
      if (needsGit) await session.recorder.refresh()
      await approve(means.approvals, launchesToApprove(prepared.steps, options))
      const ticketed = await withTickets(means, session, prepared)
      const isCallers = ({ place }: Step) => place.pane.id === callers?.paneId
      try {
        const steps = ticketed.steps.map((step) =>
          isCallers(step) && step.issued
            ? { ...step, issued: { ...step.issued, env: callers?.env ?? {} } }
            : step,
        )
        const created = await create(session, { ...ticketed, steps })
        await noteFormerViews(session, created.steps)
        endTurn()
        // The programs matter more than the focus.
        if (takesFocus) await focusReopened(session, created.steps).catch(session.logFailure)
        return await start(
          means,
          session,
          { ...created, steps: created.steps.filter((step) => !isCallers(step)) },
          !options.isAutomatic,
        )
      } finally {
        for (const { place, issued } of ticketed.steps)
          if (!means.launcher.isAtWorkIn(session, place.pane.id)) issued?.ticket.remove()
      }
    })
  } finally {
    endTurn()
  }
}

export async function restore(
  means: Means,
  session: Session,
  options: Errand['options'] & RestoreChoice,
): Promise<Step[]> {
  const { partition } = session
  const select = (records: HerdrRecords) =>
    withPickedOffers(selectToRestore(partition, options), records, pickedIds(options))
  const steps = await recover(means, session, { select, options })
  // The user has heard of the loss now, so what is left of it needs no popup.
  const lossIds = steps.map(({ place: { pane } }) => pane.lossId ?? pane.interrupted?.lossId)
  const unanswered = partition.records.data.losses.filter(({ id, answer }) => !answer && lossIds.includes(id))
  if (!options.dryRun) for (const { id } of unanswered) await answerLoss(partition, id, 'later')
  return steps
}

interface ReopenChoice {
  id?: string
  /** Without an id, the newest entry is reopened that has a pane which this does not pass over. */
  passesOver?: (paneId: string) => boolean
  /** The key takes a burst of exits whole, and scripts' panes last. */
  isForKey?: boolean
}

export function reopen(
  means: Means,
  session: Session,
  options: Errand['options'] & ReopenChoice,
): Promise<Step[]> {
  const { id, passesOver } = options
  const isWanted = (paneId: string) => !means.returning.has(session, paneId) && !passesOver?.(paneId)
  return recover(means, session, {
    select: (records) =>
      id === undefined ? selectNewestClosed(records, isWanted, options.isForKey) : selectClosed(records, id),
    options,
    takesFocus: true,
  })
}

/** Runs one offer, and brings its pane back for that if it has ended. */
export function runOffer(
  means: Means,
  session: Session,
  id: string,
  options: Pick<Options, 'remember' | 'fromHerdrPaneId'>,
): Promise<Step[]> {
  const select = (records: HerdrRecords) => withPickedOffers(undefined, records, [id])
  return recover(means, session, { select, options: { ...options, run: [id] }, takesFocus: true })
}

/** Reopens or restores a pane, or what a restart took from it. */
export async function bringBack(
  means: Means,
  session: Session,
  paneId: string,
  options: Pick<Options, 'hold'> = {},
): Promise<void> {
  const select = (records: HerdrRecords) =>
    findRecord(records, paneId)?.record.state === 'lost' || openPane(records, paneId)?.interrupted?.lossId
      ? selectToRestore(session.partition, { only: [paneId] })
      : selectClosed(records, paneId)
  const steps = await recover(means, session, { select, options })
  const { skip } = steps.find(({ place }) => place.pane.id === paneId) ?? {}
  if (skip && !openPane(session.partition.records.data, paneId))
    throw new Problem('record_not_open', `Its pane could not be brought back: ${skip.reason}.`)
}

/** Brings a lost pane back as a bare shell, for the caller to fill. Nothing if it is not lost, or cannot come back. */
export async function restoreShell(
  means: Means,
  session: Session,
  paneId: string,
  cwd: string,
  env: Variables,
): Promise<HerdrPane | undefined> {
  const { partition } = session
  const isLost = (records: HerdrRecords) => findRecord(records, paneId)?.record.state === 'lost'
  await recover(means, session, {
    select: (records) => (isLost(records) ? selectToRestore(partition, { only: [paneId] }) : undefined),
    options: { relaunch: 'none', cwd },
    callers: { paneId, env },
  })
  return openPane(partition.records.data, paneId)
}
