import { faultOfShape } from '../../common/json-shape.js'
import { draftsIn } from './edits.js'
import type { Records } from './records.js'
import { indexed } from './versions.js'
import type { Workspace } from './workspace.js'

const mebibyte = 1024 * 1024

export const mostPartitions = 1000
export const mostSaves = 200
/** Of an application's key, label or path. */
export const longestText = 4096
export const longestTabKey = 512
export const largestDraftBytes = 10 * mebibyte
/** One reply carries all of a workspace's drafts, and a string in Node ends at twice this. */
const mostDraftBytesPerWorkspace = 256 * mebibyte
/** All of a partition's records are in memory, and an edit copies them. */
const largestRecordsBytes = 32 * mebibyte
const largestDataBytes = 64 * 1024
const deepestData = 32

/** Why this cannot be an entry's `data`, if it cannot. */
export function faultOfData(data: unknown): string | undefined {
  let characters = 0
  // Stops copying at the limit, so that what is far too large is not held in memory a second time.
  const json = JSON.stringify(data ?? {}, (key, value: unknown) => {
    characters += typeof value === 'string' ? value.length : 0
    if (key.length > largestDataBytes) characters += key.length
    return characters > largestDataBytes ? undefined : value
  })
  return Math.max(characters, Buffer.byteLength(json)) > largestDataBytes
    ? `is larger than ${largestDataBytes} bytes`
    : faultOfShape(Buffer.from(json), { depth: deepestData })
}

const draftBytesOf = (workspaces: Workspace[]) =>
  draftsIn(workspaces).reduce((sum, { size }) => sum + size, 0)

const bytesIn = (records: object[] = []): number =>
  records.reduce((sum: number, record) => sum + bytesOfRecord(record) + 1, 0)

/** An edit keeps the objects of the records that it leaves alone, so each is measured once. */
const bytesOfRecord = indexed(
  ({ tabs, panes, documents, ...own }: Partial<Record<'tabs' | 'panes' | 'documents', object[]>>) =>
    Buffer.byteLength(JSON.stringify(own)) + bytesIn(tabs) + bytesIn(panes) + bytesIn(documents),
)

const bytesOf = ({ workspaces }: Records) => bytesIn(workspaces)

/** The limit that `next` has grown past, if any. What shrinks is always let through. */
export function faultOfGrowth(previous: Records, next: Records): string | undefined {
  if (next === previous) return undefined
  const outgrowsDrafts = (workspace: Workspace) =>
    draftBytesOf([workspace]) > mostDraftBytesPerWorkspace &&
    draftBytesOf([workspace]) > draftBytesOf(previous.workspaces.filter(({ id }) => id === workspace.id))
  if (next.workspaces.some(outgrowsDrafts))
    return `A workspace holds ${mostDraftBytesPerWorkspace} bytes of drafts at most.`
  const bytes = bytesOf(next)
  return bytes > largestRecordsBytes && bytes > bytesOf(previous)
    ? `A partition holds ${largestRecordsBytes} bytes at most, besides drafts.`
    : undefined
}
