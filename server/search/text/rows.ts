// One line may take several rows of a pane: a shell wraps it anywhere, and prints a prompt before each further row.

/** Whatever may be such a prompt, as `> `, `∙ ` or `more: `. It fits other text too, so check the rest of the row. */
export const possibleContinuation = /^[\p{L} ]{0,40}[^\p{L}\p{N}\s]{1,3} ?/u
/** Echoes are compared without spaces, since a wrap may add or drop one. */
export const squeezed = (text: string) => text.replace(/\s+/g, '')

/** bash joins rows in its own way, and a masked echo is stored as one row. */
export const asOneRow = (line: string) => line.replace(/\\\n/g, '\n').replace(/\s*\n\s*/g, ' ')

/** All that is sure to be in the first row of a line that bash has joined. */
export const firstWordOf = (line: string) => line.split(/[\s;]/, 1).join()

/** Before a prompt at the right, before the mark of what was taken out, or after a prompt that asks for more. */
function readingsOf(row: string, isFirst: boolean): string[] {
  const typed = isFirst ? [row] : [row, row.replace(possibleContinuation, '')]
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
    const [after] = readingsOf(row, rows === 0).flatMap((part) =>
      rests.flatMap((rest) => (rest.startsWith(part) ? rest.slice(part.length) : [])),
    )
    if (after === undefined) return 0
    if (!after) return rows + 1
    left = after
  }
  return 0
}
