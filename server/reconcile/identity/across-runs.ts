import { nobody, type Identities } from './within-run.js'
import { labelOf } from '../../model/labels.js'
import { fitsAlone, labelsClash, likest, wasCalled, type Likeness, type Match } from './workspace-match.js'
import { panesIn, type Observation } from '../../model/observation.js'
import type { Pane, Records } from '../../model/records.js'
import { isOfThisStart, isOpen, openSeats, seatsIn, type Seat } from '../../model/tree.js'

/** After a restart or handoff every terminal is new and ids may be reused, so an id needs corroboration. */
export function identifyAcrossRuns(records: Records, observation: Observation): Identities {
  const survivors = sameProcesses(records, observation)
  const likenesses = withoutStrayLosses(
    records,
    observation.workspaces.flatMap((observed) => likest(records, observed, observation) ?? []),
  )
  const isHandoff = survivors.length > 0
  const whole = isHandoff || matchesAsAWhole(records, observation, likenesses)

  const identities = nobody()
  const taken = new Set<Pane>()
  const adopt = ({ workspace, tab, pane, observed }: Match) => {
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
  for (const likeness of likenesses) {
    const { workspace, observed, matches } = likeness
    if (whole ? mayBeTheSame(likeness) : isAlikeThroughout(likeness)) identities.resembling.add(workspace)
    // A surviving process has already said which record this is.
    const settled = identities.workspaces.get(observed.herdrId) ?? workspace
    if (!whole || settled !== workspace) continue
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
function movedBack(records: Records, observation: Observation): Match[] {
  const seats = records.run.stoppedCleanly ? [] : openSeats(records)
  return panesIn(observation.workspaces).flatMap((observed) => {
    const seat = seats.find(
      ({ tab, pane }) => tab.herdrId !== observed.herdrTabId && wasCalled(records, pane, observed.herdrId),
    )
    return seat && fitsAlone(records, seat.pane, observed, observation) ? [{ ...seat, observed }] : []
  })
}

/** A live handoff keeps the processes. A pid alone could be a reboot's coincidence, so one id must agree too. */
function sameProcesses(records: Records, observation: Observation): Match[] {
  const byPid = new Map(openSeats(records).map((seat) => [seat.pane.shellPid, seat]))
  byPid.delete(undefined)
  const matches = panesIn(observation.workspaces).flatMap((observed) => {
    const seat = byPid.get(observed.foreground?.shellPid)
    const agrees =
      seat?.pane.herdrId === observed.herdrId || seat?.pane.reportedCwds[0] === observed.reportedCwd
    return seat && agrees ? [{ ...seat, observed }] : []
  })
  return matches.some(({ pane, observed }) => pane.herdrId === observed.herdrId) ? matches : []
}

/** What an earlier start lost returns only with an old session file, and then several panes and most of it do. */
function withoutStrayLosses(records: Records, likenesses: Likeness[]): Likeness[] {
  const countByLoss = (seats: Seat[]) => {
    const counts = new Map<string | undefined, number>()
    for (const { pane } of seats) counts.set(pane.lossId, (counts.get(pane.lossId) ?? 0) + 1)
    return ({ lossId }: Pane) => counts.get(lossId) ?? 0
  }
  const lost = countByLoss(seatsIn(records.workspaces))
  const found = countByLoss(likenesses.flatMap(({ matches }) => matches))
  const isCredible = ({ pane }: Match) =>
    isOfThisStart(records, pane) || (found(pane) > 1 && found(pane) * 2 > lost(pane))
  return likenesses.map((likeness) => ({ ...likeness, matches: likeness.matches.filter(isCredible) }))
}

/** A fresh herdr also starts with `w1:p1`, often in the same folder, so one such match says nothing. */
function matchesAsAWhole(records: Records, observation: Observation, likenesses: Likeness[]): boolean {
  const matches = likenesses.flatMap(({ matches }) => matches)
  const returningLosses = new Set(matches.flatMap(({ pane }) => pane.lossId ?? []))
  const expected = seatsIn(records.workspaces).filter(
    ({ pane }) => isOpen(pane) || (pane.lossId !== undefined && returningLosses.has(pane.lossId)),
  )
  const found = matches.filter(({ pane }) => pane.state !== 'closed')
  if (found.length * 2 > expected.length) return true

  // A crash can drop most of a session. What remains must then be too particular to be chance.
  const particular =
    new Set(matches.map(({ observed }) => observed.reportedCwd)).size > 1 ||
    likenesses.some((likeness) => likeness.matches.length > 0 && hasSameCustomLabel(likeness))
  return particular && matches.length * 2 > panesIn(observation.workspaces).length
}

function hasSameCustomLabel({ workspace, observed }: Likeness): boolean {
  return workspace.customLabel && workspace.label === observed.label
}

function mayBeTheSame({ workspace, observed, matches }: Likeness): boolean {
  const directories = new Set(panesIn([observed]).map((pane) => pane.reportedCwd))
  const sharesDirectory = seatsIn([workspace]).some(({ pane }) => directories.has(pane.reportedCwds[0]))
  return matches.length > 0 || sharesDirectory || !labelsClash(workspace, labelOf.workspace(observed))
}

function isAlikeThroughout({ workspace, matches }: Likeness): boolean {
  return (
    matches.length > 0 && matches.length >= seatsIn([workspace]).filter(({ pane }) => isOpen(pane)).length
  )
}
