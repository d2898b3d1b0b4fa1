import t from 'tap'
import { descendsFrom, withNewWriter } from '../../../server/model/lineage.js'
import { World } from '../reconcile/world.js'

/** The records of one herdr at three moments: with one workspace, with two, and with three. */
function threeMoments() {
  const world = new World()
  world.records = withNewWriter(world.records)
  const moments = [1, 2, 3].map(() => {
    world.add()
    return world.look()
  })
  return { world, moments }
}

const edited = (records, edit) => {
  const copy = structuredClone(records)
  copy.revision += 1
  edit(copy)
  return copy
}

t.test('records descend from their earlier selves, and not from later ones', async (t) => {
  const [first, , third] = threeMoments().moments
  t.equal(descendsFrom(first, first), true)
  t.equal(descendsFrom(third, first), true)
  t.equal(descendsFrom(first, third), false)
})

t.test('records that were made anew descend from nothing', async (t) => {
  const [first, second] = threeMoments().moments
  t.equal(descendsFrom({ ...second, epoch: 'another' }, first), false)
})

t.test('a restart of the server does not break the line', async (t) => {
  const { world, moments } = threeMoments()
  world.records = withNewWriter(world.records)
  world.add()
  t.equal(descendsFrom(world.look(), moments[2]), true)
})

t.test('a rollback is noticed even when the same revisions and ids are given out again', async (t) => {
  const [first, second, third] = threeMoments().moments
  const regrown = { ...third, writers: withNewWriter(first).writers }
  t.equal(descendsFrom(regrown, second), false)
  t.equal(descendsFrom(regrown, first), true, 'what came before the rollback is still its past')
})

t.test('an open pane may close or be forgotten, and may not vanish or grow younger', async (t) => {
  const { world, moments } = threeMoments()
  const previous = moments[2]
  const paneOf = (records) => records.workspaces[2].tabs[0].panes[0]
  const vanished = edited(previous, ({ workspaces }) => workspaces.pop())
  const tombstone = { id: paneOf(previous).id, kind: 'pane', revision: vanished.revision, at: 0 }
  const younger = edited(previous, (records) => (paneOf(records).revision -= 1))
  t.equal(descendsFrom(vanished, previous), false)
  t.equal(descendsFrom(younger, previous), false)
  t.equal(descendsFrom({ ...vanished, forgotten: [tombstone] }, previous), true)
  world.end(world.panes[2], 'closed')
  t.equal(descendsFrom(world.look(), previous), true)
})

t.test('what was closed may expire, and what was lost may not', async (t) => {
  const { moments } = threeMoments()
  for (const state of ['closed', 'lost']) {
    const previous = edited(moments[2], ({ workspaces }) => (workspaces[2].tabs[0].panes[0].state = state))
    const next = edited(previous, ({ workspaces }) => workspaces.pop())
    t.equal(descendsFrom(next, previous), state === 'closed', state)
  }
})

t.test('a tab may go without a trace only if it has no key', async (t) => {
  const { moments } = threeMoments()
  for (const key of [undefined, 'notes']) {
    const previous = edited(moments[2], ({ workspaces }) => (workspaces[0].tabs[0].key = key))
    const next = edited(previous, ({ workspaces }) => (workspaces[0].tabs[0].id = 'another'))
    t.equal(descendsFrom(next, previous), key === undefined)
  }
})

t.test('a document may go without a trace only if it or its workspace was closed', async (t) => {
  const { moments } = threeMoments()
  const mayGo = (workspaceState, state) => {
    const documents = [{ id: 'd', key: 'notes', state, revision: 1 }]
    const previous = edited(moments[2], ({ workspaces }) =>
      Object.assign(workspaces[0], { state: workspaceState, documents }),
    )
    const next = edited(previous, ({ workspaces }) => (workspaces[0].documents = []))
    return descendsFrom(next, previous)
  }
  t.same([mayGo('open', 'open'), mayGo('open', 'closed'), mayGo('closed', 'open')], [false, true, true])
})

t.test('a removal is believed when its trace can have expired', async (t) => {
  const previous = threeMoments().moments[2]
  const vanished = edited(previous, ({ workspaces }) => workspaces.pop())
  t.equal(descendsFrom({ ...vanished, prunedUpToRevision: previous.revision }, previous), false)
  t.equal(descendsFrom({ ...vanished, prunedUpToRevision: previous.revision + 1 }, previous), true)
})
