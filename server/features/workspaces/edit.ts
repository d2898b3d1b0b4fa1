import { Problem } from '../../http/problem.js'
import { amend } from '../../model/amend.js'
import { addDocument, addPane, addTab, forgetEntries, setState, type Entry } from '../../model/edits.js'
import { isApplication, type Records } from '../../model/records.js'
import { isOpen } from '../../model/tree.js'
import type { Workspace } from '../../model/workspace.js'
import { indexOf, nameOf, type Batch, type Index, type Put } from './batch.js'
import { requireFresh } from './freshness.js'

export function requireWorkspace(records: Records, id: string): Workspace {
  const workspace = records.workspaces.find((candidate) => candidate.id === id)
  if (!workspace)
    throw new Problem('record_not_found', `${records.name} has no workspace ${JSON.stringify(id)}.`)
  return workspace
}

/** Applies all of a batch, or throws. What the batch does not name stays as it is. */
export function applyBatch(
  next: Records,
  revision: number,
  workspace: Workspace,
  batch: Batch,
  now: number,
): void {
  if (!isApplication(next)) requireNothingOfHerdrs(batch)
  requireFresh(batch, next, workspace)

  const index = indexOf(workspace)
  const written = batch.puts.map((put) => ({ entry: write(next, workspace, index, put), state: put.state }))
  // Parents come first in a batch, so what it says of a child has the last word.
  for (const { entry, state } of written) if (state) setState(entry, state, now, revision)
  written.forEach(({ entry }) => requireOpenParent(entry))
  const removed = batch.removals.flatMap((removal) => index.get(nameOf(removal)) ?? [])
  forgetEntries(next, removed, now, revision)
}

function requireNothingOfHerdrs({ puts, removals }: Batch): void {
  const isOurs = ({ kind, state, fields }: Put) =>
    kind === 'document' || (kind === 'workspace' && !state && Object.keys(fields).join() === 'data')
  if (!puts.every(isOurs) || removals.some(({ kind }) => kind !== 'document'))
    throw new Problem('read_only', "Of a herdr's workspace, only data and documents can be edited.")
}

function write(next: Records, workspace: Workspace, index: Index, put: Put): Entry {
  const { kind, key = '', fields } = put
  let entry = index.get(nameOf(put))
  if (kind === 'pane') entry = placePane(next, index, put, entry)
  else if (kind === 'tab' && !entry) {
    const tab = addTab(next, workspace, key)
    entry = { kind, record: tab, workspace, tab }
  }
  entry ??= { kind: 'document', record: addDocument(next, workspace, key), workspace }
  amend(entry.record, fields)
  index.set(nameOf(put), entry)
  return entry
}

function placePane(next: Records, index: Index, { key = '', parentKey }: Put, known?: Entry): Entry {
  if (known && (parentKey === undefined || parentKey === known.tab?.key)) return known
  if (parentKey === undefined)
    throw new Problem('invalid_request', `The new pane ${JSON.stringify(key)} needs a parentKey.`)
  const { workspace, tab } = index.get(nameOf({ kind: 'tab', key: parentKey })) ?? {}
  if (!workspace || !tab)
    throw new Problem('record_not_found', `The workspace has no tab ${JSON.stringify(parentKey)}.`)
  if (known?.kind !== 'pane') return { kind: 'pane', record: addPane(next, tab, key), workspace, tab }
  known.tab.panes = known.tab.panes.filter((pane) => pane !== known.record)
  tab.panes.push(known.record)
  return { ...known, tab }
}

/** Not for a document: its draft is stored whatever has become of its workspace. */
function requireOpenParent({ kind, record, workspace, tab }: Entry): void {
  const parent = kind === 'tab' ? workspace : kind === 'pane' ? tab : undefined
  if (!parent || isOpen(parent) || !isOpen(record)) return
  throw new Problem(
    'record_not_open',
    `The ${kind} ${JSON.stringify(record.key)} cannot be open in ${JSON.stringify(parent.key)}, which is closed.`,
  )
}
