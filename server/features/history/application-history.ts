// An application reports its own visits, and goes by itself where `back` and `forward` say.
import type { Records } from '../../model/records.js'
import { findRecord, isOpen, type Place } from '../../model/tree.js'
import type { Visits } from '../../model/visits.js'
import { withoutClosed, withRecent } from './record-visit.js'
import { extendTrail, nearestStep, type Direction } from './trail.js'

/** The history with this place as the most recent. */
export function withReported(
  visits: Visits,
  { kind, record, workspace, tab }: Place,
  records: Records,
  at: number,
): Visits {
  const place = { workspaceId: workspace.id, tabId: tab?.id, [`${kind}Id`]: record.id }
  // A workspace of only documents is a step by itself.
  const step = tab?.id ?? (workspace.tabs.some(isOpen) ? undefined : workspace.id)
  const trail = step && records.kind === 'application' ? extendTrail(visits, step) : {}
  return withoutClosed({ ...visits, ...trail, recent: withRecent(visits.recent, place, at) }, records, at)
}

/** One step along the trail, and where that leads. */
export function stepped(
  visits: Visits,
  direction: Direction,
  records: Records,
  at: number,
): { data: Visits; result?: Place } {
  const isElsewhere = (id: string) =>
    id !== visits.trail[visits.cursor] && findRecord(records, id)?.record.state === 'open'
  const cursor = nearestStep(visits, direction, isElsewhere)
  const target = findRecord(records, visits.trail[cursor])
  return target
    ? { data: withReported({ ...visits, cursor }, target, records, at), result: target }
    : { data: visits }
}
