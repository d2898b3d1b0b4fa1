import { amend } from '../model/amend.js'
import { observedPanes, type Observation } from '../model/observation.js'
import { isSameProgram } from '../model/program.js'
import type { HerdrRecords } from '../model/records.js'
import { dropExpired, type Retention } from '../model/retention.js'
import { revise } from '../model/revise.js'
import { everyRecord, isOpen, openPanes, panesIn } from '../model/tree.js'
import type { Ending, HerdrRecord } from '../model/workspace.js'
import { applySnapshot } from './apply-snapshot.js'
import { agentCutShort, followConversations } from './conversations.js'
import {
  explainEndings,
  lose,
  loseBursts,
  loseShutdownExits,
  lossAt,
  recentExits,
  spareShutdownExits,
} from './endings.js'
import { noteFailedPanes } from './failed-panes.js'
import { identifyAcrossRuns } from './identity/across-runs.js'
import { identifyWithinRun, isSameRun, type Identities } from './identity/within-run.js'
import { adoptLaunched } from './pending/launches.js'
import { adoptReplacements } from './pending/replacements.js'
import { adoptRestored } from './pending/restores.js'

/** Brings the records up to date with one snapshot of herdr. Pure; returns `previous` if nothing changed. */
export function reconcile(
  previous: HerdrRecords,
  observation: Observation,
  retention: Retention,
): HerdrRecords {
  const { at } = observation
  const { data: revised } = revise(previous, (next, revision) => {
    rememberFocus(next, observation)
    if (isSameRun(next, observation)) continueRun(next, observation, revision)
    else beginRun(next, observation, revision)
    next.run.incarnation = observation.incarnation
    delete next.pending
    followConversations(next, observation)
    const failed = noteFailedPanes(next, observation)
    for (const { pane } of openPanes(next)) {
      if (failed.has(pane)) continue
      const { program } = pane.interrupted ?? {}
      const isBack = program ? isSameProgram(program, pane.program) : pane.interrupted?.cwd === pane.cwd
      if (isBack) delete pane.interrupted
      // The user has put the pane to another use, so the reopen key must not return to it.
      else if (pane.program) delete pane.interrupted?.isHalfReopened
    }
    dropExpired(next, at, retention)
    // The time is stored when it proves that herdr outlived an exit, which a restart would otherwise count as a loss.
    if (endingsNear(next, next.run.seenAt) > endingsNear(next, at)) next.run.seenAt = at
  })
  return revised === previous ? previous : { ...revised, run: { ...revised.run, seenAt: at } }
}

/** How many exits, of panes and of agents, a stop at that time would turn into losses. */
function endingsNear(records: HerdrRecords, at: number): number {
  return (
    recentExits(records, at).length + openPanes(records).filter(({ pane }) => agentCutShort(pane, at)).length
  )
}

/** herdr is proved to have stopped. What was open stays open: only its next run can say what survived. */
export function noteStop(previous: HerdrRecords, stop: { at: number; cleanly: boolean }): HerdrRecords {
  return revise(previous, (next) => {
    next.run = { ...next.run, seenAt: stop.at, stoppedCleanly: stop.cleanly }
    loseShutdownExits(next)
  }).data
}

/** Takes each container's focus from the visits, since a snapshot says nothing of what has ended. */
function rememberFocus(next: HerdrRecords, { visits }: Observation): void {
  const places = new Map(openPanes(next).map((place) => [place.pane.id, place]))
  for (const visit of visits) {
    const place = places.get(visit.paneId)
    if (!place) continue
    place.workspace.activeTabId = place.tab.id
    place.tab.focusedPaneId = place.pane.id
  }
}

/**
 * The order matters, here and in `beginRun`. Launches come before `endMissing`, so that a pane which a launch
 * replaced keeps its record. Restores come after it, so that what they reopen is not ended again.
 */
function continueRun(next: HerdrRecords, observation: Observation, revision: number): void {
  const ending = { at: observation.at, run: next.run.number, revision }
  const identities = identifyWithinRun(next, observation)
  adoptLaunched(next, observation, identities)
  adoptReplacements(next, observation, identities)
  endMissing(next, observation, identities, { ...ending, cause: 'unknown' })
  adoptRestored(next, observation, identities)
  applySnapshot(next, observation, identities, true)
  explainEndings(next, observation.endEvents)
  loseBursts(next)
  delete next.run.stoppedCleanly
}

function beginRun(next: HerdrRecords, observation: Observation, revision: number): void {
  const { number, seenAt, handedDownFrom = number } = next.run
  const identities = identifyAcrossRuns(next, observation)
  adoptLaunched(next, observation, identities)
  if (identities.isHandoff) spareShutdownExits(next)
  else loseShutdownExits(next)
  const lossId = lossAt(next, seenAt)

  const ended = endMissing(next, observation, identities, {
    at: seenAt,
    cause: 'restart',
    run: number,
    revision,
  })
  for (const { pane } of panesIn(next.workspaces))
    if (ended.has(pane) && !identities.isHandoff) lose(pane, lossId)
  noteInterruptions(observation, identities, lossId, seenAt)
  adoptRestored(next, observation, identities)
  applySnapshot(next, observation, identities, identities.isHandoff === true)

  noteFailedPanes(next, observation, lossId)

  const holders = new Map(
    everyRecord(next).flatMap(({ record }) => (isOpen(record) ? [[record.herdrId, record.id] as const] : [])),
  )
  for (const { record, workspace } of everyRecord(next)) {
    if (ended.has(record) && !identities.isHandoff && identities.resembling.has(workspace))
      record.candidateId = holders.get(record.herdrId)
  }
  next.run = { number: number + 1, incarnation: observation.incarnation, seenAt: observation.at }
  if (identities.isHandoff) next.run.handedDownFrom = handedDownFrom
}

/** Ends every open record that nothing in the observation is, and returns them. */
function endMissing(next: HerdrRecords, observation: Observation, identities: Identities, ending: Ending) {
  const present = new Set<HerdrRecord | undefined>(identities.panes.values())
  for (const workspace of observation.workspaces) {
    present.add(identities.workspaces.get(workspace.herdrId))
    for (const tab of workspace.tabs) present.add(identities.tabs.get(tab.herdrId))
  }
  const ended = new Set<HerdrRecord>()
  for (const { kind, record, tab } of everyRecord(next)) {
    if (!isOpen(record) || present.has(record)) continue
    // `alignContainers` later gives a container its panes' cause. It keeps `move` only if they all moved out.
    amend(record, { state: 'closed', ended: kind === 'pane' ? ending : { ...ending, cause: 'move' } })
    if (kind === 'pane' && present.has(tab)) record.formerLayout = tab.layout
    ended.add(record)
  }
  return ended
}

/** A restart brings a pane back as an empty shell, and not always in its own directory. */
function noteInterruptions(
  observation: Observation,
  { panes, restarted }: Identities,
  lossId: string,
  stoppedAt: number,
): void {
  for (const observed of observedPanes(observation.workspaces)) {
    const pane = panes.get(observed.herdrId)
    if (!pane || !restarted.has(pane)) continue
    const { program = agentCutShort(pane, stoppedAt), cwd } = pane
    const displaced = cwd !== observed.reportedCwd && !pane.interrupted
    // A crash can bring back a pane that the user closed. That pane lost nothing, and its tab keys stay ended.
    if (pane.state === 'closed') amend(pane, { interrupted: undefined, tabKeys: undefined })
    else if (program || displaced) pane.interrupted = { lossId, cwd, program }
    amend(pane, { program: undefined, shellPid: undefined, cwd: observed.reportedCwd })
  }
}
