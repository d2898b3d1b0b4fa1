import { constants } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { printable } from '../../common/text.js'
import { wrap } from '../../common/width.js'
import { processOf } from '../platform/processes.js'
import { sizeOf } from '../platform/terminals.js'

/** Rows left for the prompt. */
const promptRows = 5

/**
 * Shows lines at the top of a new shell's screen, by writing to its terminal as its own output would be
 * written. The shell never sees them, so it can neither run them nor put them in its history.
 */
export async function showAbovePrompt(shellPid: number, lines: string[]): Promise<void> {
  // herdr does not say which terminal a pane has.
  const terminal = (await processOf(shellPid))?.terminal
  if (!terminal) return
  const { rows: height, columns } = await sizeOf(terminal)
  const room = height - promptRows
  if (room <= 1) return
  const rows = lines.slice(-room).flatMap((line) => wrap(printable(line), columns))
  await writeFile(terminal, insertedAtTop(rows.slice(-room)), {
    flag: constants.O_WRONLY | constants.O_NOCTTY,
  })
}

/** Moves the screen down with its cursor, so that a line editor finds its prompt where it expects. */
function insertedAtTop(rows: string[]): string {
  const count = rows.length
  const makeRoomBelow = `${'\x1bD'.repeat(count)}\x1b[${count}A`
  const dimmedRows = `\x1b[0m\x1b[H\x1b[${count}L\x1b[2m${rows.join('\r\n')}`
  return `${makeRoomBelow}\x1b7${dimmedRows}\x1b8\x1b[${count}B`
}
