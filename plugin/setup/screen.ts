// Setup's one screen, for the popup and for a terminal.
import { setTimeout as delay } from 'node:timers/promises'
import { bold, dim, inverse } from '../../common/picker/style.js'
import { printable } from '../../common/text.js'
import { clip, widthOf, wrapWords } from '../../common/width.js'
import { keyboard } from '../ui/keyboard.js'
import { ask, type Line } from '../ui/screen.js'
import { tellServer } from './herdrs.js'
import type { SetupRow, Situation } from './row.js'

const marks = { ticked: '[x]', unticked: '[ ]', done: ' ✓ ', left: ' - ' }
const moves: Record<string, number> = { up: -1, k: -1, down: 1, j: 1, pageup: -10, pagedown: 10 }

/** Long lines are hard to read, and put a row's file far from its gain. */
const widest = 88
const fewestRows = 3
const usualDetails = 5
/** The title and the gap under it, the rule above the details, and a footer of two lines with its gap. */
const frameLines = 6
/** Someone who has pressed `y` to begin a word goes on within this long. */
const nextKeyMs = 400
const earlyKeysMs = 50

const canChange = ({ state }: SetupRow) => state === 'ticked' || state === 'unticked'

/** A path says most at its end. Whole folders go first. */
function clipPath(path: string, width: number): string {
  const parts = path.split('/')
  while (parts.length > 2 && widthOf(parts.join('/')) > width) parts.splice(0, 2, '…')
  const letters = [...parts.join('/')]
  while (letters.length > 1 && widthOf(letters.join('')) > width) letters.splice(0, 2, '…')
  return letters.join('')
}

function linesOf(rows: SetupRow[], selected: number): Line[] {
  const { rows: height = 40, columns = widest } = process.stdout
  const width = Math.min(columns, widest)
  const detailsOf = ({ about, notes = [], state }: SetupRow) =>
    [state === 'done' ? `Already set up. ${about}` : about, ...notes].flatMap((text) =>
      wrapWords(printable(text), width),
    )
  const details = detailsOf(rows[selected] as SetupRow)
  // The rows stay where they are as the selection moves, unless one has unusually much to say.
  const mostDetails = Math.max(...rows.map((row) => detailsOf(row).length))
  const detailLines = Math.max(details.length, Math.min(mostDetails, usualDetails))
  const room = Math.min(rows.length, Math.max(fewestRows, height - frameLines - detailLines))
  const top = Math.max(0, Math.min(selected - Math.floor(room / 2), rows.length - room))

  const gainWidth = Math.min(width - 12, Math.max(...rows.map(({ gain }) => widthOf(gain))))
  const gap = ' '.repeat(width > 70 ? 4 : 2)
  const fileWidth = width - 6 - gainWidth - gap.length
  const shown = rows.slice(top, top + room).map(({ state, gain, file, shortFile = file }, index) => {
    const text = `${marks[state]} ${clip(gain, gainWidth).padEnd(gainWidth)}`
    const start = top + index === selected ? inverse(`> ${text}`) : `  ${text}`
    return start + gap + dim(clipPath(printable(widthOf(file) > fileWidth ? shortFile : file), fileWidth))
  })
  const below = rows.length - top - room
  const rule = (below > 0 ? `── ${below} more ↓ ` : '').padEnd(width, '─')
  return [
    bold(clip(`${'Set up retrace, so that you can:'.padEnd(6 + gainWidth)}${gap}It changes:`, width)),
    '',
    ...shown,
    dim(rule),
    ...Array.from(
      { length: Math.min(mostDetails, height - frameLines - room) },
      (_, at) => details[at] ?? '',
    ),
  ].map((drawn) => ({ drawn }))
}

/** Whoever did not ask for setup needs to know how to find it again. */
const footerOf = (isUnasked: boolean) =>
  isUnasked
    ? ['y sets up', 'Space changes a row', 'Esc later, with:', 'herdr plugin action invoke retrace.setup']
    : ['Enter sets up', 'Space changes a row', 'Esc cancels']

/** Returns a function that tells whether the `y` just pressed was the beginning of a word, such as `yarn`. */
function watchTyping(): () => Promise<boolean> {
  let [typed, typedAt] = ['', 0]
  process.stdin.on('keypress', (text?: string) => {
    typed = (performance.now() - typedAt > nextKeyMs ? '' : typed) + (text ?? '')
    typedAt = performance.now()
  })
  return async () => {
    process.stdin.resume()
    await delay(nextKeyMs)
    process.stdin.pause()
    return !/^[jk ]*y$/i.test(typed)
  }
}

/** Lets the user change the rows, and returns whether they accepted them. */
export async function choose(
  { locations }: Situation,
  rows: SetupRow[],
  isUnasked = false,
): Promise<boolean> {
  // A key that was pressed before the screen showed is no answer to it.
  keyboard().resume()
  await delay(earlyKeysMs)

  let selected = Math.max(0, rows.findIndex(canChange))
  const onKey = (name: string) => {
    selected = Math.max(0, Math.min(rows.length - 1, selected + (moves[name] ?? 0)))
    const row = rows[selected]
    if (name === 'space' && row && canChange(row)) row.state = row.state === 'ticked' ? 'unticked' : 'ticked'
  }
  // Enter may have been meant for the shell that setup has just covered.
  const keys = isUnasked ? ['y'] : ['enter', 'y']
  const wasTyping = isUnasked ? watchTyping() : undefined
  do {
    if (
      (await ask(() => linesOf(rows, selected), footerOf(isUnasked), { keys, isUnasked, onKey })) === 'escape'
    )
      return false
  } while (await wasTyping?.())

  const declined = rows.flatMap(({ state, integration }) => (state === 'unticked' && integration) || [])
  if (declined.length > 0) await tellServer(locations, { declined })
  return true
}
