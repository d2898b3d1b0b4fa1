// One transcript as a run of records, whatever its form.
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
  /** The last record with a title, if that may be out of reach. */
  lastTitled?(): Parsed | undefined
}

/** A message with a few pasted pictures fits. A longer line is skipped. */
const longestLineBytes = 16 * 1024 * 1024
const lineStartBytes = 600
const mostFirstLines = 40
/** How far from the end a title is looked for. */
const titleReachBytes = 16 * 1024 * 1024

const decoder = new TextDecoder()

/** Nothing for a line that surely says nothing. */
export function fieldsOf(
  form: LinesForm,
  bytes: Bytes,
  { position, length, content }: FileLine,
): JsonFields | undefined {
  const start = content ?? bytesAt(bytes, position, Math.min(length, lineStartBytes))
  if (length > longestLineBytes || form.unspoken?.test(start.toString('latin1', 0, lineStartBytes)))
    return undefined
  return jsonIn(decoder.decode(content ?? bytesAt(bytes, position, length)))
}

/** The lines that have one of the markers, from the last one back to a position. */
export function* linesWith(bytes: Bytes, markers: string[], backTo = 0) {
  const sought = markers.map((marker) => Buffer.from(marker))
  for (const { position, length, content } of linesBefore(bytes, bytes.size)) {
    if (position < backTo) return
    const line = length > longestLineBytes ? undefined : (content ?? bytesAt(bytes, position, length))
    if (line && sought.some((marker) => line.includes(marker))) yield jsonIn(decoder.decode(line))
  }
}

/** Splits a line wherever one record ends and the next begins. Within JSON's strings the quotes would be escaped. */
function* unglued(lines: Iterable<FileLine>, bytes: Bytes, recordStart: string, isBackwards: boolean) {
  const seam = `}${recordStart}`
  for (const line of lines) {
    const { position, length } = line
    const content = line.content ?? bytesAt(bytes, position, Math.min(length, longestLineBytes))
    const pieces: FileLine[] = []
    for (let start = 0, end; start < length; start = end) {
      end = content.indexOf(seam, start) + 1 || length
      pieces.push({
        position: position + start,
        length: end - start,
        content: content.subarray(start, end),
        isGlued: end < length,
      })
    }
    yield* isBackwards ? pieces.reverse() : pieces
  }
}

export function recordsOfLines(form: LinesForm, bytes: Bytes): TranscriptRecords {
  function* firstLines(): Generator<JsonFields> {
    let count = 0
    for (const line of linesFrom(bytes, 0)) {
      if (++count > mostFirstLines) return
      yield fieldsOf(form, bytes, line) ?? {}
    }
  }
  const dialect = form.dialectOf?.(firstLines())

  function* parseAll(lines: Iterable<FileLine>, isBackwards = false): Generator<PlacedRecord> {
    for (const line of form.recordStart ? unglued(lines, bytes, form.recordStart, isBackwards) : lines) {
      const [fields, end] = [fieldsOf(form, bytes, line), line.position + line.length]
      // A last line that is no JSON yet is still being written.
      if (end === bytes.size && Object.keys(fields ?? {}).length === 0) continue
      const parsed = line.length < 2 ? { isQuiet: true } : fields ? form.parse(fields, dialect) : {}
      yield { parsed, position: line.position, next: line.isGlued ? end : Math.min(end + 1, bytes.size) }
    }
  }
  return {
    end: bytes.size,
    reach: 256 * 1024,
    from: (position) => parseAll(linesFrom(bytes, position)),
    before: (position) => parseAll(linesBefore(bytes, position), true),
    fingerprint: (position) => `${dialect ?? ''} ${bytes.fingerprint(position)}`,
    lastTitled() {
      const [line] = form.titleMarker
        ? linesWith(bytes, [form.titleMarker], bytes.size - titleReachBytes)
        : []
      return line && form.parse(line, dialect)
    },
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
