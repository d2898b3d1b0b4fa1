import type { Layout } from '../../../model/layout.js'
import { asNumber, asRow } from '../values.js'

const axes = ['right', 'down'] as const

/** From which cell up to which, along each direction of split. */
type Area = Record<(typeof axes)[number], { from: number; to: number }>

interface Placed {
  paneId: string
  area: Area
}

function areaOf(rect: unknown): Area | undefined {
  const [x, y, width, height] = ['x', 'y', 'width', 'height'].map((side) => asNumber(asRow(rect)?.[side]))
  if (x === undefined || y === undefined || width === undefined || height === undefined) return undefined
  return { right: { from: x, to: x + width }, down: { from: y, to: y + height } }
}

/** herdr rounds a share to whole cells, so the plainest share that gives these cells is the likeliest. */
function shareOf(cells: number, total: number): number {
  const exact = cells / total
  const plain = [2, 10, 20, 100].map((steps) => Math.round(exact * steps) / steps)
  return plain.find((share) => Math.round(share * total) === cells) ?? exact
}

/** The straight lines that cross the whole area and no pane. */
function cutsThrough(panes: Placed[], whole: Area) {
  return axes.flatMap((direction) => {
    const { from, to } = whole[direction]
    const starts = new Set(panes.map(({ area }) => area[direction].from))
    const isClear = (at: number) =>
      panes.some(({ area }) => area[direction].from < at) &&
      panes.every(({ area }) => area[direction].from >= at || area[direction].to <= at)
    return [...starts]
      .filter((at) => at > from && at < to && isClear(at))
      .map((at) => ({ direction, at, ratio: shareOf(at - from, to - from) }))
  })
}

function divide(panes: Placed[], whole: Area): Layout | undefined {
  if (panes.length === 1) return panes[0] && { paneId: panes[0].paneId }
  // Any cut draws the same picture. The most even one keeps clear of herdr's smallest share.
  const [cut] = cutsThrough(panes, whole).sort((a, b) => Math.abs(a.ratio - 0.5) - Math.abs(b.ratio - 0.5))
  if (!cut) return undefined
  const { direction, at, ratio } = cut
  const side = (isFirst: boolean) =>
    divide(
      panes.filter(({ area }) => area[direction].from < at === isFirst),
      { ...whole, [direction]: { ...whole[direction], [isFirst ? 'to' : 'from']: at } },
    )
  const [first, second] = [side(true), side(false)]
  return first && second && { direction, ratio, first, second }
}

/** The split tree that puts each pane in its rectangle, if there is one. Panes may have a gap between them. */
export function splitsOf(rects: { paneId: string; rect: unknown }[]): Layout | undefined {
  const panes = rects.flatMap(({ paneId, rect }) => {
    const area = areaOf(rect)
    return area ? { paneId, area } : []
  })
  const span = (direction: keyof Area) => ({
    from: Math.min(...panes.map(({ area }) => area[direction].from)),
    to: Math.max(...panes.map(({ area }) => area[direction].to)),
  })
  return panes.length === rects.length
    ? divide(panes, { right: span('right'), down: span('down') })
    : undefined
}

/** Side by side, in equal widths. */
export function columnsOf(paneIds: string[]): Layout {
  if (paneIds.length < 2) return { paneId: paneIds[0] ?? '' }
  const half = Math.ceil(paneIds.length / 2)
  const [first, second] = [columnsOf(paneIds.slice(0, half)), columnsOf(paneIds.slice(half))]
  return { direction: 'right', ratio: half / paneIds.length, first, second }
}
