import { randomBytes } from 'node:crypto'
import { entriesOf } from './edits.js'
import type { Records } from './records.js'

const writersKept = 32

/** Marks records just read from disk as this process's, so that a mirror can tell if the disk was rolled back. */
export function withNewWriter(records: Records): Records {
  if (records.mirror) return records
  const { writers = [], revision } = records
  const writer = { id: randomBytes(4).toString('hex'), after: revision }
  return {
    ...records,
    writers: [...writers.filter(({ after }) => after < revision), writer].slice(-writersKept),
  }
}

const writerOf = ({ writers }: Records, revision: number) =>
  writers?.findLast(({ after }) => after < revision)?.id

/**
 * Whether `next` can have grown out of `previous`. If not, its home was rebuilt or rolled back, and taking
 * it in place of `previous` would remove things that nobody closed.
 */
export function descendsFrom(next: Records, previous: Records): boolean {
  if (next.epoch !== previous.epoch || next.revision < previous.revision) return false
  const writer = writerOf(next, previous.revision)
  if (writer && writer !== writerOf(previous, previous.revision)) return false
  // Too much has happened since for every removal to have left a trace.
  if ((next.prunedUpToRevision ?? 0) > previous.revision) return true

  const revisions = new Map(next.forgotten.map(({ id, revision }) => [id, revision]))
  for (const { record } of next.workspaces.flatMap(entriesOf)) revisions.set(record.id, record.revision)
  // herdr's containers come and go with their panes, and what is closed can expire.
  const mustRemain = previous.workspaces
    .flatMap(entriesOf)
    .filter(({ kind, record, workspace }) =>
      kind === 'document'
        ? record.state === 'open' && workspace.state === 'open'
        : record.state !== 'closed' && (kind === 'pane' || record.key !== undefined),
    )
  return mustRemain.every(({ record }) => (revisions.get(record.id) ?? -1) >= record.revision)
}
