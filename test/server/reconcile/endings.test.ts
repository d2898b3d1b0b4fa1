import t from 'tap'
import { closedEntries } from '../../../server/model/closed.js'
import { noteStop } from '../../../server/reconcile/reconcile.js'
import { World } from './world.js'

function worldOf(count) {
  const world = new World()
  const panes = Array.from({ length: count }, () => world.add())
  world.look()
  const ids = panes.map((pane) => world.recordOf(pane).id)
  const states = () => ids.map((id) => world.find(id)?.workspace.state)
  const endAfter = (ms, pane, cause?) => {
    world.now += ms
    world.end(pane, cause)
    world.look()
  }
  return { world, panes, states, endAfter }
}

t.test('three exits within two seconds are one loss, and slower ones are closes', async (t) => {
  const { world, panes, states, endAfter } = worldOf(7)
  for (const pane of panes.slice(0, 3)) endAfter(1100, pane, 'exit')
  t.same(states().slice(0, 4), ['closed', 'closed', 'closed', 'open'])
  world.now += 10_000
  for (const pane of panes.slice(3, 6)) endAfter(900, pane, 'exit')
  t.same(states(), ['closed', 'closed', 'closed', 'lost', 'lost', 'lost', 'open'])
  t.equal(world.records.losses.length, 1)
})

t.test('closing is never a loss, however fast and however near the end', async (t) => {
  const { world, panes, states, endAfter } = worldOf(4)
  for (const pane of panes) endAfter(10, pane, 'close')
  world.records = noteStop(world.records, { at: world.now, cleanly: true })
  t.same(states(), ['closed', 'closed', 'closed', 'closed'])
})

t.test('a burst takes in endings that no event has explained yet, until one does', async (t) => {
  const { world, panes, states } = worldOf(5)
  panes.forEach((pane, index) => world.end(pane, index < 3 ? 'exit' : undefined))
  world.look()
  t.same(states(), ['lost', 'lost', 'lost', 'lost', 'lost'])
  world.endEvents.set(panes[4].workspace, { cause: 'close', at: world.now })
  world.look()
  t.same(states(), ['lost', 'lost', 'lost', 'lost', 'closed'])
})

t.test(
  'an exit in the five seconds before herdr stops is lost, and an earlier one stays closed',
  async (t) => {
    const { world, panes, states, endAfter } = worldOf(3)
    endAfter(0, panes[0], 'exit')
    endAfter(3000, panes[1], 'exit')
    world.records = noteStop(world.records, { at: world.now + 3000, cleanly: true })
    t.same(states(), ['closed', 'lost', 'open'])
  },
)

t.test('that holds when retrace went down with herdr', async (t) => {
  const { world, panes, states, endAfter } = worldOf(3)
  endAfter(0, panes[0], 'exit')
  world.now += 6000
  world.look()
  t.equal(world.records.run.seenAt, world.now, 'herdr is on record as having outlived the exit')
  endAfter(0, panes[1], 'exit')
  world.now += 3_600_000
  world.restart()
  world.look()
  t.same(states(), ['closed', 'lost', 'open'])
})

t.test('a closed container is one entry, and one that was moved out of is none', async (t) => {
  const { world, panes } = worldOf(3)
  const second = world.add({ neighbour: panes[0] })
  world.look()
  world.move(panes[1], panes[2])
  world.look()
  t.same(closedEntries(world.records), [])
  t.equal(world.records.workspaces.length, 2)
  for (const pane of [panes[0], second]) world.end(pane, 'close')
  world.look()
  t.match(closedEntries(world.records), [{ kind: 'workspace', places: { length: 2 } }])
})

t.test('retention drops the oldest closed records and never a lost one', async (t) => {
  const { world, panes, states, endAfter } = worldOf(7)
  world.retention = { ...world.retention, days: 30, count: 2 }
  for (const pane of panes.slice(0, 3)) endAfter(0, pane, 'exit')
  for (const pane of panes.slice(3, 6)) endAfter(10_000, pane, 'close')
  t.same(states(), ['lost', 'lost', 'lost', undefined, 'closed', 'closed', 'open'])
  world.now += 31 * 24 * 3_600_000
  world.look()
  t.same(states(), ['lost', 'lost', 'lost', undefined, undefined, undefined, 'open'])
})

t.test("a change of directory leaves a record's revision alone, and a move does not", async (t) => {
  const { world, panes } = worldOf(2)
  const { revision } = world.recordOf(panes[0])
  panes[0].cwd = '/elsewhere'
  world.look()
  t.has(world.recordOf(panes[0]), { revision, cwd: '/elsewhere' })
  world.move(panes[0], panes[1])
  world.look()
  t.equal(world.recordOf(panes[0]).revision, world.records.revision)
})
