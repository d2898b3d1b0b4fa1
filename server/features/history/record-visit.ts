import { mayHaveExited, shutdownWindowMs } from '../../model/exits.js'
import type { Records } from '../../model/records.js'
import { endedTogether, findRecord, kinds, panesIn, type Kind } from '../../model/tree.js'
import { isFromShutdown, samePlace, type Visit, type Visits } from '../../model/visits.js'
import { extendTrail, filterTrail, nearestStep, type Trail } from './trail.js'

/** A tab left sooner was only passed through. */
const shortestStayMs = 500
/** Staying this long where herdr dropped them makes the place the user's own. */
const shortestForcedStayMs = 5000

/** The history after one more visit. Pure. */
export function recordVisit(visits: Visits, visit: Visit, records: Records): Visits {
  const { here } = visits
  if (samePlace(here, visit)) return visits
  const { at } = visit
  const arrived = { ...visit, tabSince: here?.tabId === visit.tabId ? here.tabSince : at }
  if (!here) return { ...visits, here: arrived }

  // Leaving by our own keys always counts, so that a second press undoes the first.
  const byOurKey = visit.via === 'last' || visit.via === 'back'
  // A restore moves the focus only from where herdr's start has put it.
  const wasPlaced = visit.via === 'restore' || isFromShutdown(here, records) || isPassingThrough(visits, at)
  const counts = byOurKey || !wasPlaced
  const recent = counts ? withRecent(visits.recent, here, here.at) : visits.recent
  const stayed = counts && at - here.tabSince >= shortestStayMs
  return withoutClosed({ here: arrived, recent, ...trailAfter(visits, here, visit, stayed) }, records, at)
}

/** Whether the user is, so far, only where a close dropped them. */
export function isPassingThrough({ here }: Visits, now: number): boolean {
  return here?.forced !== undefined && now - here.at < shortestForcedStayMs
}

function trailAfter({ trail, cursor }: Trail, from: Visit, to: Visit, stayed: boolean): Trail {
  const leftTab = from.tabId !== to.tabId
  const joins = leftTab && (to.via === 'back' || (stayed && to.via !== 'forward'))
  const walked = joins ? extendTrail({ trail, cursor }, from.tabId) : { trail, cursor }
  if (to.via !== 'back' && to.via !== 'forward') return walked
  const step = nearestStep(walked, to.via, (tabId) => tabId === to.tabId)
  return step === -1 ? walked : { trail: walked.trail, cursor: step }
}

export function withRecent(
  recent: Visits['recent'],
  place: Partial<Record<`${Kind}Id`, string>>,
  at: number,
) {
  const next = { ...recent }
  for (const kind of kinds) {
    const id = place[`${kind}Id`]
    if (id) next[kind] = [{ id, at }, ...recent[kind].filter((entry) => entry.id !== id)]
  }
  return next
}

/** Lost places stay, unseen, because a restore gives them back with their ids. So do those that may yet turn out lost. */
export function withoutClosed(visits: Visits, records: Records, now: number): Visits {
  const isKept = (id: string) => {
    const { record, workspace } = findRecord(records, id) ?? {}
    if (!workspace || record?.state !== 'closed') return record !== undefined
    const isRecent = now - (record.ended?.at ?? 0) <= shutdownWindowMs
    return (
      isRecent && panesIn([workspace]).some(({ pane }) => endedTogether(pane, record) && mayHaveExited(pane))
    )
  }
  const recent = { ...visits.recent }
  for (const kind of kinds) recent[kind] = recent[kind].filter(({ id }) => isKept(id))
  return { ...visits, recent, ...filterTrail(visits, isKept) }
}
