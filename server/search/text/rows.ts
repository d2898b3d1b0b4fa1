// One line may take several rows of a pane: a shell wraps it anywhere, and prints a prompt before each further row.

/** Whatever may be such a prompt: `> `, `∙ ` or `more: `, and `(more) ` or `┆ pipe ┆ `. Other text fits too, so check the rest of the row. */
export const possibleContinuations = [
  /^[\p{L} ]{0,40}[^\p{L}\p{N}\s]{1,3} ?/u,
  /^(\S{1,40}[^\p{L}\p{N}\s]|([^\p{ASCII}\p{L}]) [\p{L} ]*\2)( |$)/u,
]

/** Echoes are compared without spaces, since a wrap may add or drop one. */
export const squeezed = (text: string) => text.replace(/\s+/g, '')

/** bash joins rows in its own way, and a masked echo is stored as one row. */
export const asOneRow = (line: string) =>
  line
    .split(/\\?\n/)
    .flatMap((row) => row.trim() || [])
    .join(' ')

/** All that is sure to be in the first row of a line that bash has joined. */
export const firstWordOf = (line: string) => line.split(/[\s;]/, 1).join()

/** Before a prompt at the right, before the mark of what was taken out, or after a prompt that asks for more. */
function readingsOf(row: string, isFirst: boolean): string[] {
  const typed = isFirst ? [row] : [row, ...possibleContinuations.map((prompt) => row.replace(prompt, ''))]
  // bash leaves out a row that is a comment.
  const tails = [/(?<=\S) {4,}.*/, / …$/, /\\$/, ...(isFirst ? [] : [/^\s*#.*/])]
  return [...typed, ...tails.flatMap((tail) => typed.map((each) => each.replace(tail, '')))].map(squeezed)
}

export const spellingOf = (line: string) => squeezed(asOneRow(line))

/** How many rows spell out `whole`, which is a line's `spellingOf`. 0 if they do not. */
export function rowsSpelling(whole: string, rowAt: (row: number) => string | undefined): number {
  for (let rows = 0, left = whole, row; left && (row = rowAt(rows)) !== undefined; rows++) {
    // bash puts a `;` where a row has ended a command.
    const rests = rows > 0 && left.startsWith(';') ? [left, left.slice(1)] : [left]
    const longestFirst = readingsOf(row, rows === 0).sort((a, b) => b.length - a.length)
    const [after] = longestFirst.flatMap((part) =>
      rests.flatMap((rest) => (rest.startsWith(part) ? rest.slice(part.length) : [])),
    )
    if (after === undefined) return 0
    if (!after) return rows + 1
    left = after
  }
  return 0
}
