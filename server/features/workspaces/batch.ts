import { requireSmallData } from '../../http/limits.js'
import { Problem } from '../../http/problem.js'
import { requireName } from '../../http/schemas.js'
import type { Draft } from '../../model/draft.js'
import { entriesOf, type Entry, type EntryKind } from '../../model/edits.js'
import { longestText } from '../../model/limits.js'
import type { DocumentRecord, Pane, Workspace } from '../../model/workspace.js'
import type { WorkspaceEdit } from './edit-schemas.js'

export interface Put {
  kind: EntryKind
  key?: string
  unchangedSince?: string
  parentKey?: string
  state?: 'open' | 'closed'
  fields: Partial<
    Pick<Pane & DocumentRecord, 'label' | 'order' | 'data' | 'cwd' | 'path' | 'draft' | 'terminalPaneId'>
  >
}

/** A request to edit one workspace, with parents before their children. */
export interface Batch {
  baseRevision: string
  puts: Put[]
  removals: { kind: EntryKind; key: string; unchangedSince?: string }[]
}

/** Keys are per kind. A batch is about one workspace, which therefore needs none. */
export function nameOf({ kind, key }: { kind: string; key?: string }): string {
  return kind === 'workspace' ? kind : `${kind} ${JSON.stringify(key)}`
}

export type Index = Map<string, Entry>

export const indexOf = (workspace: Workspace): Index =>
  new Map(entriesOf(workspace).map((entry) => [nameOf({ ...entry, key: entry.record.key }), entry]))

/** The batch that a request asks for. `drafts` are its texts, stored, in the order of its documents. */
export function batchOf(request: WorkspaceEdit, drafts: Draft[]): Batch {
  const { baseRevision, tabs = [], panes = [], documents = [], remove = [], state, ...own } = request
  const stored = drafts.values()
  const puts: Put[] = [
    ...(state || Object.keys(own).length > 0 ? [{ kind: 'workspace' as const, state, fields: own }] : []),
    ...tabs.map(({ key, unchangedSince, state, ...fields }): Put => ({
      kind: 'tab',
      key,
      unchangedSince,
      state,
      fields,
    })),
    ...panes.map(({ key, unchangedSince, parentKey, state, ...fields }): Put => ({
      kind: 'pane',
      key,
      unchangedSince,
      parentKey,
      state,
      fields,
    })),
    ...documents.map(({ key, unchangedSince, state, draft, clearDraft, ...fields }): Put => {
      if (draft !== undefined && clearDraft)
        throw new Problem(
          'invalid_request',
          `The document ${JSON.stringify(key)} has both draft and clearDraft.`,
        )
      const change = clearDraft
        ? { draft: undefined }
        : draft === undefined
          ? {}
          : { draft: stored.next().value }
      const untied = fields.terminalPaneId === '' && { terminalPaneId: undefined }
      return { kind: 'document', key, unchangedSince, state, fields: { ...fields, ...change, ...untied } }
    }),
  ]

  const names = new Set<string>()
  for (const each of [...puts, ...remove]) {
    if (each.key !== undefined) requireName('key', each.key, longestText)
    if (names.has(nameOf(each))) throw new Problem('invalid_request', `The ${nameOf(each)} is named twice.`)
    names.add(nameOf(each))
  }
  const removed = new Set(remove.map(nameOf))
  for (const put of puts) {
    requireSmallData(nameOf(put), put.fields.data)
    if (removed.has(nameOf({ kind: 'tab', key: put.parentKey })))
      throw new Problem('invalid_request', `The ${nameOf(put)} is put in a tab that is being removed.`)
  }
  return { baseRevision, puts, removals: remove }
}
