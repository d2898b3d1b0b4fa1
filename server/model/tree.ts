// Ways to walk and search the tree of records.
import type { HerdrRecords } from './records.js'
import { baseOf, indexed } from './versions.js'
import type { AnyRecord, HerdrWorkspace, PaneOf, TabOf, Workspace } from './workspace.js'

export { indexed }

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

// The walks are loops, because `flatMap` takes several times as long over thousands of records.

/** `isWanted` is several times quicker than a filter, since no place is built for the other panes. */
export function panesIn<Tree extends Workspace>(
  workspaces: Tree[],
  isWanted?: (pane: PaneOf<Tree>) => boolean,
): PanePlace<Tree>[] {
  const places: PanePlace<Tree>[] = []
  for (const workspace of workspaces)
    for (const tab of workspace.tabs)
      for (const pane of tab.panes) if (!isWanted || isWanted(pane)) places.push({ workspace, tab, pane })
  return places
}

/** The panes of a workspace or a tab, or the pane itself. */
export const panesAt = ({ workspace, kind, record }: Place) =>
  panesIn([workspace]).filter((place) => place[kind] === record)

export function openPanes<Tree extends Workspace>(records: Holder<Tree>): PanePlace<Tree>[] {
  if (!baseOf(records)) return panesIn(records.workspaces, isOpen)
  return [...openById(records.workspaces).values()].flatMap(({ kind, record, workspace, tab }) =>
    kind === 'pane' ? { workspace: workspace as Tree, tab, pane: record } : [],
  )
}

/** Sorts the panes of one workspace: those of its active tab first, and within a tab the one that had the focus. */
export function lastFocusedFirst(places: PanePlace[]): PanePlace[] {
  const rank = ({ workspace, tab, pane }: PanePlace) =>
    2 * +(workspace.activeTabId === tab.id) + +(tab.focusedPaneId === pane.id)
  return places.toSorted((a, b) => rank(b) - rank(a))
}

/** Each workspace, then each of its tabs followed by its panes. What is not wanted is skipped with its contents. */
function walk<Tree extends Workspace>(workspaces: Tree[], isWanted: (record: AnyRecord) => boolean) {
  const places: Place<Tree>[] = []
  for (const workspace of workspaces) {
    if (!isWanted(workspace)) continue
    places.push({ kind: 'workspace', record: workspace, workspace })
    for (const tab of workspace.tabs) {
      if (!isWanted(tab)) continue
      places.push({ kind: 'tab', record: tab, workspace, tab })
      for (const record of tab.panes)
        if (isWanted(record)) places.push({ kind: 'pane', record, workspace, tab })
    }
  }
  return places
}

export function placesIn<Tree extends Workspace>(workspace: Tree): Place<Tree>[] {
  return walk([workspace], () => true)
}

export function everyRecord<Tree extends Workspace>({ workspaces }: Holder<Tree>): Place<Tree>[] {
  return walk(workspaces, () => true)
}

/** Like a filter on `everyRecord`, but several times quicker, since it builds no place for the other records. */
export function placesWhere<Tree extends Workspace>(
  { workspaces }: Holder<Tree>,
  isWanted: (record: Place<Tree>['record'], workspace: Tree, tab?: TabOf<Tree>) => boolean,
): Place<Tree>[] {
  const places: Place<Tree>[] = []
  for (const workspace of workspaces) {
    if (isWanted(workspace, workspace)) places.push({ kind: 'workspace', record: workspace, workspace })
    for (const tab of workspace.tabs) {
      if (isWanted(tab, workspace, tab)) places.push({ kind: 'tab', record: tab, workspace, tab })
      for (const record of tab.panes)
        if (isWanted(record, workspace, tab)) places.push({ kind: 'pane', record, workspace, tab })
    }
  }
  return places
}

const scansBeforeIndex = 8

/** Finds the last record with a key. Most versions are asked once or twice, which would not repay an index. */
function lookUpBy<Source extends Holder<Workspace>>(
  keyOf: (record: AnyRecord, source: Source) => string | undefined,
) {
  const scansOf = indexed<Source, { count: number }>(() => ({ count: 0 }))
  const indexOf = indexed(
    (source: Source) => new Map(everyRecord(source).map((place) => [keyOf(place.record, source), place])),
  )
  return (source: Source, key: string): Place | undefined =>
    scansOf(source).count++ < scansBeforeIndex
      ? placesWhere(source, (record) => keyOf(record, source) === key).at(-1)
      : indexOf(source).get(key)
}

function byId(places: Place[]): Map<string, Place> {
  const index = new Map<string, Place>()
  for (const place of places) index.set(place.record.id, place)
  return index
}

const openById = indexed((workspaces: Workspace[]) => byId(walk(workspaces, isOpen)))
const allById = indexed((records: Holder<Workspace>) => byId(everyRecord(records)))
const endedById = lookUpBy(({ id }) => id)

export function findRecord<Tree extends Workspace>(
  records: Holder<Tree>,
  id?: string,
): Place<Tree> | undefined {
  if (id === undefined) return undefined
  const base = baseOf(records)
  if (!base) return allById(records).get(id) as Place<Tree> | undefined
  const open = openById(records.workspaces)
  const place = open.get(id) ?? endedById(base, id)
  if (!place || open.has(id) || base.workspaces === records.workspaces)
    return place as Place<Tree> | undefined
  // An ended record is found in the base, where the open containers around it are out of date.
  const { workspace, tab = place.tab } =
    open.get(place.tab?.id ?? '') ?? open.get(place.workspace.id) ?? place
  return { ...place, workspace, tab } as Place<Tree>
}

export function openPane<Tree extends Workspace>(
  records: Holder<Tree>,
  id?: string,
): PaneOf<Tree> | undefined {
  const place = baseOf(records) ? openById(records.workspaces).get(id ?? '') : findRecord(records, id)
  return place?.kind === 'pane' && isOpen(place.record) ? place.record : undefined
}

const openByHerdrId = indexed(
  (records: HerdrRecords) => new Map(openPanes(records).map((place) => [place.pane.herdrId, place])),
)

const endedByHerdrId = lookUpBy(({ ended, herdrId }, { run }: HerdrRecords) =>
  ended?.run === run.number ? herdrId : undefined,
)

export const locateOpenPane = (records: HerdrRecords, herdrPaneId: string) =>
  openByHerdrId(records).get(herdrPaneId)

/** The pane, open or ended, that the present run of herdr knows or knew by this id. */
export function locatePane(records: HerdrRecords, herdrPaneId: string): HerdrPanePlace | undefined {
  const open = locateOpenPane(records, herdrPaneId)
  if (open) return open
  const ended = findRecord(records, endedByHerdrId(baseOf(records) ?? records, herdrPaneId)?.record.id)
  return ended?.kind === 'pane'
    ? { workspace: ended.workspace, tab: ended.tab, pane: ended.record }
    : undefined
}
