// The echo of a command that was typed over several rows. bash reports it as one line, with other punctuation than
// the rows had, so the two are compared by their letters and digits.
import { shortHash } from '../../../common/hash.js'
import { cutMark } from '../../../common/output-marks.js'
import { possibleContinuations } from './rows.js'

/** Pasted rows have no prompt before them. */
const continuationPrompts = [...possibleContinuations, /^/]
const opensBlock = /[{(\\]$/

/** bash leaves out a row that is a comment. */
export const lettersOf = (text: string) => text.replace(/^\s*#.*|[^\p{L}\p{N}]/gmu, '')

interface Letters {
  length: number
  hash: string
}

export function withoutJoinedEchoes<Line extends string>(lines: Line[], echoes: Letters[]): Line[] {
  if (echoes.length === 0) return lines
  return continuationPrompts.reduce<string[]>(
    (kept, each) => erasedAfter(each, kept, echoes),
    lines,
  ) as Line[]
}

function erasedAfter(continuationPrompt: RegExp, lines: string[], echoes: Letters[]): string[] {
  const rows = lines.map((line) => {
    const prompt = continuationPrompt.exec(line)?.[0]
    return { line, prompt, letters: lettersOf(line.slice(prompt?.length)) }
  })
  const kept = [...lines]
  for (const [last, { prompt, letters }] of rows.entries()) {
    for (const { length, hash } of prompt !== undefined && letters ? echoes : []) {
      let [first, typed] = [last, letters]
      while (typed.length < length && rows[first]?.prompt !== undefined)
        typed = (rows[--first]?.letters ?? '') + typed
      const isInBlock = opensBlock.test(lines[first - 1] ?? '')
      if ((first === last && !isInBlock) || shortHash(typed.slice(-length)) !== hash) continue
      const { line = '', prompt: start = '' } = rows[first] ?? {}
      const before = start + beforeLetter(line.slice(start.length), typed.length - length)
      // With no prompt before them, the same words are what a program has printed.
      if (!before && !isInBlock) continue
      for (let row = first + 1; row <= last; row++) kept[row] = `${rows[row]?.prompt}${cutMark}`
      kept[first] = `${before}${cutMark}`
    }
  }
  return kept
}

/** The text up to the letter that has so many before it. */
function beforeLetter(text: string, count: number): string {
  let end = 0
  while (end < text.length && lettersOf(text.slice(0, end + 1)).length <= count) end++
  return text.slice(0, end)
}
