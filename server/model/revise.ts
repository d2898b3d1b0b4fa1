import { alignContainers } from './containers.js'
import { entriesOf, ownFieldsOf, type Entry } from './edits.js'
import { isOfHerdr, type Records } from './records.js'
import { unlessSame } from './unless-same.js'

/** Changes `next`, a copy of the records that will have this revision. */
export type Edit<Kept extends Records, Result> = (next: Kept, revision: number) => Result

/**
 * The part of an entry that a client's edit can conflict with. In herdr the focus, directories and programs
 * change by themselves, so they are left out: they are no reason to refuse an edit.
 */
function conflictFingerprint(entry: Entry): string {
  const { record, workspace, tab } = entry
  const chosenLabel = 'customLabel' in record && !record.customLabel ? undefined : record.label
  const written = record.key === undefined ? [] : [record.key, record.order, ownFieldsOf(entry)]
  return JSON.stringify([record.state, chosenLabel, workspace.id, tab?.id, record.data, written])
}

/**
 * Applies `edit` to a copy, restores the model's invariants and stamps what changed with the new revision.
 * `data` is `previous` itself when nothing changed.
 */
export function revise<Kept extends Records, Result>(previous: Kept, edit: Edit<Kept, Result>) {
  const next = structuredClone(previous)
  const revision = previous.revision + 1
  const result = edit(next, revision)
  if (isOfHerdr(next)) alignContainers(next)
  if (unlessSame(previous, next) === previous) return { data: previous, result }

  const before = new Map(
    previous.workspaces.flatMap(entriesOf).map((entry) => [entry.record.id, conflictFingerprint(entry)]),
  )
  for (const entry of next.workspaces.flatMap(entriesOf)) {
    if (before.get(entry.record.id) !== conflictFingerprint(entry)) entry.record.revision = revision
  }
  next.revision = revision
  // A new object, so that no index built during the edit is taken for one of the result.
  return { data: { ...next }, result }
}
