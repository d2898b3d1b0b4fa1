import { arrange } from './apply-snapshot.js'
import { agentCutShort, followConversations } from '../model/bindings.js'
import { dropExpired, type Retention } from '../model/retention.js'
import { identifyWithinRun, isSameRun, type Identities } from './identity/within-run.js'
import { settleOpenings } from '../model/tab-keys.js'
import {
  explainEndings,
  incidentAt,
  lose,
  loseBursts,
  loseShutdownExits,
  recentExits,
  spareShutdownExits,
} from '../model/losses.js'
import { panesIn, type Observation } from '../model/observation.js'
import { isSameProgram } from '../model/program.js'
import { identifyAcrossRuns } from './identity/across-runs.js'
import type { AnyRecord, Ending, Records } from '../model/records.js'
import { settleRevival } from './pending/restores.js'
import { revise } from '../model/revise.js'
import { everyRecord, isOpen, openSeats, seatsIn } from '../model/tree.js'

/** Brings the records up to date with one look at herdr. Pure; returns `previous` if nothing changed. */
export function reconcile(previous: Records, observation: Observation, retention: Retention): Records {
  const { at } = observation
  const next = revise(previous, (draft, revision) => {
    rememberFocus(draft, observation)
    if (isSameRun(draft, observation)) continueRun(draft, observation, revision)
    else beginRun(draft, observation, revision)
    draft.run.incarnation = observation.incarnation
    followConversations(draft, observation)
    for (const { pane } of openSeats(draft)) {
      const { program } = pane.interrupted ?? {}
      const isBack = program ? isSameProgram(program, pane.program) : pane.interrupted?.cwd === pane.cwd
      if (isBack) delete pane.interrupted
    }
    dropExpired(draft, at, retention)
    // That herdr outlived an exit is worth a write: a restart would otherwise count the exit as a loss.
    if (endingsNear(draft, draft.run.seenAt) > endingsNear(draft, at)) draft.run.seenAt = at
  })
  return next === previous ? previous : { ...next, run: { ...next.run, seenAt: at } }
}

/** How many exits, of panes and of agents, a stop at that time would turn into losses. */
function endingsNear(records: Records, at: number): number {
  return (
    recentExits(records, at).length + openSeats(records).filter(({ pane }) => agentCutShort(pane, at)).length
  )
}

/** herdr is proved to have stopped. What was open stays open: only its next run can say what survived. */
export function noteStop(previous: Records, stop: { at: number; cleanly: boolean }): Records {
  return revise(previous, (draft) => {
    draft.run = { ...draft.run, seenAt: stop.at, stoppedCleanly: stop.cleanly }
    loseShutdownExits(draft)
  })
}

/** What has ended since the last look can no longer be asked where its focus was. */
function rememberFocus(draft: Records, { visits }: Observation): void {
  const seats = new Map(openSeats(draft).map((seat) => [seat.pane.id, seat]))
  for (const visit of visits) {
    const seat = seats.get(visit.paneId)
    if (!seat) continue
    seat.workspace.activeTabId = seat.tab.id
    seat.tab.focusedPaneId = seat.pane.id
  }
}

function continueRun(draft: Records, observation: Observation, revision: number): void {
  const ending = { at: observation.at, run: draft.run.number, revision }
  const identities = identifyWithinRun(draft, observation)
  settleOpenings(draft, observation, identities)
  endMissing(draft, observation, identities, { ...ending, cause: 'unknown' })
  settleRevival(draft, observation, identities)
  arrange(draft, observation, identities, true)
  explainEndings(draft, observation.farewells)
  loseBursts(draft)
  delete draft.run.stoppedCleanly
}

function beginRun(draft: Records, observation: Observation, revision: number): void {
  const { number, seenAt, handedDownFrom = number } = draft.run
  const identities = identifyAcrossRuns(draft, observation)
  settleOpenings(draft, observation, identities)
  if (identities.isHandoff) spareShutdownExits(draft)
  else loseShutdownExits(draft)
  const lossId = incidentAt(draft, seenAt)

  const ended = endMissing(draft, observation, identities, {
    at: seenAt,
    cause: 'restart',
    run: number,
    revision,
  })
  for (const { pane } of seatsIn(draft.workspaces))
    if (ended.has(pane) && !identities.isHandoff) lose(pane, lossId)
  noteInterruptions(observation, identities, lossId, seenAt)
  settleRevival(draft, observation, identities)
  arrange(draft, observation, identities, identities.isHandoff === true)

  const holders = new Map(
    everyRecord(draft).flatMap(({ record }) =>
      isOpen(record) ? [[record.herdrId, record.id] as const] : [],
    ),
  )
  for (const { record, workspace } of everyRecord(draft)) {
    if (ended.has(record) && !identities.isHandoff && identities.resembling.has(workspace))
      record.candidateId = holders.get(record.herdrId)
  }
  draft.run = { number: number + 1, incarnation: observation.incarnation, seenAt: observation.at }
  if (identities.isHandoff) draft.run.handedDownFrom = handedDownFrom
}

/** Ends every open record that nothing in the observation is, and returns them. */
function endMissing(draft: Records, observation: Observation, identities: Identities, ending: Ending) {
  const present = new Set<AnyRecord | undefined>(identities.panes.values())
  for (const workspace of observation.workspaces) {
    present.add(identities.workspaces.get(workspace.herdrId))
    for (const tab of workspace.tabs) present.add(identities.tabs.get(tab.herdrId))
  }
  const ended = new Set<AnyRecord>()
  for (const { record, tab } of everyRecord(draft)) {
    if (!isOpen(record) || present.has(record)) continue
    const isPane = 'terminalId' in record
    // A container takes its panes' cause afterwards, unless they all moved out.
    Object.assign(record, { state: 'closed', ended: isPane ? ending : { ...ending, cause: 'move' } })
    if (isPane && present.has(tab)) record.formerLayout = tab?.layout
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
  for (const observed of panesIn(observation.workspaces)) {
    const pane = panes.get(observed.herdrId)
    if (!pane || !restarted.has(pane)) continue
    const { program = agentCutShort(pane, stoppedAt), cwd } = pane
    const displaced = cwd !== observed.reportedCwd && !pane.interrupted
    // What the user closed was not taken from them, and its keys stay ended, though a crash brought it back.
    if (pane.state === 'closed') Object.assign(pane, { interrupted: undefined, keys: undefined })
    else if (program || displaced) pane.interrupted = { lossId, cwd, program }
    Object.assign(pane, { program: undefined, shellPid: undefined, cwd: observed.reportedCwd })
  }
}
