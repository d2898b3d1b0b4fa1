import type { Warning } from '../../common/internal.js'
import { draftsIn, entriesOf, forgetEntries } from '../model/edits.js'
import type { Departure } from '../model/pending.js'
import { mintId, type Records } from '../model/records.js'
import { revise } from '../model/revise.js'
import { panesIn } from '../model/tree.js'
import type { Workspace } from '../model/workspace.js'
import type { Catalog } from './catalog.js'
import type { Partition } from './partition.js'

const arrivalsKept = 100

/** Adds a workspace from another partition. If its key has been taken, it gets the next free one. */
function admit(next: Records, workspace: Workspace, revision: number): void {
  const arrived = structuredClone(workspace)
  const entries = entriesOf(arrived)
  // Equal ending revisions mean "ended together". The arrival's are shifted below zero, so none can equal one of ours.
  const latest = entries.reduce((latest, { record }) => Math.max(latest, record.ended?.revision ?? 0), 0)
  for (const { record } of entries)
    record.ended &&= { ...record.ended, revision: record.ended.revision - latest - 1 }
  for (const { pane } of panesIn([arrived]))
    for (const conversation of pane.conversations ?? []) conversation.revision = revision
  for (let copy = 2; next.workspaces.some(({ key }) => key === arrived.key); copy++)
    arrived.key = `${workspace.key} (${copy})`

  const ids = new Set(entries.map(({ record }) => record.id))
  // A client that last read it here, before it moved away, knows nothing of what was removed from it since.
  if (next.forgotten.some(({ id }) => ids.has(id))) next.prunedUpToRevision = revision
  next.forgotten = next.forgotten.filter(({ id }) => !ids.has(id))
  next.workspaces.push(arrived)
}

/** The first of a move's three writes. From here on, what is on disk says where the workspace belongs. */
export function depart(next: Records, revision: number, workspace: Workspace, toUid: string): Departure {
  const departure = { id: mintId(next, 'move'), toUid, workspace }
  forgetEntries(next, [{ kind: 'workspace', record: workspace, workspace }], Date.now(), revision)
  next.pending = { departures: [...(next.pending?.departures ?? []), departure] }
  return departure
}

/** The other two: the workspace arrives, and then leaves its old home. If it cannot arrive it goes back. */
export async function finishMove(source: Partition, target: Partition, departure: Departure): Promise<void> {
  await arrive(source, target, departure).finally(() => concludeMove(source, target, departure))
}

function concludeMove(
  source: Partition,
  target: Partition | undefined,
  { id, workspace }: Departure,
): Promise<void> {
  return source.records.commitEvenIfUnwritten(
    (records) =>
      revise(records, (next, revision) => {
        const departures = next.pending?.departures?.filter((other) => other.id !== id) ?? []
        next.pending = departures.length > 0 ? { departures } : undefined
        if (!target?.records.data.arrivals?.includes(id)) admit(next, workspace, revision)
      }).data,
  )
}

async function arrive(source: Partition, target: Partition, { id, workspace }: Departure): Promise<void> {
  const contents = await source.drafts.readAll(draftsIn([workspace]))
  await target.drafts.storing([...contents.values()], () =>
    target.records.edit((next, revision) => {
      admit(next, workspace, revision)
      next.arrivals = [id, ...(next.arrivals ?? [])].slice(0, arrivalsKept)
    }),
  )
}

/** Concludes the moves that a crash cut short, and says which must wait. */
export async function concludeInterruptedMoves(catalog: Catalog): Promise<Warning[]> {
  const warnings: Warning[] = []
  for (const source of catalog.all()) {
    for (const departure of source.records.data.pending?.departures ?? []) {
      const target = catalog.find(departure.toUid)
      // It may have arrived, so putting it back could double it.
      if (!target && catalog.hasFolder(departure.toUid))
        warnings.push({
          kind: 'unreadable',
          text: `${departure.workspace.label} left ${source.name} for ${departure.toUid}, which cannot be read.`,
        })
      else await concludeMove(source, target, departure)
    }
  }
  return warnings
}
