// One transcript as a run of records, whatever its form.
import { createHash } from 'node:crypto'
import type { JsonFields, LinesForm, Parsed, ParsedRecords } from '../forms.js'
import { jsonIn } from '../parsing.js'
import { bytesAt, type Bytes } from './bytes.js'
import { linesBefore, linesFrom, type FileLine } from './lines.js'

export interface PlacedRecord {
  parsed: Parsed
  position: number
  /** Where reading goes on after it. */
  next: number
}

export interface TranscriptRecords {
  end: number
  /** How far from each end a look-up reads for facts. */
  reach: number
  from(position: number): Iterable<PlacedRecord>
  /** The last one first. */
  before(position: number): Iterable<PlacedRecord>
  /** Changes if what lies before this position does. */
  fingerprint(position: number): string
}

/** A message with a few pasted pictures fits. A longer line is skipped. */
const longestLineBytes = 16 * 1024 * 1024
const lineStartBytes = 600
const mostFirstLines = 40
/** Of a larger file, this much of each end is compared. */
const comparedBytes = 4 * 1024 * 1024

const decoder = new TextDecoder()
const hashed = Buffer.allocUnsafeSlow(256 * 1024)

function hashOf(bytes: Bytes, end: number): string {
  const hash = createHash('sha1')
  for (let at = 0; at < end; at += hashed.length) {
    if (at >= comparedBytes) at = Math.max(at, end - comparedBytes)
    hash.update(bytes.read(hashed.subarray(0, end - at), at))
  }
  return hash.digest('base64url')
}

export function recordsOfLines(form: LinesForm, bytes: Bytes): TranscriptRecords {
  const fieldsOf = ({ position, length, content }: FileLine): JsonFields | undefined => {
    const start = content ?? bytesAt(bytes, position, Math.min(length, lineStartBytes))
    if (length > longestLineBytes || form.unspoken?.test(start.toString('latin1', 0, lineStartBytes))) return
    return jsonIn(decoder.decode(content ?? bytesAt(bytes, position, length)))
  }
  const firstLines: JsonFields[] = []
  for (const line of form.dialectOf ? linesFrom(bytes, 0) : [])
    if (firstLines.push(fieldsOf(line) ?? {}) === mostFirstLines) break
  const dialect = form.dialectOf?.(firstLines)

  function* parseAll(lines: Iterable<FileLine>): Generator<PlacedRecord> {
    for (const line of lines) {
      const [fields, end] = [fieldsOf(line), line.position + line.length]
      // A last line that is no JSON yet is still being written.
      if (end === bytes.size && Object.keys(fields ?? {}).length === 0) continue
      const parsed = fields ? form.parse(fields, dialect) : {}
      yield { parsed, position: line.position, next: Math.min(end + 1, bytes.size) }
    }
  }
  return {
    end: bytes.size,
    reach: 256 * 1024,
    from: (position) => parseAll(linesFrom(bytes, position)),
    before: (position) => parseAll(linesBefore(bytes, position)),
    fingerprint: (position) => `${dialect ?? ''} ${hashOf(bytes, position)}`,
  }
}

/** A document or a database is rewritten anywhere, so any change counts as one of all its records. */
export function recordsOfList(list: ParsedRecords, stamp: string): TranscriptRecords {
  function* walk(first: number, step: number): Generator<PlacedRecord> {
    for (let position = first, record; (record = list[position]); position += step)
      yield { parsed: typeof record === 'function' ? record() : record, position, next: position + 1 }
  }
  return {
    end: list.length,
    reach: 20,
    from: (position) => walk(position, 1),
    before: (position) => walk(Math.min(position, list.length) - 1, -1),
    fingerprint: () => stamp,
  }
}
