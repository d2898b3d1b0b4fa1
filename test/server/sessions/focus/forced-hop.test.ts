import t from 'tap'
import { endThatForced } from '../../../../server/sessions/focus/forced-hop.js'
import { World } from '../../reconcile/world.js'

/** Closes `closed`, and asks what forced the move from the pane `left` to the pane `landing`. */
function causeOfMove(world, { closed, left = closed[0], landing }) {
  world.look()
  const leftId = world.recordOf(left).id
  const { workspace, tab, pane } = world.find(world.recordOf(landing).id)
  for (const each of closed) world.end(each, 'closed')
  return endThatForced(world.look(), leftId, {
    workspaceId: workspace.id,
    tabId: tab.id,
    paneId: pane.id,
    at: 0,
  })
}

/** Five panes in a row, each alone in a workspace, or alone in a tab of one workspace. */
function rowOf(kind) {
  const world = new World()
  const first = world.add()
  const place = kind === 'tab' ? { neighbour: first, newTab: true } : {}
  return { world, panes: [first, ...Array.from({ length: 4 }, () => world.add(place))] }
}

for (const kind of ['tab', 'workspace']) {
  const causeInRow = (closed, landing) => {
    const { world, panes } = rowOf(kind)
    return causeOfMove(world, { closed: closed.map((index) => panes[index]), landing: panes[landing] })
  }

  t.test(`the end of a ${kind} forces a move only to a neighbour`, async (t) => {
    t.same(
      [0, 1, 3, 4].map((landing) => causeInRow([2], landing)),
      [undefined, kind, kind, undefined],
    )
  })

  t.test(`a ${kind} that has ended too does not stand between neighbours`, async (t) => {
    t.equal(causeInRow([2, 3], 4), kind)
  })

  t.test(`the ${kind} that was landed on may have ended since`, async (t) => {
    t.equal(causeInRow([2, 3], 3), kind)
  })
}

t.test('the end of a pane forces a move only within its tab', async (t) => {
  for (const newTab of [false, true]) {
    const world = new World()
    const first = world.add()
    const closed = [world.add({ neighbour: first })]
    const landing = world.add({ neighbour: first, newTab })
    t.equal(causeOfMove(world, { closed, landing }), newTab ? undefined : 'pane')
  }
})

t.test('leaving a pane that is open, or unknown, is never forced', async (t) => {
  const world = new World()
  const left = world.add()
  const landing = world.add({ neighbour: left })
  t.equal(causeOfMove(world, { closed: [], left, landing }), undefined)
  t.equal(endThatForced(world.records, 'unknown', {}), undefined)
})
