// Ways to walk and search the tree of records.
import type { HerdrRecords } from './records.js'
import type { AnyRecord, HerdrWorkspace, PaneOf, TabOf, Workspace } from './workspace.js'

export const kinds = ['workspace', 'tab', 'pane'] as const
export type Kind = (typeof kinds)[number]

/** Records, a save or anything else that has workspaces. */
export interface Holder<Tree extends Workspace> {
  workspaces: Tree[]
}

/** A record with what contains it. */
export type Place<Tree extends Workspace = Workspace> =
  | { kind: 'workspace'; record: Tree; workspace: Tree; tab?: undefined }
  | { kind: 'tab'; record: TabOf<Tree>; workspace: Tree; tab: TabOf<Tree> }
  | { kind: 'pane'; record: PaneOf<Tree>; workspace: Tree; tab: TabOf<Tree> }

/** A pane with what contains it, each under the name of its kind. */
export interface PanePlace<Tree extends Workspace = Workspace> {
  workspace: Tree
  tab: TabOf<Tree>
  pane: PaneOf<Tree>
}

export type HerdrPlace = Place<HerdrWorkspace>
export type HerdrPanePlace = PanePlace<HerdrWorkspace>

export const isOpen = (record: Pick<AnyRecord, 'state'>) => record.state === 'open'

/** Whether the record has been open since herdr last started from its session file. */
export function isOfThisStart({ run }: HerdrRecords, { ended }: Pick<AnyRecord, 'ended'>): boolean {
  return !ended || ended.run >= (run.handedDownFrom ?? run.number)
}

export function endedTogether(child: Pick<AnyRecord, 'ended'>, parent: Pick<AnyRecord, 'ended'>): boolean {
  return child.ended !== undefined && child.ended.revision === parent.ended?.revision
}

export function panesIn<Tree extends Workspace>(workspaces: Tree[]): PanePlace<Tree>[] {
  return workspaces.flatMap((workspace) =>
    workspace.tabs.flatMap((tab) => tab.panes.map((pane) => ({ workspace, tab, pane }))),
  )
}

export function openPanes<Tree extends Workspace>({ workspaces }: Holder<Tree>): PanePlace<Tree>[] {
  return panesIn(workspaces).filter(({ pane }) => isOpen(pane))
}

/** Sorts the panes of one workspace: those of its active tab first, and within a tab the one that had the focus. */
export function lastFocusedFirst(places: PanePlace[]): PanePlace[] {
  const rank = ({ workspace, tab, pane }: PanePlace) =>
    2 * +(workspace.activeTabId === tab.id) + +(tab.focusedPaneId === pane.id)
  return places.toSorted((a, b) => rank(b) - rank(a))
}

/** The workspace itself, then each tab followed by its panes. */
export function placesIn<Tree extends Workspace>(workspace: Tree): Place<Tree>[] {
  return [
    { kind: 'workspace', record: workspace, workspace },
    ...workspace.tabs.flatMap((tab): Place<Tree>[] => [
      { kind: 'tab', record: tab, workspace, tab },
      ...tab.panes.map((record): Place<Tree> => ({ kind: 'pane', record, workspace, tab })),
    ]),
  ]
}

export function everyRecord<Tree extends Workspace>({ workspaces }: Holder<Tree>): Place<Tree>[] {
  return workspaces.flatMap(placesIn)
}

/**
 * Builds an index once for each version of the records, which never change once they are committed.
 * An edit may use an index only before it adds, moves, ends or removes a record.
 */
export function indexed<Source extends object, Index>(build: (source: Source) => Index) {
  const indexes = new WeakMap<Source, Index>()
  return (source: Source): Index => {
    const index = indexes.get(source) ?? build(source)
    indexes.set(source, index)
    return index
  }
}

const placesById = indexed(
  (records: Holder<Workspace>) => new Map(everyRecord(records).map((place) => [place.record.id, place])),
)

const panesByHerdrId = indexed((records: HerdrRecords) => {
  const endedInThisRun = panesIn(records.workspaces).filter(
    ({ pane }) => pane.ended?.run === records.run.number,
  )
  return new Map([...endedInThisRun, ...openPanes(records)].map((place) => [place.pane.herdrId, place]))
})

export function findRecord<Tree extends Workspace>(records: Holder<Tree>, id = ''): Place<Tree> | undefined {
  return placesById(records).get(id) as Place<Tree> | undefined
}

export function openPane<Tree extends Workspace>(
  records: Holder<Tree>,
  id?: string,
): PaneOf<Tree> | undefined {
  const place = findRecord(records, id)
  return place?.kind === 'pane' && isOpen(place.record) ? place.record : undefined
}

/** The pane, open or ended, that the present run of herdr knows or knew by this id. */
export function locatePane(records: HerdrRecords, herdrPaneId: string): HerdrPanePlace | undefined {
  return panesByHerdrId(records).get(herdrPaneId)
}
