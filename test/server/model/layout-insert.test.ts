import fc from 'fast-check'
import t from 'tap'
import { insertPane } from '../../../server/model/layout-insert.js'
import { keepLeaves, leavesOf, renameLeaves } from '../../../server/model/layout.js'

const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 5 },
    fc.constant({ paneId: '' }),
    fc.record({
      direction: fc.constantFrom('right', 'down'),
      ratio: fc.constantFrom(0.2, 0.5, 0.7),
      first: tie('tree'),
      second: tie('tree'),
    }),
  ),
}))

t.test('panes closed in any order and reopened newest first give the same tree', async (t) => {
  const property = fc.property(tree, fc.array(fc.nat(), { minLength: 1 }), (shape, picks) => {
    let count = 0
    const original = renameLeaves(shape, () => `p${count++}`)
    const closes = []
    let layout = original
    for (const pick of picks.slice(0, count - 1)) {
      const paneId = leavesOf(layout)[pick % leavesOf(layout).length]
      closes.unshift({ paneId, former: layout })
      layout = keepLeaves(layout, (id) => id !== paneId)
    }
    for (const { paneId, former } of closes) layout = insertPane(layout, paneId, former).layout
    return (
      fc.stringify(JSON.parse(JSON.stringify(layout))) === fc.stringify(JSON.parse(JSON.stringify(original)))
    )
  })
  const { failed, counterexample } = fc.check(property, { seed: 7, numRuns: 300 })
  t.notOk(failed, 'no counterexample', { counterexample })
})
