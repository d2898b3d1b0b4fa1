import assert from 'node:assert/strict'
import fc from 'fast-check'
import t from 'tap'
import { leavesOf } from '../../../server/model/layout.js'
import { noteStop, reconcile } from '../../../server/reconcile/reconcile.js'
import { recordsFormat } from '../../../server/store/formats.js'
import { everyRecord, isOpen, openPanes } from '../../../server/model/tree.js'
import { decode, encode } from '../../../server/store/format.js'
import { keepEverything, World } from './world.js'

const verbs = ['workspace', 'tab', 'split', 'move', 'cd', 'run', 'close', 'exit', 'vanish', 'wait']
const upheavals = ['restart', 'handoff', 'save', 'crash', 'wipe']
const stepsOf = (choices) =>
  fc.array(
    fc.record({ verb: fc.constantFrom(...choices), a: fc.nat(20), b: fc.nat(20), looks: fc.boolean() }),
    {
      minLength: 10,
      maxLength: 40,
    },
  )

/** Plays the steps, calling `check` with the records before and after each look. Every pane has directories of its own. */
function play(steps, check, { alwaysLooks = false } = {}) {
  const world = new World()
  let saved = []
  const stop = (cleanly) => (world.records = noteStop(world.records, { at: world.now, cleanly }))
  for (const { verb, a, b, looks } of steps) {
    const [one, other] = [a, b].map((pick) => world.panes[pick % world.panes.length])
    const actions = {
      workspace: () => world.add(a % 3 === 0 ? { name: `name ${b % 2}` } : {}),
      tab: () => world.add({ neighbour: one, newTab: true }),
      split: () => world.add({ neighbour: one }),
      move: () => one && world.move(one, one === other ? undefined : other, a % 2 === 0),
      cd: () => one && (one.cwd = `/projects/${one.self}/${b}`),
      run: () => one && (one.program = { name: 'vim', argv: ['vim', `${b}`] }),
      close: () => one && world.end(one, 'close'),
      exit: () => one && world.end(one, 'exit'),
      vanish: () => one && world.end(one),
      wait: () => (world.now += b * 500),
      save: () => (saved = structuredClone(world.panes)),
      restart: () => [stop(true), world.restart(), actions.save()],
      handoff: () => [world.restart({ handoff: true }), actions.save()],
      crash: () => [stop(false), world.restart({ panes: saved })],
      wipe: () => [world.restart({ panes: [] }), actions.save()],
    }
    actions[verb]()
    if (!looks && !alwaysLooks) continue
    const before = world.records
    world.look()
    check(world, before, verb)
  }
}

function holds(name, choices, makeCheck, options?) {
  t.test(name, async (t) => {
    const property = fc.property(stepsOf(choices), (steps) => play(steps, makeCheck(), options))
    const { failed, numRuns, counterexample, errorInstance } = fc.check(property, {
      seed: 20261225,
      numRuns: 150,
    })
    t.same({ failed, numRuns }, { failed: false, numRuns: 150 }, { counterexample, errorInstance })
  })
}

const anything = [...verbs, ...verbs, ...upheavals]

holds('the open records are exactly what herdr has, where it has them', anything, () => (world) => {
  const ours = openPanes(world.records).map(({ workspace, tab, pane }) => {
    assert.ok(isOpen(workspace) && isOpen(tab))
    assert.deepEqual(
      leavesOf(tab.layout),
      tab.panes.filter(isOpen).map(({ id }) => id),
    )
    return [workspace.herdrId, tab.herdrId, pane.herdrId, pane.cwd]
  })
  assert.deepEqual(
    ours.sort(),
    world.panes.map(({ workspace, tab, id, cwd }) => [workspace, tab, id, cwd]).sort(),
  )
  const open = everyRecord(world.records).filter(({ record }) => isOpen(record))
  assert.equal(open.length, new Set(ours.flatMap((place) => place.slice(0, 3))).size)
})

holds('no pane is ever dropped, and no id is held twice', anything, () => (world, before) => {
  const ids = everyRecord(world.records).map(({ record }) => record.id)
  assert.equal(new Set(ids).size, ids.length)
  for (const { kind, record } of everyRecord(before)) assert.ok(kind !== 'pane' || ids.includes(record.id))
})

holds('no identity passes to a stranger', anything, () => {
  const owners = new Map()
  return (world) => {
    for (const pane of world.panes) {
      const { id } = world.recordOf(pane)
      assert.equal(owners.get(id) ?? pane.self, pane.self)
      owners.set(id, pane.self)
    }
  }
})

holds(
  'a watched pane keeps its id through moves, clean restarts and handoffs',
  [...verbs, 'restart', 'handoff'],
  () => {
    const ids = new Map()
    return (world) => {
      for (const pane of world.panes) {
        assert.equal(ids.get(pane.self) ?? world.recordOf(pane).id, world.recordOf(pane).id)
        ids.set(pane.self, world.recordOf(pane).id)
      }
    }
  },
  { alwaysLooks: true },
)

holds('looking twice changes nothing, also after a trip through the file', anything, () => (world) => {
  const reread = decode(recordsFormat, 'records.json', encode(recordsFormat, world.records)).data
  assert.equal(reconcile(reread, world.observation(), keepEverything), reread)
})

holds('whatever is lost belongs to a listed incident', anything, () => (world) => {
  const incidents = world.records.losses.map(({ id }) => id)
  for (const { record } of everyRecord(world.records)) {
    assert.equal(record.state === 'lost', incidents.includes(record.lossId))
    assert.equal(record.state === 'open', record.ended === undefined)
    if (record.state === 'open' && record.interrupted)
      assert.ok(incidents.includes(record.interrupted.lossId))
  }
})
