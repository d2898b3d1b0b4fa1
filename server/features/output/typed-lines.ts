// A pane shows each line that is typed in it. That echo may hold no more than retrace stores of the line:
//
//   $ API_TOKEN=<secret> make     A line is masked, and loses an agent's prompt, as its command does.
//   $ …                           A hidden line leaves nothing up to the next prompt, since it may have any number of rows.
//   $                             A line that has not been entered is not there yet.
import { cutMark } from '../../../common/output-marks.js'
import { mask, maskSecrets, maskText, startOf, type Masked } from '../../../common/secrets.js'
import type { Context } from '../../http/context.js'
import { isUnfinished } from '../../model/shell-line.js'
import type { OutputChange } from '../../search/output.js'
import { certainContinuation, firstWordOf, rowsSpelling, squeezed } from '../../search/text/rows.js'
import type { Start } from '../../shells/starts.js'
import { lineWithoutPrompts } from '../../shells/without-prompts.js'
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

const mostRowsOfLine = 200
/** More than a screen has. */
const mostFates = 1000
const ownLaunchLine = /\/launch\.(sh|fish)\b/

const isHidden = (start?: Start) => start?.proof === 'hidden'
const hiddenIn = (fates: Fate[]) => fates.filter((fate) => fate === 'hidden').length

/** How a line looks in masked output: its first row, and all of it without spaces. */
const looks = new WeakMap<object, { head: string; whole: string }>()
function lookOf(typed: { line: string }) {
  if (!looks.has(typed)) {
    const masked = maskText(typed.line.trim())
    looks.set(typed, { head: masked.split('\n', 1).join().slice(0, 40).trimEnd(), whole: squeezed(masked) })
  }
  return looks.get(typed) ?? { head: '', whole: '' }
}

/** How many rows show this reported line, if it begins as `text` in `lines[index]`. */
const rowsOfReported = ({ typed }: Start, text: string, lines: string[], index: number) =>
  typed && text ? rowsSpelling(lookOf(typed).whole, (row) => (row === 0 ? text : lines[index + row])) : 0

/** The rows of a line that no hook has reported, as far as they can be told from output. */
function rowsOfUnreported(text: string, lines: string[], index: number): string[] {
  const rows = [text]
  for (const row of lines.slice(index + 1, index + mostRowsOfLine)) {
    if (!isUnfinished(rows.join('\n'))) break
    rows.push(row.replace(certainContinuation, ''))
  }
  return rows
}

/** In the place of an echo's rows, and as many. */
function rowsFor(prompt: string, stored: string, count: number): Masked[] {
  const text = `${prompt}${stored.replace(/\s*\n\s*/g, ' ')}${stored.includes(mask) ? '' : ` ${cutMark}`}`
  return [text, ...Array<string>(count - 1).fill(cutMark)].map(maskText)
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
    { starts, shell }: Reports,
    mayWait: boolean,
  ): Masked[] {
    if (shell === 'running' || (shell === 'unknown' && !mayWait)) return lines
    if (isAtPrompt || shell === 'waiting') this.#prompts.learnFrom(lines.at(-1))
    const top = lines.length - screenRows
    const index = lines.findLastIndex((line, index) => index >= top && this.#prompts.in(line))
    const { prompt = '', text = '' } = this.#prompts.in(lines[index]) ?? {}
    const isInput =
      shell === 'waiting'
        ? !starts.some((start) => {
            const rows = rowsOfReported(start, text, lines, index)
            return rows > 0 && index + rows < lines.length
          })
        : index + rowsOfUnreported(text, lines, index).length === lines.length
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
  judge({ dropped, lines }: UntimedChange, reports: Reports): UntimedChange & { hasHidden: boolean } {
    const { starts, shell } = reports
    const undone = this.#fates.splice(Math.max(0, this.#fates.length - dropped))
    const fresh = starts.filter((start) => !this.#covered.has(start))
    this.#noteEchoes(fresh, lines)
    const latest = starts.at(-1)
    // The hook does not give a hidden line's text, so then every echo that it has not given counts as hidden.
    const mayBeHidden = (start?: Start) =>
      start && (isHidden(start) || (start.proof !== 'proven' && !this.#echoed.has(start)))
    const awaited = this.#awaitedEchoes + fresh.filter(mayBeHidden).length + hiddenIn(undone)
    const isStrict = awaited > 0 || [this.#unfinished, latest].some(mayBeHidden)
    const mayHide = isStrict || shell === 'unknown'
    const wasHiding = (this.#fates.at(-1) ?? 'kept') !== 'kept' || isHidden(this.#unfinished)

    const judged = this.#judgeLines(lines, starts, { isStrict, mayHide, isHiding: mayHide && wasHiding })
    // The echo has been cleared or has scrolled away, or its prompt is of an unknown kind.
    if (fresh.some(isHidden) && !judged.some(({ fate }) => fate === 'hidden')) {
      const end = this.indexAfterHidden(lines, reports) || lines.length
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
    lines: Masked[],
    starts: Start[],
    { isStrict, mayHide, isHiding }: { isStrict: boolean; mayHide: boolean; isHiding: boolean },
  ): { line: Masked; fate: Fate }[] {
    const judged: { line: Masked; fate: Fate }[] = []
    const altered = starts.filter(({ typed, launch }) => typed && launch?.line !== typed.line).reverse()
    for (let line; (line = lines[judged.length]) !== undefined;) {
      const index = judged.length
      const { prompt, text = '' } = this.#prompts.in(line) ?? {}
      if (prompt) isHiding = false
      if (isHiding) {
        judged.push({ line, fate: 'removed' })
        continue
      }
      const isSpaced = text.startsWith(' ') && !ownLaunchLine.test(text)
      let rows: Masked[] | undefined =
        isSpaced && mayHide ? undefined : storedRowsOf(altered, lines, index, prompt)
      if (!rows && (!prompt || !text)) rows = [line]
      if (
        !rows &&
        !(isSpaced && mayHide) &&
        starts.some((start) => rowsOfReported(start, text, lines, index))
      )
        rows = [line]
      if (!rows && !isSpaced && !isStrict) rows = this.#rowsByText(prompt ?? '', text, lines, index)
      isHiding = !rows && mayHide
      for (const row of rows ?? [maskText(`${prompt}${cutMark}`)])
        judged.push({ line: row, fate: isHiding ? 'hidden' : 'kept' })
    }
    return judged
  }

  /** Nothing if the line is hidden. */
  #rowsByText(prompt: string, text: string, lines: Masked[], index: number): Masked[] | undefined {
    const { agents, ignoring } = this.context
    const rows = rowsOfUnreported(text, lines, index)
    // A quote that never closes, as after Ctrl+C, ends at the next prompt.
    const next = rows.findIndex((_, row) => row > 0 && this.#prompts.in(lines[index + row]))
    const own = next < 0 ? rows : rows.slice(0, next)
    const typed = own.join('\n')
    if (ignoring.hidesLine(typed, undefined)) return undefined
    const stored = maskSecrets(lineWithoutPrompts(typed, undefined, agents))
    return stored === typed ? lines.slice(index, index + 1) : rowsFor(prompt, stored, own.length)
  }
}

/** The echo of one of these lines that begins in `lines[index]`, as stored. It needs no prompt: a line may be typed ahead. */
function storedRowsOf(
  altered: Start[],
  lines: Masked[],
  index: number,
  prompt?: string,
): Masked[] | undefined {
  const line = lines[index] ?? ''
  for (const start of altered) {
    const head = start.typed ? lookOf(start.typed).head : ''
    for (const at of [line.indexOf(head), line.indexOf(firstWordOf(head), prompt?.length)]) {
      const count = at < 0 ? 0 : rowsOfReported(start, line.slice(at), lines, index)
      if (count > 0) return rowsFor(line.slice(0, at), start.launch?.line ?? '', count)
    }
  }
  return undefined
}
