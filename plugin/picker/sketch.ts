import type { Size } from '../../common/picker/screen.js'
import { fitted } from '../../common/picker/style.js'
import { glyphsOf } from '../../common/width.js'
import type { Schemas } from '../client/client.js'

const [up, down, left, right] = [1, 2, 4, 8]
/** By the sum of the directions in which a line leaves the cell. */
const joints = ' │││─┘┐┤─└┌├─┴┬┼'

/** A tab's splits as boxes, with each pane's name, and a star before the one whose lines are shown. */
export function sketch(
  { layout, panes, paneId: shown }: Schemas['Preview'],
  { width, height }: Size,
): string[] {
  const lines = new Map<number, number>()
  const letters = new Map<number, string>()
  const join = (x: number, y: number, way: number) =>
    lines.set(y * width + x, (lines.get(y * width + x) ?? 0) | way)

  const box = (x0: number, y0: number, x1: number, y1: number) => {
    for (let x = x0; x < x1; x++) for (const y of [y0, y1]) void [join(x, y, right), join(x + 1, y, left)]
    for (let y = y0; y < y1; y++) for (const x of [x0, x1]) void [join(x, y, down), join(x, y + 1, up)]
  }
  const name = (paneId: string | undefined, x: number, y: number, room: number) => {
    const label = panes.find(({ id }) => id === paneId)?.label ?? '…'
    for (const { text, cells } of glyphsOf(fitted(`${paneId === shown ? '*' : ''}${label}`, room)))
      for (let cell = 0; cell < cells; cell++) letters.set(y * width + x++, cell === 0 ? text : '')
  }
  const draw = (node: Schemas['Layout'], x0: number, y0: number, x1: number, y1: number): void => {
    const { first, second, direction, ratio = 0.5 } = node
    const [from, to] = direction === 'right' ? [x0, x1] : [y0, y1]
    const cut = Math.max(from + 2, Math.min(to - 2, Math.round(from + (to - from) * ratio)))
    if (!first || !second || to - from < 4) {
      box(x0, y0, x1, y1)
      name(node.paneId, x0 + 1, y0 + 1, x1 - x0 - 1)
    } else if (direction === 'right') {
      draw(first, x0, y0, cut, y1)
      draw(second, cut, y0, x1, y1)
    } else {
      draw(first, x0, y0, x1, cut)
      draw(second, x0, cut, x1, y1)
    }
  }

  if (layout) draw(layout, 0, 0, width - 1, height - 1)
  const cellAt = (cell: number) => letters.get(cell) ?? joints[lines.get(cell) ?? 0]
  return Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => cellAt(y * width + x)).join(''),
  )
}
