// A command's own output: the lines of its pane from its echo to the next prompt. The hook says which commands ran and
// when, and herdr does not say where on the screen, so the two lists are laid side by side from their ends.
import { basename } from 'node:path'
import { cutMark, gapMark, reopenMark } from '../../../common/output-marks.js'
import { maskText } from '../../../common/secrets.js'
import { printable } from '../../../common/text.js'
import { isEchoAfter } from './echo.js'
import { firstWordOf, rowsSpelling, spellingOf } from './rows.js'

export interface TimedLine {
  text: string
  /** When it was read from herdr, which is never before it was printed. */
  at: number
}

export interface EnteredLine {
  line: string
  cwd?: string
  startedAt: number
}

/** Indexes into the pane's lines. `to` is not included. */
export interface OwnOutput {
  /** Absent if the echo is lost, and with it the start of the output. */
  echo?: number
  from: number
  to: number
  /** Its last line had no line end, so it stands before the prompt in line `to`. */
  unended?: string
}

interface FoundEcho {
  index: number
  rows: number
  prompt: string
}

/** A shell may report its time in whole seconds, and a line may be read between Enter and the report. */
const slackMs = 1000
/** A narrow pane wraps a line soon after its prompt. */
const headLength = 8

/** The last echo of a command above line `before`. An earlier run's was read before this one began. */
function lastEcho(
  { line, startedAt }: EnteredLine,
  lines: TimedLine[],
  before: number,
): FoundEcho | undefined {
  const shown = maskText(line.trim()).replace(/[^\t\n]+/g, printable)
  const [head, whole] = [firstWordOf(shown).slice(0, headLength), spellingOf(shown)]
  for (let index = before - 1; head && index >= 0; index--) {
    const { text = '', at = 0 } = lines[index] ?? {}
    if (at < startedAt - slackMs) break
    for (let start = text.indexOf(head); start > 0; start = text.indexOf(head, start + 1)) {
      const prompt = text.slice(0, start)
      const isPrompt = prompt.trim() !== '' && isEchoAfter(prompt, shown.length)
      const rowAt = (row: number) => (row === 0 ? text.slice(start) : lines[index + row]?.text)
      let rows = isPrompt ? rowsSpelling(whole, rowAt) : 0
      while (rows > 0 && lines[index + rows]?.text === cutMark) rows++
      if (rows > 0) return { index, rows, prompt }
    }
  }
  return undefined
}

/** Knows a pane's prompts from those that its commands were typed at. */
class KnownPrompts {
  readonly #prompts: string[]
  /** A prompt changes with the folder and the time. Its last sign stays. */
  readonly #signs: string[]
  /** Whether the folder stands on a line of its own above the prompt, as starship has it. */
  readonly hasUpperLine: boolean

  constructor(echoes: (FoundEcho & EnteredLine)[], lines: TimedLine[]) {
    this.#prompts = [...new Set(echoes.map(({ prompt }) => prompt.trimEnd()))].sort(
      (a, b) => a.length - b.length,
    )
    this.#signs = [...new Set(this.#prompts.map((prompt) => prompt.slice(-1)))]
    const below = echoes.filter(({ index, prompt, cwd = '~' }) => {
      const namesFolder = (text = '') => text.includes(basename(cwd)) || text.includes('~')
      return !namesFolder(prompt) && namesFolder(lines[index - 1]?.text)
    })
    this.hasUpperLine = below.length > (echoes.length * 2) / 3
  }

  /** Whether nothing was entered at it. */
  isIdle(text: string): boolean {
    const isGivenUp = text.endsWith('^C') && this.begins(text)
    return isGivenUp || this.#prompts.includes(text.replace(/(?<=\S) {12,}.*/, ''))
  }

  /** Whether the line at it is hidden or forgotten. */
  isCut(text: string): boolean {
    return this.#signs.some((sign) => text.endsWith(`${sign} ${cutMark}`))
  }

  begins(text: string): boolean {
    return this.#prompts.some((prompt) => text.startsWith(`${prompt} `) || text === prompt)
  }

  /** Of any folder. */
  ends(text: string): boolean {
    return this.#signs.some((sign) => text.endsWith(sign)) && !/(^|\s)[\d.]+%$|<.*>$/.test(text)
  }

  /** What was printed before a prompt on its line. `(venv) ` is part of the prompt. */
  before(prompt: string): string | undefined {
    const text = prompt.trimEnd()
    const own = this.#prompts.find((each) => text.endsWith(each))
    const printed = own && text.slice(0, -own.length)
    return printed && !printed.endsWith(' ') ? printed : undefined
  }
}

/** Where the output begins of a command whose echo has scrolled away unread, or is older than the lines that are kept. */
function startWithoutEcho(
  { startedAt }: EnteredLine,
  lines: TimedLine[],
  end: number,
  prompts: KnownPrompts,
) {
  for (let index = end - 1; index >= 0; index--) {
    const { text = '', at = 0 } = lines[index] ?? {}
    const isPrompt = prompts.begins(text) && !prompts.isIdle(text)
    if (at < startedAt - slackMs || text === reopenMark || isPrompt || prompts.isCut(text)) return undefined
    if (text === gapMark || index === 0) return index
  }
  return undefined
}

/** One for each command, oldest first as they are given. Nothing for a command of which no line is kept. */
export function ownOutputs(lines: TimedLine[], commands: EnteredLine[]): (OwnOutput | undefined)[] {
  const echoes: (FoundEcho | undefined)[] = []
  let before = lines.length
  for (const [position, command] of [...commands.entries()].reverse())
    before = (echoes[position] = lastEcho(command, lines, before))?.index ?? before
  const found = commands.flatMap((command, position) => {
    const echo = echoes[position]
    return echo ? { ...command, ...echo } : []
  })
  const prompts = new KnownPrompts(found, lines)
  const textAt = (index: number) => lines[index]?.text ?? ''

  return commands.map((command, position) => {
    const [echo, next, nextEcho] = [echoes[position], commands[position + 1], echoes[position + 1]]
    const isNextLost = next && !nextEcho
    if (!echo && isNextLost) return undefined
    const limit =
      nextEcho?.index ?? found.find(({ index }) => echo && index > echo.index)?.index ?? lines.length
    const from = echo ? echo.index + echo.rows : startWithoutEcho(command, lines, limit, prompts)
    if (from === undefined) return undefined

    // A command with no echo begins at the gap that it has made, or else with what was read after its start.
    const isLate = ({ at }: TimedLine) => isNextLost && at > next.startedAt
    const nextsGap =
      isNextLost && lines.slice(from, limit).find((line) => line.text === gapMark && isLate(line))
    const isAnothers = (line: TimedLine) =>
      line.text === reopenMark ||
      prompts.isCut(line.text) ||
      (isNextLost && (prompts.begins(line.text) || (nextsGap ? line === nextsGap : isLate(line))))
    let to = from
    for (let line; to < limit && (line = lines[to]) && !isAnothers(line);) to++
    const hasLastPrompt = to === lines.length && to > from && prompts.ends(textAt(to - 1))
    if (hasLastPrompt) to--
    const isAtPrompt = hasLastPrompt || to === nextEcho?.index
    const staysInFolder = next ? next.cwd === command.cwd : !/\b(cd|pushd|popd|z)\b/.test(command.line)
    const unended =
      isAtPrompt && staysInFolder
        ? prompts.before(hasLastPrompt ? textAt(to) : (nextEcho?.prompt ?? ''))
        : undefined
    const endsInUpperLine =
      isAtPrompt ||
      prompts.isCut(textAt(to)) ||
      prompts.begins(textAt(to)) ||
      (isNextLost && textAt(to - 1) === textAt((echo?.index ?? 0) - 1))
    for (let isBelowUpperLine = endsInUpperLine; !unended && to > from; to--) {
      const isIdle = prompts.isIdle(textAt(to - 1))
      if (!isIdle && textAt(to - 1) !== '' && !(isBelowUpperLine && prompts.hasUpperLine)) break
      isBelowUpperLine = isIdle
    }
    return { echo: echo?.index, from, to, unended }
  })
}
