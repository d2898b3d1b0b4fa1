import { alignContainers } from './containers.js'
import { entriesOf, type Entry } from './edits.js'
import { isApplication, type DocumentRecord, type Pane, type Records } from './records.js'
import { unlessSame } from './unless-same.js'

/** In herdr, focus, directories and programs change by themselves, so they are no reason to refuse a client's edit. */
function conflictFingerprint({ record, workspace, tab }: Entry): string {
  const chosenLabel = 'customLabel' in record && !record.customLabel ? undefined : record.label
  const { key, order, data, cwd, path, draft } = record as Partial<Pane & DocumentRecord>
  const written = key === undefined ? [data] : [data, key, order, cwd, path, draft]
  return JSON.stringify([record.state, chosenLabel, workspace.id, tab?.id, written])
}

/**
 * Applies `edit` to a copy, restores the model's invariants and stamps what changed.
 * Returns `previous` itself when nothing did.
 */
export function revise(previous: Records, edit: (next: Records, revision: number) => void): Records {
  const next = structuredClone(previous)
  const revision = previous.revision + 1
  edit(next, revision)
  if (!isApplication(next)) alignContainers(next)
  if (unlessSame(previous, next) === previous) return previous

  const before = new Map(
    previous.workspaces.flatMap(entriesOf).map((entry) => [entry.record.id, conflictFingerprint(entry)]),
  )
  for (const entry of next.workspaces.flatMap(entriesOf)) {
    if (before.get(entry.record.id) !== conflictFingerprint(entry)) entry.record.revision = revision
  }
  return { ...next, revision }
}
