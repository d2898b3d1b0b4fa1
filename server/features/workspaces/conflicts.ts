import { Problem, type Conflict } from '../../http/problem.js'
import { amend } from '../../model/amend.js'
import { ownFieldsOf, withContents, type Entry } from '../../model/edits.js'
import { revisionText, type Records } from '../../model/records.js'
import { decodeDraft } from '../../store/drafts.js'
import type { Partition } from '../../store/partition.js'

/** Something that a request names, with its present values. */
export type Named = Omit<Conflict, 'revision'> & { revision: number }

export function namedEntry(entry: Entry): Named {
  const { kind, record, tab } = entry
  const { id, state, revision, label, key, order, data } = record
  const { cwd, path, draft } = ownFieldsOf(entry)
  const parentKey = kind === 'pane' ? tab?.key : undefined
  return { kind, id, key, state, revision, parentKey, label, cwd, order, data, path, draftHash: draft?.hash }
}

/** Removing something names all that is in it, so a draft or a conversation that the caller has not seen stops it. */
export function namedByRemoval(entry: Entry): Named[] {
  return withContents(entry).flatMap((each) => [
    namedEntry(each),
    ...((each.kind === 'pane' && each.record.conversations) || []).map(({ id, title, revision = 0 }) => ({
      kind: 'conversation',
      id,
      state: each.record.state,
      revision,
      label: title,
      parentKey: each.record.key,
    })),
  ])
}

export function refusal(records: Records, why: string, named: Named[]): Problem {
  const conflicts = [...new Map(named.map((each) => [each.id, each])).values()].map((each) => ({
    ...each,
    revision: revisionText(records, each.revision),
  }))
  return amend(new Problem('revision_conflict', `${why} Read again.`), { conflicts })
}

/** Returns the revision's number. */
export function requireUnchangedSince(records: Records, revision: string, named: Named[]): number {
  const [, epoch, digits] = /^(\w+)\.(\d+)$/.exec(revision) ?? []
  const number = Number(digits)
  if (epoch !== records.epoch || number > records.revision) {
    const quoted = JSON.stringify(revision.slice(0, 40))
    throw refusal(records, `${quoted} is not a revision of ${records.name} as it is now.`, named)
  }
  const changed = named.filter((each) => each.revision > number)
  const [first] = changed
  if (!first) return number
  throw refusal(
    records,
    `The ${first.kind} ${JSON.stringify(first.key ?? first.id)} has changed since ${revision}.`,
    changed,
  )
}

/** Refuses a request unless its caller has seen the latest change to everything that it names. */
export function requireUnchanged(records: Records, baseRevision: string, named: Named[]): void {
  if (requireUnchangedSince(records, baseRevision, named) < (records.prunedUpToRevision ?? 0))
    throw refusal(records, `${baseRevision} is too old to tell what has been removed since.`, named)
}

/** For `.catch()`: gives each conflict its draft's text, so that the caller can merge. */
export function withDraftsOf({ drafts }: Partition) {
  return async (error: unknown): Promise<never> => {
    const conflicts = error instanceof Problem ? (error.conflicts ?? []) : []
    const contents = await drafts.readAll(
      conflicts.flatMap(({ draftHash: hash }) => (hash ? { hash, size: 0 } : [])),
    )
    for (const conflict of conflicts) {
      const content = contents.get(conflict.draftHash ?? '')
      conflict.draft = content && decodeDraft(content)
    }
    throw error
  }
}
