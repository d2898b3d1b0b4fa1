// Decides which record each thing in a new run of herdr is. Every terminal is new then, and herdr reuses ids,
// so an id counts only with other evidence:
//
// 1. After a handoff the processes survive, and a pane is the record with the same shell pid.
// 2. After a restart a pane matches a record that had the same ids and the same directory.
// 3. Matches count only if the session matches as a whole. Otherwise nothing is adopted, and a record that
//    resembles a newcomer gets that newcomer as its candidate.
//
// Example: the records have w1:p1 in /api, w2:p1 in /web and w3:p1 in /docs. If herdr returns with the first two,
// two of three match: they keep their records, and /docs is lost. If herdr returns with only w1:p1 in /api, it
// may be a fresh session that was started there. All three are lost, and the new pane is the first one's candidate.
import { labelOf } from '../../model/labels.js'
import { observedPanes, type Observation } from '../../model/observation.js'
import type { HerdrRecords } from '../../model/records.js'
import { isOfThisStart, isOpen, openPanes, panesIn, type HerdrPanePlace } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { emptyIdentities, type Identities } from './within-run.js'
import {
  bearersOf,
  bestMatch,
  fitsAlone,
  labelsClash,
  wasCalled,
  type PaneMatch,
  type WorkspaceMatch,
} from './workspace-match.js'

export function identifyAcrossRuns(records: HerdrRecords, observation: Observation): Identities {
  const survivors = sameProcesses(records, observation)
  const workspaceMatches = withoutStrayLosses(
    records,
    observation.workspaces.flatMap((observed) => bestMatch(records, observed, observation) ?? []),
  )
  const isHandoff = survivors.length > 0
  const whole = isHandoff || matchesAsAWhole(records, observation, workspaceMatches)

  const identities = emptyIdentities()
  const taken = new Set<HerdrPane>()
  const adopt = ({ workspace, tab, pane, observed }: PaneMatch) => {
    if (taken.has(pane) || identities.panes.has(observed.herdrId)) return false
    // A handoff brings nothing back, but lets the highest ids come round again.
    if (isHandoff && !isOpen(pane)) return false
    taken.add(pane)
    identities.panes.set(observed.herdrId, pane)
    if (wasCalled(records, tab, observed.herdrTabId)) claim(identities.tabs, observed.herdrTabId, tab)
    if (wasCalled(records, workspace, observed.herdrWorkspaceId))
      claim(identities.workspaces, observed.herdrWorkspaceId, workspace)
    return true
  }
  survivors.forEach(adopt)
  for (const workspaceMatch of workspaceMatches) {
    const { workspace, observed, matches } = workspaceMatch
    if (whole ? mayBeTheSame(workspaceMatch) : isAlikeThroughout(workspaceMatch))
      identities.resembling.add(workspace)
    // A surviving process has already said which record this is.
    const proven = identities.workspaces.get(observed.herdrId) ?? workspace
    if (!whole || proven !== workspace) continue
    for (const match of matches) if (adopt(match)) identities.restarted.add(match.pane)
  }
  for (const match of whole ? movedBack(records, observation) : [])
    if (adopt(match)) identities.restarted.add(match.pane)
  return { ...identities, isHandoff }
}

function claim<Container>(holders: Map<string, Container>, herdrId: string, record: Container): void {
  if (!holders.has(herdrId) && ![...holders.values()].includes(record)) holders.set(herdrId, record)
}

/** Panes whose move a crash has undone. */
function movedBack(records: HerdrRecords, observation: Observation): PaneMatch[] {
  if (records.run.stoppedCleanly) return []
  const places = new Map(openPanes(records).map((place) => [place.pane, place]))
  return observedPanes(observation.workspaces).flatMap((observed) => {
    const place = bearersOf(records, observed.herdrId)
      .flatMap((pane) => places.get(pane) ?? [])
      .find(({ tab }) => tab.herdrId !== observed.herdrTabId)
    return place && fitsAlone(records, place.pane, observed, observation) ? [{ ...place, observed }] : []
  })
}

/** A live handoff keeps the processes. A pid alone could be a reboot's coincidence, so one id must agree too. */
function sameProcesses(records: HerdrRecords, observation: Observation): PaneMatch[] {
  const byPid = new Map(openPanes(records).map((place) => [place.pane.shellPid, place]))
  byPid.delete(undefined)
  const matches = observedPanes(observation.workspaces).flatMap((observed) => {
    const place = byPid.get(observed.foreground?.shellPid)
    const agrees =
      place?.pane.herdrId === observed.herdrId || place?.pane.reportedCwds[0] === observed.reportedCwd
    return place && agrees ? [{ ...place, observed }] : []
  })
  return matches.some(({ pane, observed }) => pane.herdrId === observed.herdrId) ? matches : []
}

/**
 * Drops matches with panes that an earlier start lost, unless most of that loss matches. Such panes return only
 * when someone puts an old session file back, and then they return together.
 */
function withoutStrayLosses(records: HerdrRecords, workspaceMatches: WorkspaceMatch[]): WorkspaceMatch[] {
  const countByLoss = (places: HerdrPanePlace[]) => {
    const counts = new Map<string | undefined, number>()
    for (const { pane } of places) counts.set(pane.lossId, (counts.get(pane.lossId) ?? 0) + 1)
    return ({ lossId }: HerdrPane) => counts.get(lossId) ?? 0
  }
  const lost = countByLoss(panesIn(records.workspaces))
  const found = countByLoss(workspaceMatches.flatMap(({ matches }) => matches))
  const isCredible = ({ pane }: PaneMatch) =>
    isOfThisStart(records, pane) || (found(pane) > 1 && found(pane) * 2 > lost(pane))
  return workspaceMatches.map((workspaceMatch) => ({
    ...workspaceMatch,
    matches: workspaceMatch.matches.filter(isCredible),
  }))
}

/** A fresh herdr also starts with `w1:p1`, often in the same folder, so one such match says nothing. */
function matchesAsAWhole(
  records: HerdrRecords,
  observation: Observation,
  workspaceMatches: WorkspaceMatch[],
): boolean {
  const matches = workspaceMatches.flatMap(({ matches }) => matches)
  const returningLosses = new Set(matches.flatMap(({ pane }) => pane.lossId ?? []))
  const closed = new Set(records.run.reportedClosed)
  const expected = panesIn(records.workspaces).filter(
    ({ pane }) =>
      (isOpen(pane) && !closed.has(pane.id)) ||
      (pane.lossId !== undefined && returningLosses.has(pane.lossId)),
  )
  const found = matches.filter(({ pane }) => pane.state !== 'closed')
  if (found.length * 2 > expected.length) return true

  // A crash can drop most of a session. What remains must then be too particular to be chance.
  const particular =
    new Set(matches.map(({ observed }) => observed.reportedCwd)).size > 1 ||
    workspaceMatches.some(
      (workspaceMatch) => workspaceMatch.matches.length > 0 && hasSameCustomLabel(workspaceMatch),
    )
  return particular && matches.length * 2 > observedPanes(observation.workspaces).length
}

function hasSameCustomLabel({ workspace, observed }: WorkspaceMatch): boolean {
  return workspace.customLabel && workspace.label === observed.label
}

function mayBeTheSame({ workspace, observed, matches }: WorkspaceMatch): boolean {
  const directories = new Set(observedPanes([observed]).map((pane) => pane.reportedCwd))
  const sharesDirectory = panesIn([workspace]).some(({ pane }) => directories.has(pane.reportedCwds[0]))
  return matches.length > 0 || sharesDirectory || !labelsClash(workspace, labelOf.workspace(observed))
}

function isAlikeThroughout({ workspace, matches }: WorkspaceMatch): boolean {
  return (
    matches.length > 0 && matches.length >= panesIn([workspace]).filter(({ pane }) => isOpen(pane)).length
  )
}
