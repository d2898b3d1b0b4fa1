// Styled text, wrapped into rows. Codes are added only by `painted`, so nobody's text can bring its own.
import { bold, dim, inverse, italic, underlined } from '../../../common/picker/style.js'
import { printable } from '../../../common/text.js'
import { glyphsOf, widthOf } from '../../../common/width.js'

const styles = { bold, dim, italic, underlined, inverse }

export type Style = keyof typeof styles

export interface StyledText {
  text: string
  styles: Style[]
}

export type Row = StyledText[]

/** Reading glyphs takes time by the square of a text's length, so a long word is read in pieces. */
const pieces = / +|[^ ]{1,200}/gu

export const span = (text: string, ...styles: Style[]): StyledText => ({ text, styles })
export const textOf = (row: Row) => row.map(({ text }) => text).join('')
export const widthOfRow = (row: Row) => row.reduce((sum, { text }) => sum + widthOf(text), 0)
export const spaces = (count: number) => span(' '.repeat(Math.max(0, count)))

/** The lines of a text, with tabs as spaces and other controls spelt out. */
export function printableLines(text: string): string[] {
  const untabbed = (line: string) =>
    line.replace(/([^\t]*)\t|[^\t]+$/g, (all, before?: string) =>
      before === undefined ? all : before + ' '.repeat(4 - (before.length % 4)),
    )
  return text.split(/\r?\n/).map((line) => printable(untabbed(line)))
}

/** Prose breaks at spaces. Code and output keep every space, and break at the edge. */
export function wrapped(line: Row, width: number, breaks: 'at spaces' | 'at the edge'): Row[] {
  const rows: Row[] = [[]]
  let used = 0
  const add = (text: string, styles: Style[], cells: number) => {
    const last = rows.at(-1)?.at(-1)
    if (last?.styles === styles) last.text += text
    else rows.at(-1)?.push({ text, styles })
    used += cells
  }
  const breakRow = () => {
    if (used > 0) rows.push([])
    used = 0
  }
  const parts = line.flatMap(({ text, styles }) =>
    (text.match(pieces) ?? []).map((text) => ({ text, styles, cells: widthOf(text) })),
  )
  const isSpace = (index: number) => parts[index]?.text.startsWith(' ') ?? true
  for (const [index, { text, styles, cells }] of parts.entries()) {
    if (breaks === 'at spaces' && isSpace(index) && index > 0) {
      // A word may change its style, as `code`, does.
      let word = 0
      for (let next = index + 1; !isSpace(next) && word <= width; next++) word += parts[next]?.cells ?? 0
      if (used + cells + (word <= width ? word : 1) > width) {
        if (word > 0) breakRow()
        continue
      }
    }
    if (used + cells <= width) add(text, styles, cells)
    else
      for (const glyph of glyphsOf(text)) {
        if (used + glyph.cells > width) breakRow()
        add(glyph.text, styles, glyph.cells)
      }
  }
  return rows
}

export const plainRows = (text: string, width: number, breaks: 'at spaces' | 'at the edge') =>
  printableLines(text).flatMap((line) => wrapped([span(line)], width, breaks))

/** Puts `first` before the first row, and `rest` before the others. */
export const behind = (rows: Row[], first: StyledText, rest = spaces(widthOf(first.text))): Row[] =>
  rows.map((row, index) => [index === 0 ? first : rest, ...row])

/** Gives more styles to what a global pattern matches, also across spans. */
export function marked(row: Row, pattern: RegExp, ...more: Style[]): Row {
  const cuts = [...textOf(row).matchAll(pattern)].flatMap(({ 0: text, index }) => [
    index,
    index + text.length,
  ])
  let start = 0
  return row.flatMap(({ text, styles }) => {
    const from = start
    start += text.length
    const edges = [from, ...cuts.filter((cut) => cut > from && cut < start), start]
    return edges.slice(0, -1).map((edge, index) => ({
      text: text.slice(edge - from, (edges[index + 1] ?? start) - from),
      styles: cuts.filter((cut) => cut <= edge).length % 2 === 1 ? [...styles, ...more] : styles,
    }))
  })
}

export const painted = (row: Row) =>
  row.map((each) => each.styles.reduce((text, style) => styles[style](text), each.text)).join('')
