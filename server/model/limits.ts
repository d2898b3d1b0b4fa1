import { faultOfShape } from '../../common/json-shape.js'

const mebibyte = 1024 * 1024

export const mostPartitions = 1000
export const mostSaves = 200
/** Of an application's key, label or path. */
export const longestText = 4096
export const longestTabKey = 512
export const largestDraftBytes = 10 * mebibyte
/** One reply carries them all, and a string in Node ends at twice this. */
export const mostDraftBytesPerWorkspace = 256 * mebibyte
/** Every edit writes them all. */
export const largestRecordsBytes = 32 * mebibyte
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
