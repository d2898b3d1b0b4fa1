// A pane shows each line that is typed in it. That echo may hold no more than retrace stores of the line:
//
//   $ API_TOKEN=<secret> make     A line is masked, and loses an agent's prompt, as its command does.
//   $ …                           A hidden line leaves nothing up to the next prompt, since it may have any number of rows.
//   $                             A line that has not been entered is not there yet.
import { cutMark } from '../../../common/output-marks.js'
import { maskSecrets, maskText, startOf, type Masked } from '../../../common/secrets.js'
import type { Context } from '../../http/context.js'
import { openEndOf } from '../../model/shell-line.js'
import type { OutputChange } from '../../search/output.js'
import type { Start } from '../../shells/starts.js'
import { lineWithoutPrompts } from '../../shells/without-prompts.js'
import { rowsFor, rowsOfReported, rowsOfUnreported, storedRowsOf } from './echo-rows.js'
import type { ShownLines } from './lines.js'
import { Prompts } from './prompts.js'
import type { Read } from './scrollback.js'

/** What the hook had reported of a pane while it was read. */
export interface Reports {
  /** The latest lines, oldest first. */
  starts: Start[]
  /** `unknown`: lines may be typed that no hook reports. */
  shell: 'waiting' | 'running' | 'unknown'
}

type UntimedChange = Omit<OutputChange, 'at'>
/** What has become of a line. After all but `kept`, the lines up to the next prompt are `removed`. */
type Fate = 'kept' | 'hidden' | 'removed'

/** More than a screen has. */
const mostFates = 1000
const ownLaunchLine = /\/launch\.(sh|fish)\b/

const isHidden = (start?: Start) => start?.proof === 'hidden'
const hiddenIn = (fates: Fate[]) => fates.filter((fate) => fate === 'hidden').length

/** The new lines of a read are mostly its last ones. Any other stays masked. */
function unmaskedIn(read: ShownLines, lines: Masked[]): string[] {
  const first = read.lines.length - lines.length
  return lines.map(
    (line, index) => (read.lines[first + index] === line && read.unmasked[first + index]) || line,
  )
}

/** Judges the echoes in one terminal's output. */
export class TypedLines {
  readonly #prompts = new Prompts()
  /** The reported lines that an earlier read has covered. */
  readonly #covered = new WeakSet<Start>()
  /** Those of them whose echo was seen. */
  readonly #echoed = new WeakSet<Start>()
  /** The line that was running at the last read, or whose echo that read lacked. */
  #unfinished?: Start
  /** How many hidden echoes are yet to be read. The hook reports an end before the next prompt is drawn. */
  #awaitedEchoes = 0
  /** Of the last lines of the output. */
  #fates: Fate[] = []

  constructor(private readonly context: Pick<Context, 'agents' | 'ignoring'>) {}

  /** The lines without what is still being typed. `mayWait`: a shell that does not report may be at its prompt. */
  withoutInput(
    { lines, screenRows, isAtPrompt }: Read,
    { starts, shell, unmasked }: Reports & ShownLines,
    mayWait: boolean,
  ): Masked[] {
    if (shell === 'running' || (shell === 'unknown' && !mayWait)) return lines
    if (isAtPrompt || shell === 'waiting') this.#prompts.learnFrom(lines.at(-1))
    const top = lines.length - screenRows
    const index = lines.findLastIndex((line, index) => index >= top && this.#prompts.in(line))
    const { prompt = '', text = '' } = this.#prompts.in(unmasked[index]) ?? {}
    const isInput =
      shell === 'waiting'
        ? !starts.some((start) => {
            const rows = rowsOfReported(start, text, unmasked, index)
            return rows > 0 && index + rows < lines.length
          })
        : index + rowsOfUnreported(text, unmasked, index).length === lines.length
    if (prompt && isInput) return [...lines.slice(0, index), startOf(maskText(prompt), prompt.length)]
    // The prompt is of an unknown kind, or is yet to be drawn.
    return shell === 'waiting' ? lines.slice(0, -1) : lines
  }

  /** Where the lines begin that were entered since the last read and after a hidden one. 0 if there are none. */
  indexAfterHidden(lines: string[], { starts }: Reports): number {
    const first = starts.findIndex((start) => !this.#covered.has(start))
    const lastHidden = starts.findLastIndex(({ proof }) => proof !== 'proven')
    const later = first < 0 || lastHidden < Math.max(0, first - 1) ? [] : starts.slice(lastHidden + 1)
    let found = 0
    for (let index = lines.length - 1; index > 0; index--) {
      const { text } = this.#prompts.in(lines[index]) ?? {}
      if (!text) continue
      const start = later.pop()
      if (!start || !rowsOfReported(start, text, lines, index)) break
      found = index
    }
    return found
  }

  /** What is typed at a prompt in `lines[index]`, and how many rows it has if the hook has reported it. */
  echoAt(lines: string[], index: number, { starts }: Reports) {
    const { text } = this.#prompts.in(lines[index]) ?? {}
    if (text === undefined) return undefined
    return {
      text,
      reportedRows: Math.max(0, ...starts.map((start) => rowsOfReported(start, text, lines, index))),
    }
  }

  /** Notes that the output up to these lines is not kept. */
  skip(starts: Start[]): void {
    for (const start of starts) this.#covered.add(start)
    this.#fates = []
  }

  /** The change as it may be stored. */
  judge(
    { dropped, lines }: UntimedChange,
    read: Reports & ShownLines,
  ): UntimedChange & { hasHidden: boolean } {
    const { starts, shell } = read
    const unmasked = unmaskedIn(read, lines)
    const undone = this.#fates.splice(Math.max(0, this.#fates.length - dropped))
    const fresh = starts.filter((start) => !this.#covered.has(start))
    this.#noteEchoes(fresh, unmasked)
    const latest = starts.at(-1)
    // The hook does not give a hidden line's text, so then every echo that it has not given counts as hidden.
    const mayBeHidden = (start?: Start) =>
      start && (isHidden(start) || (start.proof !== 'proven' && !this.#echoed.has(start)))
    // With no hook, a line that is read again is hidden again by its own text.
    const readAgain = latest ? hiddenIn(undone) : 0
    const awaited = this.#awaitedEchoes + fresh.filter(mayBeHidden).length + readAgain
    const isStrict = awaited > 0 || [this.#unfinished, latest].some(mayBeHidden)
    const mayHide = isStrict || shell === 'unknown'
    const wasHiding = (this.#fates.at(-1) ?? 'kept') !== 'kept' || isHidden(this.#unfinished)

    const judged = this.#judgeLines({ lines, unmasked }, starts, {
      isStrict,
      mayHide,
      isHiding: mayHide && wasHiding,
    })
    // The echo has been cleared or has scrolled away, or its prompt is of an unknown kind.
    if (fresh.some(isHidden) && !judged.some(({ fate }) => fate === 'hidden')) {
      const end = this.indexAfterHidden(unmasked, read) || lines.length
      for (const each of judged.slice(0, end))
        each.fate = this.#prompts.in(each.line)?.text === '' ? 'kept' : 'removed'
    }

    for (const start of fresh) this.#covered.add(start)
    const fates = judged.map(({ fate }) => fate)
    this.#awaitedEchoes = [latest, ...fresh].some(mayBeHidden) ? Math.max(0, awaited - hiddenIn(fates)) : 0
    this.#unfinished = shell === 'waiting' && this.#awaitedEchoes === 0 ? undefined : latest
    this.#fates = [...this.#fates, ...fates].slice(-mostFates)
    return {
      dropped: dropped - undone.filter((fate) => fate === 'removed').length,
      lines: judged.flatMap(({ line, fate }) => (fate === 'removed' ? [] : line)),
      hasHidden: fates.some((fate) => fate !== 'kept'),
    }
  }

  /** Each echo stands for one line, which tells a repeat from a hidden line that bash reports as one. */
  #noteEchoes(fresh: Start[], lines: string[]): void {
    if (fresh.every(({ proof }) => proof === 'proven')) return
    for (const [index, line] of lines.entries()) {
      const { text = '' } = this.#prompts.in(line) ?? {}
      const start = fresh.find((each) => !this.#echoed.has(each) && rowsOfReported(each, text, lines, index))
      if (start) this.#echoed.add(start)
    }
  }

  #judgeLines(
    { lines, unmasked }: ShownLines,
    starts: Start[],
    { isStrict, mayHide, isHiding }: { isStrict: boolean; mayHide: boolean; isHiding: boolean },
  ): { line: Masked; fate: Fate }[] {
    const judged: { line: Masked; fate: Fate }[] = []
    const altered = starts.filter(({ typed, launch }) => typed && launch?.line !== typed.line).reverse()
    for (let line; (line = lines[judged.length]) !== undefined;) {
      const index = judged.length
      const { prompt, text = '' } = this.#prompts.in(unmasked[index]) ?? {}
      if (prompt) isHiding = false
      if (isHiding) {
        judged.push({ line, fate: 'removed' })
        continue
      }
      const isSpaced = text.startsWith(' ') && !ownLaunchLine.test(text)
      let rows: Masked[] | undefined =
        isSpaced && mayHide ? undefined : storedRowsOf(altered, unmasked, index, prompt)
      if (!rows && (!prompt || !text)) rows = [line]
      if (
        !rows &&
        !(isSpaced && mayHide) &&
        starts.some((start) => rowsOfReported(start, text, unmasked, index))
      )
        rows = [line]
      if (!rows && !isSpaced && !isStrict) rows = this.#rowsByText({ lines, unmasked }, index)
      isHiding = !rows && mayHide
      for (const row of rows ?? [maskText(`${prompt}${cutMark}`)])
        judged.push({ line: row, fate: isHiding ? 'hidden' : 'kept' })
    }
    return judged
  }

  /** Nothing if the line is hidden. */
  #rowsByText({ lines, unmasked }: ShownLines, index: number): Masked[] | undefined {
    const { agents, ignoring } = this.context
    const echo = this.#unreportedEcho(unmasked, index)
    if (ignoring.hidesLine(echo.line, undefined)) return undefined
    // Rows that never end a line may be output, which must keep its masks.
    const { prompt, line, count } = openEndOf(echo.line) ? this.#unreportedEcho(lines, index) : echo
    const stored = maskSecrets(lineWithoutPrompts(line, undefined, agents))
    return stored === line ? lines.slice(index, index + 1) : rowsFor(prompt, stored, count)
  }

  #unreportedEcho(lines: string[], index: number) {
    const { prompt = '', text = '' } = this.#prompts.in(lines[index]) ?? {}
    const rows = rowsOfUnreported(text, lines, index)
    // A quote that never closes, as after Ctrl+C, ends at the next prompt.
    const next = rows.findIndex((_, row) => row > 0 && this.#prompts.in(lines[index + row]))
    const own = next < 0 ? rows : rows.slice(0, next)
    return { prompt, line: own.join('\n'), count: own.length }
  }
}
