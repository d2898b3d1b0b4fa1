import assert from 'node:assert/strict'
import fc from 'fast-check'
import t from 'tap'
import { shortHash } from '../../../common/hash.js'
import { everyRecord, findRecord, locatePane, openPanes, panesIn } from '../../../server/model/tree.js'
import { baseOf } from '../../../server/model/versions.js'
import { reconcileOpenFirst } from '../../../server/reconcile/open-first.js'
import { noteStop, reconcile } from '../../../server/reconcile/reconcile.js'
import { endedItemsOf, withEndedItems } from '../../../server/store/ended/items.js'
import { openPartOf } from '../../../server/model/open-part.js'
import { keepEverything, World } from './world.js'

const asStored = (value) => JSON.parse(JSON.stringify(value))
const minute = 1 / 24 / 60
const retentions = [
  keepEverything,
  { days: minute, count: 100, conversationDays: 2 * minute, conversationCount: 100 },
  { days: 1, count: 2, conversationDays: 1, conversationCount: 1 },
]

let pid = 1000
const agent = (facts = {}) => ({ name: 'claude', agent: 'claude', pid: ++pid, ...facts })

/** Each takes the world, two of its panes and a number. */
const verbs = {
  workspace: (world) => world.add(),
  tab: (world, neighbour) => world.add({ neighbour, newTab: true }),
  split: (world, neighbour) => world.add({ neighbour }),
  move: (world, one, other, n) => world.move(one, one === other ? undefined : other, n % 2 === 0),
  reorder: (world) => world.panes.reverse(),
  cd: (_world, one, _other, n) => (one.cwd = `/projects/${one.self}/${n}`),
  run: (_world, one, _other, n) => (one.program = n % 3 ? { name: 'vim', argv: ['vim'] } : undefined),
  chat: (_world, one, _other, n) =>
    Object.assign(one, { session: `chat-${n % 3}`, program: agent(n % 2 ? { flags: [`--${n}`] } : {}) }),
  resume: (_world, one, _other, n) =>
    Object.assign(one, { session: undefined, program: agent({ resumedWith: shortHash(`chat-${n % 3}`) }) }),
  close: (world, one) => world.end(one, 'close'),
  exit: (world, one) => world.end(one, 'exit'),
  vanish: (world, one) => world.end(one),
  lateEvent: (world, _one, _other, n) => {
    const kind = ['pane', 'tab', 'workspace'][n % 3]
    for (const place of world.seats().filter(({ pane }) => pane.ended))
      world.endEvents.set(place[kind].herdrId, { cause: n % 2 ? 'close' : 'exit', at: world.now })
  },
  visit: (world, _one, _other, n) => {
    const place = world.seats()[n % world.seats().length]
    if (place)
      world.visits = [
        { workspaceId: place.workspace.id, tabId: place.tab.id, paneId: place.pane.id, at: world.now },
      ]
  },
  wait: (world, _one, _other, n) => (world.now += n * 4000),
  outOfReach: (world) => (world.records = noteStop(world.records, { at: world.now, cleanly: false })),
  restart: (world, _one, _other, n) => world.restart({ panes: world.panes.slice(n % 2) }),
}

const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(verbs)), fc.nat(20), fc.nat(20)), {
  minLength: 40,
  maxLength: 60,
})

/** Calls `check` with the records before and after each snapshot. */
function holds(name, check, conclude = () => {}) {
  t.test(name, async (t) => {
    const property = fc.property(steps, fc.constantFrom(...retentions), (steps, retention) => {
      const world = new World()
      for (const [verb, a, b] of steps) {
        if (world.panes.length === 0) world.add()
        verbs[verb](world, ...[a, b].map((pick) => world.panes[pick % world.panes.length]), b)
        const [before, observation] = [world.records, { ...world.observation(), visits: world.visits ?? [] }]
        world.records = reconcileOpenFirst(before, observation, retention)
        world.endEvents.clear()
        world.visits = []
        check({ before, after: world.records, observation, retention })
      }
    })
    const { failed, counterexample, errorInstance } = fc.check(property, { seed: 20261226, numRuns: 40 })
    t.notOk(failed, 'holds', { counterexample, errorInstance })
    conclude(t)
  })
}

let shortcuts = 0
holds(
  'reconciling the open part first gives what reconciling all the records gives',
  ({ before, after, observation, retention }) => {
    assert.deepEqual(asStored(after), asStored(reconcile(asStored(before), observation, retention)))
    if (after !== before && baseOf(after) === baseOf(before)) shortcuts += 1
  },
  (t) => t.ok(shortcuts > 400, `${shortcuts} changes left what has ended alone`),
)

holds('the indexes find each record in the present tree', ({ after }) => {
  const isSame = (one, other) => Object.keys(one).every((name) => one[name] === other[name])
  for (const place of everyRecord(after)) assert.ok(isSame(place, findRecord(after, place.record.id)))
  const places = panesIn(after.workspaces)
  const open = places.filter(({ pane }) => pane.state === 'open')
  assert.deepEqual(openPanes(after), open)
  const ofThisRun = [...places.filter(({ pane }) => pane.ended?.run === after.run.number), ...open]
  for (const [herdrId, place] of new Map(ofThisRun.map((place) => [place.pane.herdrId, place])))
    assert.ok(isSame(place, locatePane(after, herdrId)))
})

holds('the open part and the ended items of the base, in any order, make the whole', ({ after }) => {
  const items = asStored([...endedItemsOf(baseOf(after)).values()].reverse())
  assert.deepEqual(asStored(withEndedItems(asStored(openPartOf(after)), items)), asStored(after))
})
