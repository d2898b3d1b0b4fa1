// The echo of a command that was typed over several rows. bash reports it as one line, with other punctuation than
// the rows had, so the two are compared by their letters and digits.
import { shortHash } from '../../../common/hash.js'
import { cutMark } from '../../../common/output-marks.js'

/** A shell's own, such as `> `, or a theme's, such as `∙ `. */
const continuationPrompt = /^((\w+ )*\w*>|[^\p{L}\p{N}\s]{1,3})( |$)/u
const opensBlock = /[{(\\]$/

/** bash leaves out a row that is a comment. */
export const lettersOf = (text: string) => text.replace(/^\s*#.*|[^\p{L}\p{N}]/gmu, '')

export function withoutJoinedEchoes<Line extends string>(
  lines: Line[],
  echoes: { length: number; hash: string }[],
): Line[] {
  if (echoes.length === 0) return lines
  const rows = lines.map((line) => {
    const prompt = continuationPrompt.exec(line)?.[0] ?? ''
    return { line, prompt, letters: lettersOf(line.slice(prompt.length)) }
  })
  const kept: string[] = [...lines]
  for (const [last, { prompt, letters }] of rows.entries()) {
    for (const { length, hash } of prompt && letters ? echoes : []) {
      let [first, typed] = [last, letters]
      while (typed.length < length && rows[first]?.prompt) typed = (rows[--first]?.letters ?? '') + typed
      const isContinued = first < last || opensBlock.test(lines[first - 1] ?? '')
      if (!isContinued || shortHash(typed.slice(-length)) !== hash) continue
      for (let row = first; row <= last; row++) kept[row] = `${rows[row]?.prompt}${cutMark}`
      kept[first] = `${beforeLetters(rows[first], typed.length - length)}${cutMark}`
    }
  }
  return kept as Line[]
}

/** A row up to the letter that has so many before it. */
function beforeLetters({ line, prompt } = { line: '', prompt: '' }, count: number): string {
  let end = prompt.length
  while (end < line.length && lettersOf(line.slice(prompt.length, end + 1)).length <= count) end++
  return line.slice(0, end)
}
