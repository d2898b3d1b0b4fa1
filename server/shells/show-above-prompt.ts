import { constants } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import pLimit from 'p-limit'
import { reopenMark } from '../../common/output-marks.js'
import { printable } from '../../common/text.js'
import { wrap } from '../../common/width.js'
import { processOf } from '../platform/processes.js'
import { sizeOf } from '../platform/terminals.js'

/** Rows left for the prompt. */
const promptRows = 5
/** On a full screen, so many rows are made for the lines. */
const mostMadeRows = 12
/** A write to a terminal holds one of Node's four threads until herdr has read it. */
const fewAtOnce = pLimit(3)

/**
 * Shows lines at the top of a shell's screen, or under its earlier output, by writing to its terminal as its own output
 * would be written. The shell never sees them, so it can neither run them nor put them in its history. False if the
 * shell has no terminal with room.
 */
export async function showAbovePrompt(shellPid: number, lines: string[], screen: string): Promise<boolean> {
  // herdr does not say which terminal a pane has.
  const terminal = (await processOf(shellPid))?.terminal
  if (!terminal) return false
  const { rows: height, columns } = await sizeOf(terminal)
  const rowsOf = (some: string[]) => some.slice(-height).flatMap((line) => wrap(line, columns))
  const [text, present] = [lines.map(printable), screen.trimEnd().split('\n')]
  const room = Math.max(height - rowsOf(present).length, Math.min(mostMadeRows, height - promptRows))
  if (room <= 1) return false

  const rows = rowsOf(text)
  const mark = present.lastIndexOf(reopenMark)
  const rowsUnderMark = rowsOf(present.slice(mark + 1)).length
  const codes =
    mark >= 0 && rowsUnderMark > 0 && rowsUnderMark + rows.length <= height
      ? inserted(rows.length, '\x1bM'.repeat(rowsUnderMark - 1), text.join('\r\n'))
      : insertedAtTop(Math.min(rows.length, room), text)
  await fewAtOnce(() => writeFile(terminal, codes, { flag: constants.O_WRONLY | constants.O_NOCTTY }))
  return true
}

/** Moves what is below down with the cursor, so that a line editor finds its prompt where it expects. */
function inserted(count: number, toFirstRow: string, filling: string): string {
  const makeRoomBelow = `${'\x1bD'.repeat(count)}\x1b[${count}A`
  return `${makeRoomBelow}\x1b7\x1b[0m${toFirstRow}\r\x1b[${count}L\x1b[2m${filling}\x1b8\x1b[${count}B`
}

/** The new rows are a scrolling region meanwhile, so what does not fit in them goes into the scrollback. */
function insertedAtTop(count: number, lines: string[]): string {
  return inserted(count, '\x1b[H', `\x1b[1;${count}r${lines.join('\r\n')}\x1b[r`)
}
