// A command's echo: its line as a pane shows it, after a prompt or in a notice.
import { shortHash } from '../../../common/hash.js'
import { cutMark } from '../../../common/output-marks.js'
import { maskText } from '../../../common/secrets.js'
import { printable } from '../../../common/text.js'
import type { ForgettingIntent } from '../../store/forgetting.js'

/** Enough to know one line of a command when a pane shows it, without its text. */
export interface Echo {
  length: number
  hash: string
}

/** Shorter lines, such as `ls` or `done`, end other lines by chance. They count only in a pane that had the command. */
const shortestDistinct = 12
/** An echo ends its line, or the gap before a prompt at the right follows it. */
const ends = /(?<=\S)(?= {2}|$| …$)/g
/** A prompt, an offer, or a shell's notice of a job. */
const beforeEcho = /([$#%>❯›»λ→✗〉\ue0b0] *|^➜ +\S+( git:\(\S+\))? |Not run: |^\[\d+\].*(\s\s|\d ))$/
/** A line this long is no part of a sentence by chance, so it goes also after a prompt of an unknown kind. */
const shortestUnmistakable = 32

export function isEchoAfter(before: string, length: number): boolean {
  if (before.trim() === '') return length >= shortestDistinct
  return beforeEcho.test(before) || (length >= shortestUnmistakable && before.endsWith(' '))
}

/** What these commands have left in a pane's output, line by line. */
export function echoTextsIn(commands: ForgettingIntent['commands'], paneId: string): string[] {
  const texts = commands.flatMap(({ line, paneIds }) =>
    [...line.split('\n'), ...maskText(line).split('\n')]
      .map((text) => printable(text).trim())
      .filter(({ length }) => length >= (paneIds.includes(paneId) ? 1 : shortestDistinct)),
  )
  return [...new Set(texts)]
}

export const echoOf = (text: string): Echo => ({ length: text.length, hash: shortHash(text) })

/** The line keeps its prompt and its place, so that a pane's output still lines up with what herdr shows. */
export function withoutEchoes<Line extends string>(line: Line, echoes: Echo[]): Line {
  if (echoes.length === 0) return line
  for (const { index: end } of line.matchAll(ends))
    for (const { length, hash } of echoes) {
      const start = end - length
      if (
        start >= 0 &&
        shortHash(line.slice(start, end)) === hash &&
        isEchoAfter(line.slice(0, start), length)
      )
        return `${line.slice(0, start)}${cutMark}${withoutEchoes(line.slice(end), echoes)}` as Line
    }
  return line
}

/** For a pane's stored lines, of which few hold an echo. */
export function withoutEchoTexts<Line extends string>(lines: Line[], texts: string[]): Line[] {
  const echoes = texts.map(echoOf)
  return lines.map((line) => (texts.some((text) => line.includes(text)) ? withoutEchoes(line, echoes) : line))
}
