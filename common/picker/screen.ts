export interface Size {
  width: number
  height: number
}

export interface Frame {
  rows: string[]
  /** In the first row. Without one the cursor is hidden. */
  cursorColumn?: number
}

/** Without wrapping, a character that a terminal draws wider than we reckon spoils only its own row. */
export const enterScreen = '\x1b[?1049h\x1b[?7l\x1b[?2004h'
export const leaveScreen = '\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l'

/** The codes that turn the rows on screen into the frame. They hold no line end. */
export function codesFor({ rows, cursorColumn }: Frame, onScreen: string[] = []): string {
  const changes = rows.map((row, index) => (row === onScreen[index] ? '' : `\x1b[${index + 1}H\x1b[2K${row}`))
  const cursor = cursorColumn === undefined ? '' : `\x1b[1;${cursorColumn + 1}H\x1b[?25h`
  return `\x1b[?25l${changes.join('')}${cursor}`
}
