import t from 'tap'
import { World } from './world.js'

/** The snapshot finds the focus in `first`. The tab then closes, and a visit to `second` is confirmed with that. */
function focusOfClosedTab(msAfterSnapshot) {
  const world = new World()
  const panes = { first: world.add() }
  panes.second = world.add({ neighbour: panes.first })
  world.look()
  const names = { [world.recordOf(panes.first).id]: 'first', [world.recordOf(panes.second).id]: 'second' }
  const { workspace, tab, pane } = world.find(world.recordOf(panes.second).id)
  const previousAt = world.now
  const visit = {
    workspaceId: workspace.id,
    tabId: tab.id,
    paneId: pane.id,
    at: previousAt + msAfterSnapshot,
  }

  world.now += 100
  for (const each of Object.values(panes)) world.end(each, 'close')
  world.look({ previousAt, visits: [visit] })
  return names[world.find(pane.id).tab.focusedPaneId]
}

t.equal(
  focusOfClosedTab(50),
  'second',
  'a visit after the last snapshot says where a closed tab had the focus',
)
t.equal(focusOfClosedTab(-50), 'first', 'a visit that is confirmed late does not undo a newer snapshot')
