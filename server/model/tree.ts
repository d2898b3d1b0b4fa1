import type { AnyRecord, Pane, Records, Tab, Workspace } from './records.js'

export const kinds = ['workspace', 'tab', 'pane'] as const
export type Kind = (typeof kinds)[number]

/** A pane with what contains it. */
export interface PanePlace {
  workspace: Workspace
  tab: Tab
  pane: Pane
}

/** Any record with what contains it. */
export interface Place {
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

export function panesIn(workspaces: Workspace[]): PanePlace[] {
  return workspaces.flatMap((workspace) =>
    workspace.tabs.flatMap((tab) => tab.panes.map((pane) => ({ workspace, tab, pane }))),
  )
}

export function openPanes(records: Records): PanePlace[] {
  return panesIn(records.workspaces).filter(({ pane }) => isOpen(pane))
}

export function openPane(records: Records, id: string | undefined): Pane | undefined {
  return openPanes(records).find(({ pane }) => pane.id === id)?.pane
}

export function everyRecord(records: Records): Place[] {
  return records.workspaces.flatMap((workspace): Place[] => [
    { kind: 'workspace', record: workspace, workspace },
    ...workspace.tabs.flatMap((tab): Place[] => [
      { kind: 'tab', record: tab, workspace, tab },
      ...tab.panes.map((pane): Place => ({ kind: 'pane', record: pane, workspace, tab })),
    ]),
  ])
}

/** Committed documents never change, so each is indexed once. Not for drafts. */
const indexes = new WeakMap<Records, { byId: Map<string, Place>; byHerdrId: Map<string, PanePlace> }>()

function indexOf(records: Records) {
  let index = indexes.get(records)
  if (!index) {
    const places = panesIn(records.workspaces)
    const endedInThisRun = places.filter(({ pane }) => pane.ended?.run === records.run.number)
    const locatable = [...endedInThisRun, ...places.filter(({ pane }) => isOpen(pane))]
    index = {
      byId: new Map(everyRecord(records).map((found) => [found.record.id, found])),
      byHerdrId: new Map(locatable.map((place) => [place.pane.herdrId, place])),
    }
    indexes.set(records, index)
  }
  return index
}

export function findRecord(records: Records, id: string): Place | undefined {
  return indexOf(records).byId.get(id)
}

/** The pane, open or ended, that the present run of herdr knows or knew by this id. */
export function locatePane(records: Records, herdrPaneId: string): PanePlace | undefined {
  return indexOf(records).byHerdrId.get(herdrPaneId)
}
