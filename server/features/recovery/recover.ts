import { Problem } from '../../http/problem.js'
import { closedEntries, type ClosedEntry } from '../../model/closed.js'
import { findRecord, openPane, type PanePlace } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Session } from '../../sessions/session.js'
import { usableDirectory } from '../../shells/usable-directory.js'
import { answerLoss } from './announcer.js'
import { Builder } from './create/builder.js'
import { blueprintOf, revivalOf } from './plan/blueprint.js'
import { plan, type Options } from './plan/plan.js'
import {
  selectClosed,
  selectToRestore,
  withRepositories,
  type RestoreChoice,
  type Selection,
} from './select/selection.js'
import { refill } from './start/start.js'
import { isOpenNow, type Step } from './step.js'

export async function restore(session: Session, options: Options & RestoreChoice): Promise<Step[]> {
  const { partition } = session
  const steps = await recover(session, () => selectToRestore(partition, options), options)
  // The user has heard of the loss now, so what is left of it needs no popup.
  const lossIds = steps.map(({ place: { pane } }) => pane.lossId ?? pane.interrupted?.lossId)
  const unanswered = partition.records.data.losses.filter(({ id, answer }) => !answer && lossIds.includes(id))
  if (!options.dryRun) for (const { id } of unanswered) await answerLoss(partition, id, 'later')
  return steps
}

/** `choose` runs on fresh records, since the close may be only milliseconds old. */
export function reopen(
  session: Session,
  choose: (entries: ClosedEntry[]) => string | undefined,
  options: Options,
) {
  const wish = () => {
    const records = session.partition.records.data
    const id = choose(closedEntries(records))
    return id === undefined ? undefined : selectClosed(records, id)
  }
  return recover(session, wish, options, (steps) => show(session, steps))
}

/** Brings a lost pane back as a bare shell, for the caller to fill. Nothing if it is not lost, or cannot come back. */
export function restoreShell(
  session: Session,
  paneId: string,
  options: Options,
): Promise<HerdrPane | undefined> {
  const { partition, recorder } = session
  return recorder.afterSnapshot(async () => {
    const isLost = findRecord(partition.records.data, paneId)?.record.state === 'lost'
    const asked = isLost && selectToRestore(partition, { only: [paneId] })
    if (!asked) return undefined
    const wish = withRepositories(asked, partition.records.data)
    await create(session, wish, await plan(session, wish, options), options)
    return openPane(partition.records.data, paneId)
  })
}

async function recover(
  session: Session,
  wishOf: () => Selection | undefined,
  options: Options,
  onCreated?: (steps: Step[]) => Promise<void>,
): Promise<Step[]> {
  const { recorder } = session
  const cwd = options.cwd && (await usableDirectory(options.cwd))
  if (options.cwd && !cwd) throw new Problem('directory_missing', `The directory ${options.cwd} is missing.`)
  // Outside the queue, so that a stalled herdr gives its 503 in time. It also shows history a close's forced hop.
  await withDeadline(() => session.focus.poll())

  const steps = await recorder.afterSnapshot(async () => {
    const asked = wishOf()
    const wish = asked && withRepositories(asked, session.partition.records.data)
    const steps = wish ? await plan(session, wish, { ...options, cwd }) : []
    if (wish && !options.dryRun) await create(session, wish, steps, options)
    if (!options.dryRun)
      for (const { place, skip } of steps) if (!skip) session.beingFilled.add(place.pane.id)
    return steps
  })
  if (options.dryRun) return steps
  const ours = steps.filter(({ skip }) => !skip)
  try {
    await onCreated?.(steps)
    await refill(session, ours, options.resumer)
  } finally {
    for (const { place } of ours) session.beingFilled.delete(place.pane.id)
  }
  return steps
}

/** Runs in the session's queue, so no look sees the work half done and takes it for the user's. */
async function create(
  session: Session,
  { source }: Selection,
  steps: Step[],
  options: Options,
): Promise<void> {
  const { records } = session.partition
  const blueprints = await blueprintOf(records.data, source, steps, options)
  if (blueprints.length === 0) return
  await records.edit((next) => void (next.pending = { restores: revivalOf(blueprints) }))
  const builder = new Builder(session)
  await builder.build(blueprints, source)
  await session.recorder.record()
  for (const step of steps) {
    const reason = builder.refusals.get(step.place.pane.id)
    if (reason) step.skip = { code: 'refused', reason }
  }
}

/** Focuses the pane that had the focus in what came back, zoomed if it was. */
async function show({ herdr, partition, focus }: Session, steps: Step[]): Promise<void> {
  const records = partition.records.data
  const rank = ({ workspace, tab, pane }: PanePlace) =>
    2 * +(workspace.activeTabId === tab.id) + +(tab.focusedPaneId === pane.id)
  const back = steps.map(({ place }) => place).filter(({ pane }) => isOpenNow(records, pane.id))
  const [place] = back
    .filter(({ workspace }) => workspace === back[0]?.workspace)
    .sort((a, b) => rank(b) - rank(a))
  const pane = place && findRecord(records, place.pane.id)
  if (!pane || !(await herdr.focus('pane', pane.record.herdrId))) return
  if (place.tab.zoomed && place.tab.state !== 'open') await herdr.commands.zoom(pane.record.herdrId)
  await focus.poll()
}
