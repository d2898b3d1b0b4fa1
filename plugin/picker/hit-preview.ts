import { piecesOf } from '../../common/picker/hits.js'
import { dim, fitted, underlined } from '../../common/picker/style.js'
import { printable } from '../../common/text.js'
import { wrap, wrapWords } from '../../common/width.js'
import type { Schemas } from '../client/client.js'

/** All that a preview has, of which a part is in sight. */
export interface PreviewRows {
  rows: string[]
  /** The row to show in the middle. Without one, the end is shown. */
  middle?: number
  /** They take the place of the first rows while the start is out of sight. */
  pinned?: string[]
}

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** The lines around a hit. Its own line is in the middle, and the only one that is not dim. */
export function hitPreview(hit: Schemas['SearchHit'], room: number): PreviewRows {
  const { snippet, matches, context = [snippet], contextIndex = 0 } = hit
  const matched = piecesOf(snippet, matches).filter((piece, index) => index % 2 === 1 && piece)
  const pattern = new RegExp(`(${matched.map(escaped).join('|') || '$^'})`)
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
  return { rows, middle }
}
