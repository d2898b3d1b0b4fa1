import { closeSync, constants, openSync, readSync, statSync } from 'node:fs'

/** Content that can be read from anywhere. */
export interface Bytes {
  size: number
  /** Fills as much of the buffer as there is, and gives that part. */
  read(into: Buffer, position: number): Buffer
}

export const bytesAt = (bytes: Bytes, position: number, length: number) =>
  bytes.read(Buffer.allocUnsafe(length), position)

/** The file as far as it reaches now. */
export function bytesOfFile(path: string): Bytes {
  const stats = statSync(path)
  if (!stats.isFile()) throw new Error('It is not a regular file.')
  return {
    size: stats.size,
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
}
