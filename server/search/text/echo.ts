// A command's echo: its line as a pane shows it, after a prompt or in a notice.
import { shortHash } from '../../../common/hash.js'
import { cutMark } from '../../../common/output-marks.js'
import { maskText } from '../../../common/secrets.js'
import { printable } from '../../../common/text.js'
import type { ForgettingIntent } from '../../store/forgetting.js'
import { lettersOf, withoutJoinedEchoes } from './joined-echo.js'
import { asOneRow, squeezed } from './rows.js'

type Commands = ForgettingIntent['commands']

/** Enough to know one line of a command when a pane shows it, without its text. Both are of the line without spaces. */
export interface Echo {
  length: number
  hash: string
  /** It is of the whole command's letters and digits instead. */
  isJoined?: boolean
}

/** Shorter lines, such as `ls` or `done`, end other lines by chance. They count only in a pane that had the command. */
const shortestDistinct = 12
/** An echo ends its line, or is followed by the gap before a prompt at the right, or by the rest of a job's notice. */
const ends = /(?<=\S)(?= {2}|$| …$| &$|( &)?' (has|terminated) |( &)?[')] to (fore|back)ground$)/g
/** A prompt or an offer. A mask ends in `>` too. */
const beforeEcho = /((?<!<secret)[$#%>❯›»λ→✗〉\ue0b0] *|^➜ +\S+( git:\(\S+\))? |Not run: )$/
/** How bash, zsh and fish begin their notices of a job. */
const beforeJob =
  /(^(\^[CZ])?(\[\d+\](.*(\s\s|\d )|[+-]? )|(zsh:|Killed|Terminated|Hangup|Aborted|Segmentation fault).*\s\s)|[Jj]ob \d+,? ['(])$/
/** bash's `fg` prints the job's line alone. */
const endsInFg = /[$#%>❯›»λ] *(fg|fg %?\S+|%\S*)$/
/** A line this long is no part of a sentence by chance, so it goes also after a prompt of an unknown kind. */
const shortestUnmistakable = 32

export function isEchoAfter(before: string, length: number): boolean {
  if (before.trim() === '') return length >= shortestDistinct
  return (
    beforeEcho.test(before) ||
    beforeJob.test(before) ||
    (length >= shortestUnmistakable && before.endsWith(' '))
  )
}

/** What these commands have left in a pane's output, line by line. */
export function echoTextsIn(commands: Commands, paneId: string): string[] {
  const texts = commands.flatMap(({ line, paneIds }) =>
    [line, asOneRow(line)]
      .flatMap((text) => [...text.split('\n'), ...maskText(text).split('\n')])
      .map((text) => printable(text).trim())
      // A job's notice leaves out the `&`.
      .flatMap((text) => [text, text.replace(/(?<!&)\s*&$/, '')])
      .filter(({ length }) => length >= (paneIds.includes(paneId) ? 1 : shortestDistinct)),
  )
  return [...new Set(texts)]
}

export const echoOf = (text: string): Echo => ({
  length: squeezed(text).length,
  hash: shortHash(squeezed(text)),
})

const joinedEchoesIn = (commands: Commands, paneId: string): Echo[] =>
  commands
    .filter(({ paneIds }) => paneIds.includes(paneId))
    .flatMap(({ line }) => lettersOf(line) || [])
    .map((letters) => ({ ...echoOf(letters), isJoined: true }))

export const echoesOf = (commands: Commands, paneId: string) => [
  ...echoTextsIn(commands, paneId).map(echoOf),
  ...joinedEchoesIn(commands, paneId),
]

/** Where the text begins that has so many characters besides spaces, and ends at this row and column. */
function startBefore(lines: string[], row: number, column: number, length: number) {
  for (let left = length; left > 0;)
    if (column === 0) column = lines[--row]?.length ?? 0
    else if (/\S/.test(lines[row]?.[--column] ?? '')) left--
  return { row, column }
}

/** Each line keeps its prompt and its place, so that a pane's output still lines up with what herdr shows. */
export function withoutEchoes<Line extends string>(lines: Line[], echoes: Echo[]): Line[] {
  const joined = echoes.filter(({ isJoined }) => isJoined)
  // The longest first, since a line's last row would spoil the match of all of it.
  const single = echoes.filter(({ isJoined }) => !isJoined).sort((a, b) => b.length - a.length)
  return withoutLineEchoes(withoutJoinedEchoes(lines, joined), single)
}

function withoutLineEchoes<Line extends string>(lines: Line[], echoes: Echo[]): Line[] {
  if (echoes.length === 0) return lines
  const all = squeezed(lines.join(''))
  const kept: string[] = [...lines]
  // From the end, so that an erasure moves nothing that is yet to be looked at.
  for (let row = lines.length - 1, rowStart = all.length; row >= 0; row--) {
    const line = lines[row] ?? ''
    rowStart -= squeezed(line).length
    for (const { index: end } of [...line.matchAll(ends)].reverse()) {
      const to = rowStart + squeezed(line.slice(0, end)).length
      for (const { length, hash } of echoes) {
        if (length > to || !kept[row]?.startsWith(line.slice(0, end))) continue
        if (shortHash(all.slice(to - length, to)) !== hash) continue
        const start = startBefore(lines, row, end, length)
        const rows = [...lines.slice(start.row, row), line.slice(0, end)]
        const before = rows[0]?.slice(0, start.column) ?? ''
        // A background job's output can push what is typed off the prompt's row.
        const standsAlone =
          before === '' && (/\S \S/.test(rows.join('')) || endsInFg.test(lines[start.row - 1] ?? ''))
        if (!standsAlone && !isEchoAfter(before, rows.join('').length - before.length)) continue
        const after = kept[row]?.slice(end) ?? ''
        kept.fill(cutMark, start.row, row + 1)
        kept[start.row] = `${before}${cutMark}`
        kept[row] += after
      }
    }
  }
  return kept as Line[]
}

/** For a pane's stored lines, of which few hold an echo. */
export function withoutEchoesOf<Line extends string>(
  lines: Line[],
  commands: Commands,
  paneId: string,
): Line[] {
  const all = squeezed(lines.join(''))
  const isHeld = (text: string) => all.includes(squeezed(text))
  const isAllHeld = (line: string) => line.split(/\\?\n/).map(printable).every(isHeld)
  // In another pane, some rows of a line are more likely another command's.
  const shown = commands.filter(
    ({ line, paneIds }) => paneIds.includes(paneId) || [line, maskText(line)].some(isAllHeld),
  )
  const held = echoTextsIn(shown, paneId).filter(isHeld)
  return withoutEchoes(lines, [...held.map(echoOf), ...joinedEchoesIn(commands, paneId)])
}
