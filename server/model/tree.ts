import type { AnyRecord, Pane, Records, Tab, Workspace } from './records.js'

export const kinds = ['workspace', 'tab', 'pane'] as const
export type Kind = (typeof kinds)[number]

/** A pane with what contains it. */
export interface Seat {
  workspace: Workspace
  tab: Tab
  pane: Pane
}

/** Any record with what contains it. */
export interface Found {
  kind: Kind
  record: AnyRecord
  workspace: Workspace
  tab?: Tab
}

export const isOpen = (record: Pick<AnyRecord, 'state'>) => record.state === 'open'

/** Whether it has been open since herdr last started from its session file. */
export function isOfThisStart({ run }: Records, { ended }: Pick<AnyRecord, 'ended'>): boolean {
  return !ended || ended.run >= (run.handedDownFrom ?? run.number)
}

export function endedTogether(child: Pick<AnyRecord, 'ended'>, parent: Pick<AnyRecord, 'ended'>): boolean {
  return child.ended !== undefined && child.ended.revision === parent.ended?.revision
}

export function seatsIn(workspaces: Workspace[]): Seat[] {
  return workspaces.flatMap((workspace) =>
    workspace.tabs.flatMap((tab) => tab.panes.map((pane) => ({ workspace, tab, pane }))),
  )
}

export function openSeats(records: Records): Seat[] {
  return seatsIn(records.workspaces).filter(({ pane }) => isOpen(pane))
}

export function openPane(records: Records, id: string | undefined): Pane | undefined {
  return openSeats(records).find(({ pane }) => pane.id === id)?.pane
}

export function everyRecord(records: Records): Found[] {
  return records.workspaces.flatMap((workspace): Found[] => [
    { kind: 'workspace', record: workspace, workspace },
    ...workspace.tabs.flatMap((tab): Found[] => [
      { kind: 'tab', record: tab, workspace, tab },
      ...tab.panes.map((pane): Found => ({ kind: 'pane', record: pane, workspace, tab })),
    ]),
  ])
}

/** Committed documents never change, so each is indexed once. Not for drafts. */
const indexes = new WeakMap<Records, { byId: Map<string, Found>; byHerdrId: Map<string, Seat> }>()

function indexOf(records: Records) {
  let index = indexes.get(records)
  if (!index) {
    const seats = seatsIn(records.workspaces)
    const endedInThisRun = seats.filter(({ pane }) => pane.ended?.run === records.run.number)
    const locatable = [...endedInThisRun, ...seats.filter(({ pane }) => isOpen(pane))]
    index = {
      byId: new Map(everyRecord(records).map((found) => [found.record.id, found])),
      byHerdrId: new Map(locatable.map((seat) => [seat.pane.herdrId, seat])),
    }
    indexes.set(records, index)
  }
  return index
}

export function findRecord(records: Records, id: string): Found | undefined {
  return indexOf(records).byId.get(id)
}

/** The pane, open or ended, that the present run of herdr knows or knew by this id. */
export function locatePane(records: Records, herdrPaneId: string): Seat | undefined {
  return indexOf(records).byHerdrId.get(herdrPaneId)
}
