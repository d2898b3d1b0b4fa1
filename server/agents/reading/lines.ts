// Finds the lines of a file, forwards or backwards, in little memory however long they are.
import type { Bytes } from './bytes.js'

export interface FileLine {
  position: number
  length: number
  /** Absent if it was not all in one read. It holds only until the next line. */
  content?: Buffer
  /** No line feed parts it from the next. */
  isGlued?: boolean
}

const [firstReadBytes, mostReadBytes] = [16 * 1024, 1024 * 1024]
const newline = 10

/** A few lines cost one small read, and a whole file few large ones. */
const grown = (buffer?: Buffer) =>
  buffer?.length === mostReadBytes ? buffer : Buffer.allocUnsafe(buffer ? buffer.length * 4 : firstReadBytes)

function lineBetween(position: number, end: number, chunk: Buffer, chunkAt: number): FileLine {
  const isWithin = position >= chunkAt && end <= chunkAt + chunk.length
  const content = isWithin ? chunk.subarray(position - chunkAt, end - chunkAt) : undefined
  return { position, length: end - position, content }
}

export function* linesFrom(bytes: Bytes, from: number): Generator<FileLine> {
  let start = from
  for (let at = from, buffer; at < bytes.size;) {
    const chunk = bytes.read((buffer = grown(buffer)), at)
    if (chunk.length === 0) return
    for (let end = chunk.indexOf(newline); end >= 0; end = chunk.indexOf(newline, end + 1)) {
      yield lineBetween(start, at + end, chunk, at)
      start = at + end + 1
    }
    at += chunk.length
  }
  if (start < bytes.size) yield { position: start, length: bytes.size - start }
}

/** The last one first. */
export function* linesBefore(bytes: Bytes, before: number): Generator<FileLine> {
  let end = Math.min(before, bytes.size)
  for (let at = end, buffer; at > 0;) {
    const length = Math.min((buffer = grown(buffer)).length, at)
    const chunk = bytes.read(buffer.subarray(0, length), (at -= length))
    for (let found = chunk.length; found > 0 && (found = chunk.lastIndexOf(newline, found - 1)) >= 0;) {
      yield lineBetween(at + found + 1, end, chunk, at)
      end = at + found
    }
  }
  if (end > 0) yield { position: 0, length: end }
}
