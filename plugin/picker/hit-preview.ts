import { piecesOf } from '../../common/picker/hits.js'
import type { Size } from '../../common/picker/screen.js'
import { dim, fitted, underlined } from '../../common/picker/style.js'
import { printable } from '../../common/text.js'
import { wrap, wrapWords } from '../../common/width.js'
import type { Schemas } from '../client/client.js'

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** The lines around a hit. Its own line is in the middle, and the only one that is not dim. */
export function hitPreview(hit: Schemas['SearchHit'], { width, height }: Size): string[] {
  const { snippet, matches, context = [snippet], contextIndex = 0 } = hit
  const matched = piecesOf(snippet, matches).filter((piece, index) => index % 2 === 1 && piece)
  const pattern = new RegExp(`(${matched.map(escaped).join('|') || '$^'})`)
  const room = Math.max(1, width - 2)
  const wrapped = (line: string) =>
    line ? (hit.kind === 'conversation' ? wrapWords : wrap)(printable(line), room) : ['']
  // Output keeps its columns, and prose is wrapped.
  const quiet = (lines: string[]) =>
    lines.flatMap((line) => (hit.kind === 'conversation' ? wrapped(line) : fitted(line, room))).map(dim)

  const before = quiet(context.slice(0, contextIndex))
  const own = wrapped(context[contextIndex] ?? snippet)
  const marked = own.map((row) =>
    row
      .split(pattern)
      .map((piece, index) => (index % 2 === 1 ? underlined(piece) : piece))
      .join(''),
  )
  const rows = [...before, ...marked, ...quiet(context.slice(contextIndex + 1))]
  const middle =
    before.length +
    Math.max(
      0,
      own.findIndex((row) => pattern.test(row)),
    )
  const top = Math.max(0, Math.min(middle - Math.floor((height - 1) / 2), rows.length - height))
  return rows.slice(top, top + height).map((row) => `  ${row}`)
}
