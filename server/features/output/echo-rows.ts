// Which rows of a pane are the echo of one typed line.
import { cutMark } from '../../../common/output-marks.js'
import { mask, maskText, type Masked } from '../../../common/secrets.js'
import { openEndOf } from '../../model/shell-line.js'
import { asOneRow, firstWordOf, rowsSpelling, spellingOf } from '../../search/text/rows.js'
import type { Start } from '../../shells/starts.js'

const mostRowsOfLine = 200
/** A row that no report vouches for may have been pasted, with no prompt. So these are prompts that begin no command. */
const continuations = [
  /^(\w+ )*\w*>( |$)/,
  /^([^\p{ASCII}\p{L}]) [\p{L} ]*\1( |$)/u,
  /^[^\p{L}\p{N}\s'"`\\#|&;(){}]{1,3}( |$)/u,
]
/** As `more: ` or `(more) `. In a quote or a here-document, that may as well be text. */
const wordyContinuation = /^(\p{L}+[.:…?]{1,3}|[([]\p{L}+[)\]])( |$)/u

/** How a line is spelt as it was typed, and in masked output. */
const spellings = new WeakMap<object, string[]>()
function spellingsOf(typed: { line: string }): string[] {
  const found = spellings.get(typed) ?? [...new Set([typed.line, maskText(typed.line)])].map(spellingOf)
  spellings.set(typed, found)
  return found
}

/** How many rows show this reported line, if it begins as `text` in `lines[index]`. */
export function rowsOfReported({ typed }: Start, text: string, lines: string[], index: number): number {
  const rowAt = (row: number) => (row === 0 ? text : lines[index + row])
  return typed && text ? Math.max(...spellingsOf(typed).map((whole) => rowsSpelling(whole, rowAt))) : 0
}

/** The rows of a line that no hook has reported, as far as they can be told from output. */
export function rowsOfUnreported(text: string, lines: string[], index: number): string[] {
  const rows = [text]
  for (const row of lines.slice(index + 1, index + mostRowsOfLine)) {
    const openEnd = openEndOf(rows.join('\n'))
    if (!openEnd) break
    const prompts = openEnd === 'command' ? [...continuations, wordyContinuation] : continuations
    rows.push(row.replace(prompts.find((prompt) => prompt.test(row)) ?? '', ''))
  }
  return rows
}

/** In the place of an echo's rows, and as many. */
export function rowsFor(prompt: string, stored: string, count: number): Masked[] {
  const text = `${prompt}${asOneRow(stored)}${stored.includes(mask) ? '' : ` ${cutMark}`}`
  return [text, ...Array<string>(count - 1).fill(cutMark)].map(maskText)
}

/** The echo of one of these lines that begins in `lines[index]`, as stored. It needs no prompt: a line may be typed ahead. */
export function storedRowsOf(
  altered: Start[],
  lines: string[],
  index: number,
  prompt = '',
): Masked[] | undefined {
  const line = lines[index] ?? ''
  for (const start of altered) {
    const head = start.typed?.line.trimStart().slice(0, 40).split('\n', 1).join().trimEnd() ?? ''
    for (const at of [line.indexOf(head), line.indexOf(firstWordOf(head), prompt.length)]) {
      const count = at < 0 ? 0 : rowsOfReported(start, line.slice(at), lines, index)
      if (count > 0) return rowsFor(line.slice(0, at), start.launch?.line ?? '', count)
    }
  }
  return undefined
}
