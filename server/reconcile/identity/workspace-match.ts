// How much a workspace in a restarted herdr resembles the records that have held its id.
import { labelOf } from '../../model/labels.js'
import type { Observation, ObservedPane, ObservedWorkspace } from '../../model/observation.js'
import type { AnyRecord, Pane, Records, Tab, Workspace } from '../../model/records.js'
import { isOfThisStart, panesIn, type PanePlace } from '../../model/tree.js'

export interface PaneMatch extends PanePlace {
  observed: ObservedPane
}

export interface WorkspaceMatch {
  workspace: Workspace
  observed: ObservedWorkspace
  matches: PaneMatch[]
}

/** The record with the most panes in the same places, and of equals the last to hold the id. */
export function bestMatch(
  records: Records,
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

function samePlaces(records: Records, workspace: Workspace, observed: ObservedWorkspace, seen: Observation) {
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

/** After a crash it could be any pane that has had this id and directory since herdr started, wherever that is now. */
export function fitsAlone(records: Records, pane: Pane, observed: ObservedPane, seen: Observation): boolean {
  const isRival = (other: Pane) =>
    other !== pane &&
    isOfThisStart(records, other) &&
    wasCalled(records, other, observed.herdrId) &&
    inKnownDirectory(other, observed, seen)
  const hasRival = ({ tabs }: Workspace) => tabs.some(({ panes }) => panes.some(isRival))
  return (
    inKnownDirectory(pane, observed, seen) &&
    (records.run.stoppedCleanly || !records.workspaces.some(hasRival))
  )
}

function latestFirst(a: AnyRecord, b: AnyRecord): number {
  const lastOpen = ({ ended }: AnyRecord) => ended?.revision ?? Number.MAX_SAFE_INTEGER
  return lastOpen(b) - lastOpen(a)
}

/** A clean stop saves every close. A crash rewinds to an earlier save, which can hold what was closed since. */
function couldReturn(records: Records, record: Workspace | Pane): boolean {
  return record.state !== 'closed' || (isOfThisStart(records, record) && !records.run.stoppedCleanly)
}

export function wasCalled({ run }: Records, record: AnyRecord, herdrId: string): boolean {
  return (
    record.herdrId === herdrId || (!run.stoppedCleanly && (record.formerHerdrIds ?? []).includes(herdrId))
  )
}

function inKnownDirectory(
  { reportedCwds }: Pane,
  { reportedCwd }: ObservedPane,
  { substitutes }: Observation,
): boolean {
  return reportedCwds.some((cwd) => cwd === reportedCwd || substitutes.get(cwd) === reportedCwd)
}

export function labelsClash(record: Workspace | Tab, observed: Pick<Tab, 'label' | 'customLabel'>): boolean {
  return record.label !== observed.label && (record.customLabel || observed.customLabel)
}
