import { amend } from './amend.js'
import type { Draft } from './draft.js'
import { mintId, type Records } from './records.js'
import { endedTogether, isOpen, placesIn, type Kind, type Place } from './tree.js'
import type { DocumentRecord, Pane, Tab, Workspace } from './workspace.js'

export type EntryKind = Kind | 'document'

/** Anything that a client can name in an edit, with what contains it. */
export type Entry =
  Place | { kind: 'document'; record: DocumentRecord; workspace: Workspace; tab?: undefined }

/** The workspace itself, then all that is in it. */
export function entriesOf(workspace: Workspace): Entry[] {
  const documents = (workspace.documents ?? []).map((record): Entry => ({
    kind: 'document',
    record,
    workspace,
  }))
  return [...placesIn(workspace), ...documents]
}

/** The entry itself, then all that is in it. */
export function withContents(entry: Entry): Entry[] {
  if (entry.kind === 'workspace') return entriesOf(entry.workspace)
  if (entry.kind !== 'tab') return [entry]
  const { workspace, tab } = entry
  return [entry, ...tab.panes.map((record): Entry => ({ kind: 'pane', record, workspace, tab }))]
}

/** The fields that only some kinds of entry have, and that an application writes. */
export function ownFieldsOf({ kind, record }: Entry): {
  cwd?: string
  path?: string
  draft?: Draft
  terminalPaneId?: string
} {
  if (kind === 'document')
    return { path: record.path, draft: record.draft, terminalPaneId: record.terminalPaneId }
  return kind === 'tab' ? {} : { cwd: record.cwd }
}

export function draftsIn(workspaces: Workspace[]): Draft[] {
  return workspaces.flatMap(({ documents = [] }) => documents.flatMap(({ draft }) => draft ?? []))
}

export const holdsDraft = (workspace: Workspace) => draftsIn([workspace]).length > 0

const fresh = (next: Records, kind: EntryKind, key: string) =>
  ({ id: mintId(next, kind), state: 'open', revision: 0, key }) as const

export function addWorkspace(next: Records, key: string, label: string): Workspace {
  const workspace = { ...fresh(next, 'workspace', key), label, customLabel: true, tabs: [] }
  next.workspaces.push(workspace)
  return workspace
}

export function addTab(next: Records, workspace: Workspace, key: string): Tab {
  const tab = { ...fresh(next, 'tab', key), label: key, customLabel: true, panes: [] }
  workspace.tabs.push(tab)
  workspace.hadTabs = true
  return tab
}

export function addPane(next: Records, tab: Tab, key: string): Pane {
  const pane = fresh(next, 'pane', key)
  tab.panes.push(pane)
  return pane
}

export function addDocument(next: Records, workspace: Workspace, key: string): DocumentRecord {
  const document = fresh(next, 'document', key)
  workspace.documents ??= []
  workspace.documents.push(document)
  return document
}

/** The entries that a change of state takes along: a close takes all that is open inside, and an open what closed with it. */
export function changedByState(entry: Entry, state: 'open' | 'closed'): Entry[] {
  if (entry.record.state === state) return []
  const follows = ({ kind, record }: Entry) =>
    kind !== 'document' &&
    (state === 'closed' ? record.state === 'open' : endedTogether(record, entry.record))
  return [entry, ...withContents(entry).slice(1).filter(follows)]
}

export function setState(entry: Entry, state: 'open' | 'closed', at: number, revision: number): void {
  const ended = state === 'closed' ? ({ at, cause: 'close', run: 0, revision } as const) : undefined
  for (const { record } of changedByState(entry, state)) amend(record, { state, ended })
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
  const tombstones = [...buried.values()].map(({ kind, record, workspace }) => ({
    id: record.id,
    kind,
    revision,
    at,
    key: record.key,
    workspaceId: workspace.id,
    terminalId: kind === 'pane' && isOpen(record) ? record.terminalId : undefined,
  }))
  next.forgotten = [...tombstones, ...next.forgotten]
  next.conversations = next.conversations.filter(({ paneId = '' }) => !buried.has(paneId))
  dropEntries(next, entries)
}
