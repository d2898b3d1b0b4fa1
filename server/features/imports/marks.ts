import { shortHash } from '../../../common/hash.js'
import type { Records } from '../../model/records.js'
import type { Partition } from '../../store/partition.js'

/** Stands for one thing in a source. It outlasts the record made from it, and that record's tombstone. */
export const markOf = (...parts: string[]) => shortHash(JSON.stringify(parts))

export function addMarks(next: Records, marks: Iterable<string>): void {
  const all = new Set([...(next.imported ?? []), ...marks])
  if (all.size > 0) next.imported = [...all]
}

/** For what is stored outside the records. That is written first, so a crash in between loses nothing. */
export function storeMarks({ records }: Partition, marks: string[]): Promise<void> {
  return records.edit((next) => addMarks(next, marks))
}
