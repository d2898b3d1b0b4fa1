// Every way of bringing panes back runs through `recover`: select → plan → prepare → create → start.
import pLimit, { type LimitFunction } from 'p-limit'
import { Problem } from '../../http/problem.js'
import type { HerdrRecords } from '../../model/records.js'
import { findRecord, openPane } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Session } from '../../sessions/session.js'
import { usableDirectory } from '../../shells/usable-directory.js'
import { answerLoss } from './announcer.js'
import { create } from './create/create.js'
import { focusReopened } from './create/focus.js'
import type { Options } from './plan/options.js'
import { plan, type Plan, type Planner } from './plan/plan.js'
import { prepare } from './prepare/prepare.js'
import {
  selectClosed,
  selectNewestClosed,
  selectToRestore,
  withRepositories,
  type RestoreChoice,
  type Selection,
} from './select/selection.js'
import { start, type Starter } from './start/start.js'
import type { Step } from './step.js'

export type Means = Planner & Starter

interface Errand {
  /** Runs on fresh records, since a close may be only milliseconds old. */
  select: (records: HerdrRecords) => Selection | undefined
  options: Options & { dryRun?: boolean }
  /** Runs between `create` and `start`, and returns what is left to start. */
  afterCreate?: (created: Plan) => Plan | Promise<Plan>
}

async function recover(
  means: Means,
  session: Session,
  { select, options, afterCreate }: Errand,
): Promise<Step[]> {
  const cwd = options.cwd && (await usableDirectory(options.cwd))
  if (options.cwd && !cwd) throw new Problem('directory_missing', `The directory ${options.cwd} is missing.`)
  // Asking for the focus gets a stalled herdr its 503 in time, and lets history see where a close has put the user.
  await withDeadline(() => session.focus.poll())

  const endTurn = await takeTurn(session)
  try {
    await session.recorder.refresh()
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
      const created = await create(session, prepared)
      endTurn()
      return start(means, session, (await afterCreate?.(created)) ?? created)
    })
  } finally {
    endTurn()
  }
}

const turns = new WeakMap<Session, LimitFunction>()

/** Recoveries take turns until their panes exist, so that quick presses undo closes in order. None waits for another's git. */
function takeTurn(session: Session): Promise<() => void> {
  const inTurn = turns.get(session) ?? pLimit(1)
  turns.set(session, inTurn)
  return new Promise((granted) => void inTurn(() => new Promise<void>((end) => granted(end))))
}

export async function restore(
  means: Means,
  session: Session,
  options: Errand['options'] & RestoreChoice,
): Promise<Step[]> {
  const { partition } = session
  const steps = await recover(means, session, { select: () => selectToRestore(partition, options), options })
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
    async afterCreate(created) {
      // The programs matter more than the focus.
      await focusReopened(session, created.steps).catch(session.logFailure)
      return created
    },
  })
}

/** Brings a lost pane back as a bare shell, for the caller to fill. Nothing if it is not lost, or cannot come back. */
export async function restoreShell(
  means: Means,
  session: Session,
  paneId: string,
  cwd: string,
): Promise<HerdrPane | undefined> {
  const { partition } = session
  const isLost = (records: HerdrRecords) => findRecord(records, paneId)?.record.state === 'lost'
  await recover(means, session, {
    select: (records) => (isLost(records) ? selectToRestore(partition, { only: [paneId] }) : undefined),
    options: { relaunch: 'none', cwd },
    afterCreate: (created) => ({
      ...created,
      steps: created.steps.filter(({ place }) => place.pane.id !== paneId),
    }),
  })
  return openPane(partition.records.data, paneId)
}
