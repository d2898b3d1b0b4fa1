import { Problem } from './problem.js'
import { draftsIn } from '../model/edits.js'
import {
  faultOfData,
  largestDraftBytes,
  largestRecordsBytes,
  mostDraftBytesPerWorkspace,
} from '../model/limits.js'
import type { Records } from '../model/records.js'

export function requireSmallData(owner: string, data: unknown): void {
  const fault = faultOfData(data)
  if (fault) throw new Problem('data_too_large', `The data of the ${owner} ${fault}.`)
}

export function requireSmallDraft(key: string, text: string): string {
  if (Buffer.byteLength(text) <= largestDraftBytes) return text
  throw new Problem(
    'draft_too_large',
    `The draft of ${JSON.stringify(key)} is larger than ${largestDraftBytes} bytes.`,
  )
}

/** Returns `next`, unless it has grown past a limit. What shrinks is always let through. */
export function requireRoom(previous: Records, next: Records, editedIds: string[] = []): Records {
  const outgrows = (limit: number, sizeOf: (records: Records) => number) =>
    sizeOf(next) > limit && sizeOf(next) > sizeOf(previous)
  const draftBytesOf =
    (editedId: string) =>
    ({ workspaces }: Records) =>
      draftsIn(workspaces.filter(({ id }) => id === editedId)).reduce((sum, { size }) => sum + size, 0)
  if (editedIds.some((id) => outgrows(mostDraftBytesPerWorkspace, draftBytesOf(id))))
    throw new Problem(
      'partition_full',
      `A workspace holds ${mostDraftBytesPerWorkspace} bytes of drafts at most.`,
    )
  if (outgrows(largestRecordsBytes, ({ workspaces }) => Buffer.byteLength(JSON.stringify(workspaces))))
    throw new Problem(
      'partition_full',
      `A partition holds ${largestRecordsBytes} bytes at most, besides drafts.`,
    )
  return next
}
