import type { Draft } from './draft.js'
import {
  mintId,
  type AnyRecord,
  type DocumentRecord,
  type Pane,
  type Records,
  type Tab,
  type Workspace,
} from './records.js'
import { endedTogether, type Kind } from './tree.js'

export type EntryKind = Kind | 'document'

/** Anything that a client can name in an edit, with what contains it. */
export interface Entry {
  kind: EntryKind
  record: AnyRecord | DocumentRecord
  workspace: Workspace
  tab?: Tab
}

/** The workspace itself, then all that is in it. */
export function entriesOf(workspace: Workspace): Entry[] {
  return [
    { kind: 'workspace', record: workspace, workspace },
    ...workspace.tabs.flatMap((tab): Entry[] => [
      { kind: 'tab', record: tab, workspace, tab },
      ...tab.panes.map((record): Entry => ({ kind: 'pane', record, workspace, tab })),
    ]),
    ...(workspace.documents ?? []).map((record): Entry => ({ kind: 'document', record, workspace })),
  ]
}

/** The entry itself, then all that is in it. */
export function withContents(entry: Entry): Entry[] {
  const { kind, workspace, tab } = entry
  if (kind === 'workspace') return entriesOf(workspace)
  const panes = kind === 'tab' && tab ? tab.panes : []
  return [entry, ...panes.map((record): Entry => ({ kind: 'pane', record, workspace, tab }))]
}

export function draftsIn(workspaces: Workspace[]): Draft[] {
  return workspaces.flatMap(({ documents = [] }) => documents.flatMap(({ draft }) => draft ?? []))
}

export const holdsDraft = (workspace: Workspace) => draftsIn([workspace]).length > 0

const fresh = (next: Records, kind: EntryKind, key: string) =>
  ({ id: mintId(next, kind), state: 'open', revision: 0, key }) as const

// An application's records have the shape of herdr's, with nothing in the fields that only herdr fills.

export function addWorkspace(next: Records, key: string, label: string): Workspace {
  const workspace = { ...fresh(next, 'workspace', key), herdrId: '', label, customLabel: true, tabs: [] }
  next.workspaces.push(workspace)
  return workspace
}

export function addTab(next: Records, workspace: Workspace, key: string): Tab {
  const herdrs = { herdrId: '', layout: { paneId: '' }, zoomed: false }
  const tab = { ...fresh(next, 'tab', key), ...herdrs, label: key, customLabel: true, panes: [] }
  workspace.tabs.push(tab)
  workspace.hadTabs = true
  return tab
}

export function addPane(next: Records, tab: Tab, key: string): Pane {
  const pane = { ...fresh(next, 'pane', key), herdrId: '', terminalId: '', reportedCwds: [] }
  tab.panes.push(pane)
  return pane
}

export function addDocument(next: Records, workspace: Workspace, key: string): DocumentRecord {
  const document = fresh(next, 'document', key)
  workspace.documents ??= []
  workspace.documents.push(document)
  return document
}

/** What would change with it: closing takes all that is open in it, and opening what closed with it. */
export function changedByState(entry: Entry, state: 'open' | 'closed'): Entry[] {
  if (entry.record.state === state) return []
  const follows = ({ kind, record }: Entry) =>
    kind !== 'document' &&
    (state === 'closed' ? record.state === 'open' : endedTogether(record, entry.record))
  return [entry, ...withContents(entry).slice(1).filter(follows)]
}

export function setState(entry: Entry, state: 'open' | 'closed', at: number, revision: number): void {
  const ended = state === 'closed' ? { at, cause: 'close', run: 0, revision } : undefined
  for (const { record } of changedByState(entry, state)) Object.assign(record, { state, ended })
}

/** Takes the entries out of the tree, with all that is in them. */
export function dropEntries(next: Records, entries: Entry[]): void {
  const ids = new Set(entries.map(({ record }) => record.id))
  const kept = <Item extends { id: string }>(items: Item[]) => items.filter(({ id }) => !ids.has(id))
  next.workspaces = kept(next.workspaces)
  for (const workspace of next.workspaces) {
    workspace.tabs = kept(workspace.tabs)
    workspace.documents &&= kept(workspace.documents)
    for (const tab of workspace.tabs) tab.panes = kept(tab.panes)
  }
}

/** Replaces the entries, and all that is in them, by tombstones. */
export function forgetEntries(next: Records, entries: Entry[], at: number, revision: number): void {
  const buried = new Map(entries.flatMap(withContents).map((entry) => [entry.record.id, entry]))
  const tombstones = [...buried.values()].map(({ kind, record: { id, key }, workspace }) => ({
    ...{ id, kind, revision, at, key },
    workspaceId: workspace.id,
  }))
  next.forgotten = [...tombstones, ...next.forgotten]
  dropEntries(next, entries)
}
