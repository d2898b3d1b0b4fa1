import { findRecord, isOpen, type Holder, type Kind, type Place } from '../../model/tree.js'
import type { Visits } from '../../model/visits.js'
import type { Workspace } from '../../model/workspace.js'
import { isPassingThrough, withRecent } from './record-visit.js'
import { extendTrail, nearestStep, type Direction } from './trail.js'

type VisitedPlace<Tree extends Workspace> = Place<Tree> & { visitedAt: number }

function openPlaces<Tree extends Workspace>(
  entries: Visits['recent'][Kind],
  records: Holder<Tree>,
): VisitedPlace<Tree>[] {
  return entries.flatMap(({ id, at }) => {
    const found = findRecord(records, id)
    return found && isOpen(found.record) ? [{ ...found, visitedAt: at }] : []
  })
}

/** The open places of one kind, newest first, beginning with where the user is. */
export function placesVisited<Tree extends Workspace>(
  { here, recent }: Visits,
  records: Holder<Tree>,
  scope: Kind,
): VisitedPlace<Tree>[] {
  return openPlaces((here ? withRecent(recent, here, here.at) : recent)[scope], records)
}

/** Where `last` goes. Tabs stay within the present workspace, and panes may be anywhere. */
export function previousPlace<Tree extends Workspace>(
  visits: Visits,
  records: Holder<Tree>,
  scope: Kind,
): VisitedPlace<Tree> | undefined {
  const places = placesVisited(visits, records, scope)
  const currentId = visits.here?.[`${scope}Id`] ?? places[0]?.record.id
  const workspaceId = visits.here?.workspaceId ?? places[0]?.workspace.id
  return places.find(
    ({ record, workspace }) => record.id !== currentId && (scope !== 'tab' || workspace.id === workspaceId),
  )
}

/** Where `back` or `forward` goes. */
export function nextOnTrail<Tree extends Workspace>(
  visits: Visits,
  records: Holder<Tree>,
  direction: Direction,
  now: number,
): Place<Tree> | undefined {
  const { here } = visits
  if (!here) return undefined
  // Being dropped somewhere by a close does not cost the user their way forward.
  const keepsAhead = direction === 'forward' && isPassingThrough(visits, now)
  const walked = keepsAhead ? visits : extendTrail(visits, here.tabId)
  const isElsewhere = (tabId: string) =>
    tabId !== here.tabId && findRecord(records, tabId)?.record.state === 'open'
  const tabId = walked.trail[nearestStep(walked, direction, isElsewhere)]
  return tabId ? findRecord(records, tabId) : undefined
}

/** Where the user was before the thing that has just closed, unless herdr has put them there already. */
export function placeBeforeClose<Tree extends Workspace>(
  visits: Visits,
  records: Holder<Tree>,
): Place<Tree> | undefined {
  const { here } = visits
  const kind = here?.forced?.by
  if (!here || !kind) return undefined
  const isNearby = ({ workspace, tab }: Place) =>
    kind === 'workspace' || (kind === 'tab' ? workspace.id === here.workspaceId : tab?.id === here.tabId)
  const place = openPlaces(visits.recent[kind], records).find(isNearby)
  return place?.record.id === here[`${kind}Id`] ? undefined : place
}
