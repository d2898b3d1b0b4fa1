// How much a workspace in a restarted herdr resembles the records that have held its id.
import { labelOf } from '../../model/labels.js'
import type { Observation, ObservedPane, ObservedWorkspace } from '../../model/observation.js'
import type { HerdrRecords } from '../../model/records.js'
import { indexed, isOfThisStart, panesIn, type HerdrPanePlace } from '../../model/tree.js'
import type { HerdrPane, HerdrRecord, HerdrTab, HerdrWorkspace } from '../../model/workspace.js'

export interface PaneMatch extends HerdrPanePlace {
  observed: ObservedPane
}

export interface WorkspaceMatch {
  workspace: HerdrWorkspace
  observed: ObservedWorkspace
  matches: PaneMatch[]
}

/** The record with the most panes in the same places, and of equals the last to hold the id. */
export function bestMatch(
  records: HerdrRecords,
  observed: ObservedWorkspace,
  observation: Observation,
): WorkspaceMatch | undefined {
  return records.workspaces
    .filter((workspace) => wasCalled(records, workspace, observed.herdrId) && couldReturn(records, workspace))
    .map((workspace) => ({
      workspace,
      observed,
      matches: samePlaces(records, workspace, observed, observation),
    }))
    .sort((a, b) => b.matches.length - a.matches.length || latestFirst(a.workspace, b.workspace))[0]
}

function samePlaces(
  records: HerdrRecords,
  workspace: HerdrWorkspace,
  observed: ObservedWorkspace,
  seen: Observation,
) {
  const places = panesIn([workspace])
    .filter(({ pane }) => couldReturn(records, pane))
    .sort((a, b) => latestFirst(a.pane, b.pane))
  const matches = observed.tabs.flatMap((observedTab, position) => {
    const record = places.find(({ tab }) => wasCalled(records, tab, observedTab.herdrId))?.tab
    const inTab = observedTab.panes.flatMap((observed) => {
      const place = places.find(
        ({ tab, pane }) => tab === record && wasCalled(records, pane, observed.herdrId),
      )
      return place && fitsAlone(records, place.pane, observed, seen) ? [{ ...place, observed }] : []
    })
    return record && labelsClash(record, labelOf.tab(observedTab, position)) && inTab.length < 2 ? [] : inTab
  })
  // One directory in common does not outweigh a different name.
  return labelsClash(workspace, labelOf.workspace(observed)) && matches.length < 2 ? [] : matches
}

/** The panes of this start of herdr, under every id that each has had in it. */
const bearersOfIds = indexed((records: HerdrRecords) => {
  const bearers = new Map<string, HerdrPane[]>()
  for (const { pane } of panesIn(records.workspaces).filter(({ pane }) => isOfThisStart(records, pane))) {
    for (const herdrId of new Set([pane.herdrId, ...(pane.formerHerdrIds ?? [])]))
      bearers.set(herdrId, [...(bearers.get(herdrId) ?? []), pane])
  }
  return bearers
})

/** The panes that have had this id since herdr started. After a crash, the id can stand for any of them. */
export const bearersOf = (records: HerdrRecords, herdrId: string) => bearersOfIds(records).get(herdrId) ?? []

/** Whether the observed pane is in this pane's directory, and no other pane has had both that id and that directory. */
export function fitsAlone(
  records: HerdrRecords,
  pane: HerdrPane,
  observed: ObservedPane,
  seen: Observation,
): boolean {
  const isRival = (other: HerdrPane) => other !== pane && inKnownDirectory(other, observed, seen)
  return (
    inKnownDirectory(pane, observed, seen) &&
    (records.run.stoppedCleanly || !bearersOf(records, observed.herdrId).some(isRival))
  )
}

function latestFirst(a: HerdrRecord, b: HerdrRecord): number {
  const lastOpen = ({ ended }: HerdrRecord) => ended?.revision ?? Number.MAX_SAFE_INTEGER
  return lastOpen(b) - lastOpen(a)
}

/** A clean stop saves every close. A crash rewinds to an earlier save, which can hold what was closed since. */
function couldReturn(records: HerdrRecords, record: HerdrWorkspace | HerdrPane): boolean {
  return record.state !== 'closed' || (isOfThisStart(records, record) && !records.run.stoppedCleanly)
}

export function wasCalled({ run }: HerdrRecords, record: HerdrRecord, herdrId: string): boolean {
  return (
    record.herdrId === herdrId || (!run.stoppedCleanly && (record.formerHerdrIds ?? []).includes(herdrId))
  )
}

function inKnownDirectory(
  { reportedCwds, startCwd }: HerdrPane,
  { reportedCwd }: ObservedPane,
  { substitutes }: Observation,
): boolean {
  const known = startCwd ? [...reportedCwds, startCwd] : reportedCwds
  return known.some((cwd) => cwd === reportedCwd || substitutes.get(cwd) === reportedCwd)
}

export function labelsClash(
  record: HerdrWorkspace | HerdrTab,
  observed: Pick<HerdrTab, 'label' | 'customLabel'>,
): boolean {
  return record.label !== observed.label && (record.customLabel || observed.customLabel)
}
