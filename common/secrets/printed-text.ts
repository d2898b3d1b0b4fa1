// Finds the secrets in printed text, also those that only the lines around them give away.
import { nameHints, suspicionOf } from './names.js'
import { secretsInLine } from './printed-line.js'
import { isSecretIn, quotedAt, trimmed } from './printed-value.js'
import { randomnessOf } from './randomness.js'
import { shapeSigns, shapeWords } from './shapes.js'
import { matchesOf, nextIndex, type SecretSpan } from './spans.js'
import { strayHint, straysIn } from './strays.js'
import { isRandom } from './values.js'
import { finderOf } from './word-finder.js'

interface PrintedRow {
  text: string
  start: number
  end: number
}

const leadWords = ['identified', 'base64', 'recovery code']
/** A line with a secret has one of these. Most lines have none, and are spared the rules. */
const hints = [
  finderOf([...nameHints, ...shapeWords, ...leadWords, 'login', 'vault', 'sqlplus', '_user ', ' -[a-z]']),
  ...[shapeSigns, strayHint].map((pattern) => (text: string, from: number) => nextIndex(text, pattern, from)),
]
/** A program that wraps its own lines does so no sooner than this. */
const shortestWrappedRow = 30
/** What a program that draws a frame or a gutter puts before a row's text. */
const margin = /^(?:[\s│┃|>⎿+-]{0,40}(?:\d{1,6}[→\t:] *)?\s)?/

function rowAt(text: string, index: number): PrintedRow {
  const start = index === 0 ? 0 : text.lastIndexOf('\n', index - 1) + 1
  const end = nextIndex(text, /\n/g, index)
  return { text: text.slice(start, end), start, end }
}

function* rowsFrom(text: string, row: PrintedRow, step: 1 | -1): Generator<PrintedRow> {
  while (step > 0 ? row.end < text.length : row.start > 0)
    yield (row = rowAt(text, step > 0 ? row.end + 1 : row.start - 1))
}

/** A row without its margin and its frame. */
function contentOf({ text, start }: PrintedRow): PrintedRow {
  const from = margin.exec(text)?.[0].length ?? 0
  const content = text.slice(from).trimEnd().replace(/[│┃]$/, '').trimEnd()
  return { text: content, start: start + from, end: start + from + content.length }
}

const indentOf = ({ text }: PrintedRow) => text.search(/\S|$/)

/** Leaves the lines that begin and end a private key, and takes those between. Either end may be out of sight. */
function* privateKeyAt(text: string, row: PrintedRow): Generator<SecretSpan> {
  const edge = /-----(BEGIN|END) (?:[A-Z ]{0,20}PRIVATE KEY|OpenVPN)/.exec(row.text)?.[1]
  if (!edge) return
  for (const other of rowsFrom(text, row, edge === 'BEGIN' ? 1 : -1)) {
    const { text: body, start, end } = contentOf(other)
    if (!/^(?:[\w+/=]*|<secret>|(?:Proc-Type|DEK-Info|Version): \S+)$/.test(body)) return
    if (body) yield [start, end]
  }
}

function valueIn(row: PrintedRow, from: number): SecretSpan {
  const [start, end] = quotedAt(row.text, from) ?? trimmed(row.text, [from, row.text.length])
  return [row.start + start, row.start + end]
}

/** In YAML and JSON, a value may be on the lines below its name. */
function* valueBelow(text: string, row: PrintedRow): Generator<SecretSpan> {
  const content = row.text.length < 200 ? row.text.trim() : ''
  const [, block, named] =
    /^(?:([\w.-]+): [|>][-+]?|(?:- )?"?(?:name|key)"?: "?([\w./-]+)"?,?)$/i.exec(content) ?? []
  const suspicion = suspicionOf(block ?? named ?? '')
  if (!suspicion) return
  for (const below of rowsFrom(text, row, 1)) {
    const from = block ? indentOf(below) : /^\s*"?value"?: +/i.exec(below.text)?.[0].length
    if (from === undefined || (block && (from <= indentOf(row) || /-----|: [|>]/.test(below.text)))) return
    const span = valueIn(below, from)
    if (isSecretIn(text, span, suspicion, true)) yield span
    if (named) return
  }
}

/** A program may say that a secret follows, and print it alone on a later line. */
function* announcedAt(text: string, row: PrintedRow): Generator<SecretSpan> {
  const isAnnounced =
    row.text.length < 200 &&
    /\b(?:password|token|secret|(?:api|access|recovery) key)\b.*[:.]\s*$/i.test(row.text)
  for (const below of isAnnounced ? rowsFrom(text, row, 1) : []) {
    const { text: content, end } = contentOf(below)
    const value = content.replace(/^(?:\w+ )?value: +/i, '')
    if (
      /^[\w+/=.*~-]{12}[\w+/=.*~-]*$/.test(value) &&
      isRandom(value) &&
      !/[a-z]{3}[/.][a-z]{2}.*[/.]/.test(value.slice(0, 200))
    )
      yield [end - value.length, end]
    if (content) return
  }
}

/** Every value under the `data` of a Kubernetes Secret, which kubectl prints above its `kind`. */
function* kubernetesDataAt(text: string, row: PrintedRow): Generator<SecretSpan> {
  if (!/^\s*"?kind"?: "?Secret"?,?\s*$/.test(row.text)) return
  const isOwn = (other: PrintedRow) =>
    indentOf(other) >= indentOf(row) && !/^\s*(?:---|"?kind"?: )/.test(other.text)
  const rowsOf = (step: 1 | -1) => {
    const rows: PrintedRow[] = []
    for (const other of rowsFrom(text, row, step))
      if (isOwn(other)) rows.push(other)
      else break
    return rows
  }
  let isData = false
  for (const other of [...rowsOf(-1).reverse(), row, ...rowsOf(1)]) {
    if (indentOf(other) === indentOf(row)) isData = /^\s*"?(?:data|stringData)"?:/.test(other.text)
    else if (isData) {
      const span = valueIn(other, /^\s*(?:"?[\w.-]+"?: +)?/.exec(other.text)?.[0].length ?? 0)
      if (isSecretIn(text, span, 'sure', true)) yield span
    }
  }
}

/** herdr joins the rows that the terminal wrapped, but a program that draws its own screen breaks a secret for good. */
function* wrappedFrom(text: string, row: PrintedRow): Generator<SecretSpan> {
  const above = contentOf(row)
  let isFirst = true
  for (const below of rowsFrom(text, row, 1)) {
    const { text: content, start } = contentOf(below)
    const head = /^[\w+/.~-]+={0,2}(?=$|[\s"',;)])/.exec(content)?.[0] ?? ''
    const isMixed = /[a-z][A-Z]|[a-zA-Z]\d|\d[a-zA-Z]/.test(head)
    const looksRandom = isMixed && randomnessOf(head) > (head === content ? -3 : 2)
    if (!looksRandom && !/^(?=.*\d)[\da-f]{4}[\da-f]*$/.test(head)) return
    if (isFirst) {
      const spanOver = (gap: string) =>
        secretsInLine(above.text + gap + head).find(
          ([, end]) => end === above.text.length + gap.length + head.length,
        )
      const broken = row.text.length >= shortestWrappedRow ? spanOver('') : undefined
      if (broken && broken[0] < above.text.length) yield [above.start + broken[0], above.end]
      else if ((spanOver(' ')?.[0] ?? 0) <= above.text.length) return
    }
    yield [start, start + head.length]
    if (head !== content || below.text.length < shortestWrappedRow) return
    isFirst = false
  }
}

/** A table's rows end in `|` too, but have more than one. */
const pipesEcho = (row: string) =>
  row.endsWith('|') && row.indexOf('|') === row.length - 1 && /\b(?:echo|printf) /.test(row)
const goesOn = ({ text }: PrintedRow) => /\\\r?$/.test(text.slice(-2)) || pipesEcho(text)

/** A command that goes on after a backslash or a pipe is one line. */
function lineAround(text: string, row: PrintedRow, from: number): SecretSpan {
  let [first, last] = [row, row]
  for (const above of rowsFrom(text, row, -1))
    if (above.start >= from && goesOn(above)) first = above
    else break
  for (const below of rowsFrom(text, row, 1))
    if (goesOn(last)) last = below
    else break
  return [first.start, last.end]
}

/** A mask never takes a line's end, so that every line keeps its place. */
function byRow(text: string, start: number, end: number): SecretSpan[] {
  const parts = matchesOf(text.slice(start, end), /[^\n]+/g)
  return parts.map(({ 0: part, index }) => [start + index, start + index + part.length])
}

/** Gives the secrets a line at a time, so that a caller can pause in between. A word's strays are left to its command. */
export function* secretsByLine(text: string, isWord = false): Generator<SecretSpan[]> {
  const hintsAt = hints.map(() => -1)
  let [from, readUpTo, wrappedUpTo, publicUpTo] = [0, 0, 0, 0]
  while (from < text.length) {
    for (const [index, hint] of hints.entries())
      if ((hintsAt[index] ?? 0) < from) hintsAt[index] = hint(text, from)
    const at = Math.min(...hintsAt)
    if (at === text.length) return
    const row = rowAt(text, at)
    let found: SecretSpan[] = []
    if (row.start >= readUpTo) {
      const [start, end] = lineAround(text, row, readUpTo)
      found = secretsInLine(text.slice(start, end)).flatMap((span) =>
        byRow(text, start + span[0], start + span[1]),
      )
      readUpTo = end + 1
    }
    if (
      row.start >= publicUpTo &&
      /-----BEGIN (?:CERTIFICATE|[A-Z ]{0,8}PUBLIC KEY)[A-Z ]{0,8}-----\s*$/.test(
        text.slice(Math.max(0, row.start - 50), row.start),
      )
    )
      publicUpTo = nextIndex(text, /[^\w+/=\s]/g, row.start)
    const wrapped = row.end > wrappedUpTo ? [...wrappedFrom(text, row)] : []
    wrappedUpTo = wrapped.at(-1)?.[1] ?? wrappedUpTo
    const isPlain =
      isWord || row.start < publicUpTo || !/\d[a-zA-Z]|[a-zA-Z!#@]\d|[a-z][A-Z]{2}/.test(row.text)
    yield [
      ...found,
      ...wrapped,
      ...privateKeyAt(text, row),
      ...(isPlain ? [] : straysIn(row.text)).map(([start, end]): SecretSpan => [
        row.start + start,
        row.start + end,
      ]),
      ...valueBelow(text, row),
      ...announcedAt(text, row),
      ...kubernetesDataAt(text, row),
    ]
    from = row.end + 1
  }
}
