import fc from 'fast-check'
import t from 'tap'
import { splitsOf } from '../../../../server/features/imports/resurrect/splits.js'
import { renameLeaves } from '../../../../server/model/layout.js'

/** As herdr divides an area. */
function rectsOf(layout, rect) {
  if ('paneId' in layout) return [{ paneId: layout.paneId, rect }]
  const [start, size] = layout.direction === 'right' ? ['x', 'width'] : ['y', 'height']
  const cells = Math.round(rect[size] * layout.ratio)
  return [
    ...rectsOf(layout.first, { ...rect, [size]: cells }),
    ...rectsOf(layout.second, { ...rect, [start]: rect[start] + cells, [size]: rect[size] - cells }),
  ]
}

t.test('the splits found draw the very rectangles that they were found from', async (t) => {
  const treeOf = (depth) => {
    const leaf = fc.constant({ paneId: '' })
    if (depth === 0) return leaf
    const [direction, side] = [fc.constantFrom('right', 'down'), treeOf(depth - 1)]
    const ratio = fc.integer({ min: 25, max: 75 }).map((percent) => percent / 100)
    return fc.oneof(leaf, {
      weight: 3,
      arbitrary: fc.record({ direction, ratio, first: side, second: side }),
    })
  }
  const screen = { x: 26, y: 1, width: 311, height: 283 }
  const byId = (rects) => rects.toSorted((a, b) => a.paneId - b.paneId)
  const property = fc.property(treeOf(4), (tree) => {
    let count = 0
    const rects = rectsOf(
      renameLeaves(tree, () => String(count++)),
      screen,
    )
    return JSON.stringify(byId(rectsOf(splitsOf(rects.toReversed()), screen))) === JSON.stringify(rects)
  })
  t.doesNotThrow(() => fc.assert(property, { seed: 8, numRuns: 300 }))
})

t.test('rectangles that overlap or are missing have no splits', async (t) => {
  const rect = { x: 0, y: 0, width: 10, height: 10 }
  for (const other of [rect, { ...rect, x: 5 }, null, { ...rect, x: '10' }])
    t.equal(
      splitsOf([
        { paneId: 'a', rect },
        { paneId: 'b', rect: other },
      ]),
      undefined,
    )
})
