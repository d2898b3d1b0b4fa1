import { changedByState } from '../../model/edits.js'
import type { Records } from '../../model/records.js'
import type { Workspace } from '../../model/workspace.js'
import { indexOf, nameOf, type Batch, type Index } from './batch.js'
import {
  namedByRemoval,
  namedEntry,
  refusal,
  requireUnchanged,
  requireUnchangedSince,
  type Named,
} from './conflicts.js'

/** Refuses a batch whose sender has not seen the latest of all that it names. */
export function requireFresh(batch: Batch, records: Records, workspace: Workspace): void {
  const [index, tombstones] = [indexOf(workspace), tombstonesOf(workspace, records)]
  requireUnchanged(records, batch.baseRevision, namedBy(batch, index, tombstones))

  // The revision in an edit's reply also covers what others changed, which the caller may not have taken in.
  for (const { unchangedSince, kind, key } of [...batch.puts, ...batch.removals]) {
    if (unchangedSince === undefined) continue
    const name = nameOf({ kind, key })
    const entry = index.get(name)
    if (!entry) throw refusal(records, `The ${name} has been removed.`, [tombstones.get(name) ?? []].flat())
    requireUnchangedSince(records, unchangedSince, [namedEntry(entry)])
  }
}

/** The newest under each name. */
function tombstonesOf(workspace: Workspace, { forgotten }: Records): Map<string, Named> {
  return new Map(
    forgotten
      .filter(({ workspaceId }) => workspaceId === workspace.id)
      .toReversed()
      .map(({ kind, id, key, revision }) => [
        nameOf({ kind, key }),
        { kind, id, key, revision, state: 'forgotten' },
      ]),
  )
}

function namedBy({ puts, removals }: Batch, index: Index, tombstones: Map<string, Named>): Named[] {
  const byPuts = puts.flatMap((put) => {
    const entry = index.get(nameOf(put))
    const parent = nameOf({ kind: 'tab', key: put.parentKey })
    // A tab that was removed and made again is not the one that the caller means.
    const formerParent = index.has(parent) ? (tombstones.get(parent) ?? []) : []
    if (!entry) return [tombstones.get(nameOf(put)) ?? [], formerParent].flat()
    const entries = [entry, ...(put.state ? changedByState(entry, put.state) : [])]
    return [...entries.map(namedEntry), formerParent].flat()
  })
  const byRemovals = removals.flatMap((removal) => {
    const entry = index.get(nameOf(removal))
    return entry ? namedByRemoval(entry) : (tombstones.get(nameOf(removal)) ?? [])
  })
  return [...byPuts, ...byRemovals]
}
