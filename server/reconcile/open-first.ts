// Within one run of herdr a snapshot bears on few ended records, and mostly on none. It is reconciled with those and
// with what is open. The result is the same as with all the records.
import type { Observation } from '../model/observation.js'
import { changeInPart } from '../model/open-part.js'
import type { HerdrRecords } from '../model/records.js'
import type { Retention } from '../model/retention.js'
import { holdsKey } from '../model/tab-keys.js'
import { openPane, placesWhere, type HerdrPlace } from '../model/tree.js'
import { asVersion } from '../model/versions.js'
import { exitsBefore, exitsOfThisStart } from './endings.js'
import { followSnapshot, reconcile } from './reconcile.js'

/** `reconcile`, without copying or comparing the ended records that the snapshot has no bearing on. */
export function reconcileOpenFirst(
  previous: HerdrRecords,
  observation: Observation,
  retention: Retention,
): HerdrRecords {
  return reconcile(asVersion(previous), observation, retention, followInPart)
}

function followInPart(previous: HerdrRecords, observation: Observation): HerdrRecords {
  const { run, pending, forgotten } = previous
  const planned = new Set(
    (pending?.restores ?? []).flatMap(({ id, tabs }) => [
      id,
      ...tabs.flatMap((tab) => [tab.id, ...tab.panes.map((pane) => pane.id)]),
    ]),
  )
  const isSameRun = run.incarnation === observation.incarnation && run.stoppedCleanly === undefined
  const liftsTombstone = planned.size > 0 && forgotten.some(({ id }) => planned.has(id))
  const follow = (records: HerdrRecords) => followSnapshot(records, observation)
  if (!isSameRun || liftsTombstone) return follow(previous)
  return changeInPart(previous, concernedBy(previous, observation, planned), follow)
}

/** What is to be restored, launched again, visited or outlived, holds a launch's key, or may be explained by an event. */
function concernedBy(
  records: HerdrRecords,
  { endEvents, visits, at }: Observation,
  planned: Set<string>,
): HerdrPlace[] {
  const { run, pending: { launches = [] } = {} } = records
  const recentExits = exitsBefore(records, run.seenAt)
  const outlived = recentExits.slice(0, Math.max(0, recentExits.length - exitsBefore(records, at).length))
  const explicable = (endEvents.size > 0 ? exitsOfThisStart(records) : []).filter(
    ({ pane, tab, workspace }) =>
      pane.ended?.run === run.number && [pane, tab, workspace].some(({ herdrId }) => endEvents.has(herdrId)),
  )
  const ids = new Set([
    ...planned,
    ...[...launches, ...visits].flatMap(({ paneId }) => (openPane(records, paneId) ? [] : paneId)),
  ])
  const isNamed = (record: HerdrPlace['record']) =>
    ids.has(record.id) || launches.some(({ key }) => holdsKey(record, key))
  return [
    ...[...outlived, ...explicable].map(({ pane, tab, workspace }): HerdrPlace => ({
      kind: 'pane',
      record: pane,
      tab,
      workspace,
    })),
    ...(ids.size + launches.length > 0 ? placesWhere(records, isNamed) : []),
  ]
}
