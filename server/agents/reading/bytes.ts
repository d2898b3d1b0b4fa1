import { createHash } from 'node:crypto'
import { closeSync, constants, openSync, readSync, statSync } from 'node:fs'

/** Content that can be read from anywhere. */
export interface Bytes {
  size: number
  /** Fills as much of the buffer as there is, and gives that part. */
  read(into: Buffer, position: number): Buffer
  /** Changes if what lies before this position does. */
  fingerprint(position: number): string
}

export const bytesAt = (bytes: Pick<Bytes, 'read'>, position: number, length: number) =>
  bytes.read(Buffer.allocUnsafe(length), position)

/** Of a larger file this much of each end is compared, and its inode, which most editors change. */
const comparedBytes = 8 * 1024 * 1024
const hashed = Buffer.allocUnsafeSlow(256 * 1024)

function hashOf(bytes: Bytes, end: number): string {
  const hash = createHash('sha1')
  for (let at = 0; at < end; at += hashed.length) {
    if (at >= comparedBytes) at = Math.max(at, end - comparedBytes)
    hash.update(bytes.read(hashed.subarray(0, end - at), at))
  }
  return hash.digest('base64url')
}

/** The file as far as it reaches now. */
export function bytesOfFile(path: string): Bytes {
  const stats = statSync(path)
  if (!stats.isFile()) throw new Error('It is not a regular file.')
  const bytes: Bytes = {
    size: stats.size,
    fingerprint: (end) => `${hashOf(bytes, end)} ${end > 2 * comparedBytes ? stats.ino : ''}`,
    read(into, position) {
      // A pipe in the file's place would keep a plain open waiting.
      const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
      try {
        const length = Math.max(0, Math.min(into.length, stats.size - position))
        return into.subarray(0, readSync(file, into, 0, length, position))
      } finally {
        closeSync(file)
      }
    },
  }
  return bytes
}

export const bytesOfBuffer = (content: Buffer): Bytes => ({
  size: content.length,
  fingerprint: (end) => createHash('sha1').update(content.subarray(0, end)).digest('base64url'),
  read: (into, position) => into.subarray(0, content.subarray(position).copy(into)),
})

/** One after the other. Of each, only its `size` counts. */
export function joined(parts: Bytes[]): Bytes {
  let size = 0
  const placed = parts.map((part) => ({ part, at: (size += part.size) - part.size }))
  return {
    size,
    fingerprint: (end) =>
      placed
        .flatMap(({ part, at }) => (at < end ? part.fingerprint(Math.min(part.size, end - at)) : []))
        .join(),
    read(into, position) {
      let filled = 0
      for (const { part, at } of placed) {
        const from = position + filled - at
        if (from >= 0 && from < part.size && filled < into.length)
          filled += part.read(into.subarray(filled, filled + part.size - from), from).length
      }
      return into.subarray(0, filled)
    },
  }
}
