import { unlessSame } from '../store/stored-file.js'
import { entriesOf, type Entry } from './edits.js'
import { settleContainers } from './losses.js'
import { isApplication, type DocumentRecord, type Pane, type Records } from './records.js'

/** In herdr, focus, directories and programs change by themselves, so they are no reason to refuse a client's edit. */
function essence({ record, workspace, tab }: Entry): string {
  const chosenLabel = 'customLabel' in record && !record.customLabel ? undefined : record.label
  const { key, order, data, cwd, path, draft } = record as Partial<Pane & DocumentRecord>
  const written = key === undefined ? [data] : [data, key, order, cwd, path, draft]
  return JSON.stringify([record.state, chosenLabel, workspace.id, tab?.id, written])
}

/**
 * Applies `edit` to a copy, restores the model's invariants and stamps what changed.
 * Returns `previous` itself when nothing did.
 */
export function revise(previous: Records, edit: (draft: Records, revision: number) => void): Records {
  const draft = structuredClone(previous)
  const revision = previous.revision + 1
  edit(draft, revision)
  if (!isApplication(draft)) settleContainers(draft)
  if (unlessSame(previous, draft) === previous) return previous

  const before = new Map(
    previous.workspaces.flatMap(entriesOf).map((entry) => [entry.record.id, essence(entry)]),
  )
  for (const entry of draft.workspaces.flatMap(entriesOf)) {
    if (before.get(entry.record.id) !== essence(entry)) entry.record.revision = revision
  }
  return { ...draft, revision }
}
