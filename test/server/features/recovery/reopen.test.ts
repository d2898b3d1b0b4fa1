import { rmSync } from 'node:fs'
import t from 'tap'
import { createRecoveryScene } from '../../../support/recovery.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { eventually, until } from '../../../support/until.js'

serveInProcess(t)

/** `w2` has the tabs "edit" (p1 | (p2 / p3)), an unnamed one (p4), and "logs" (p5). */
async function busyScene(t) {
  const scene = await createRecoveryScene(t)
  const { herdr, home, split } = scene
  await herdr.call('workspace.rename', { workspace_id: 'w2', label: 'my work' })
  await herdr.call('tab.rename', { tab_id: 'w2:t1', label: 'edit' })
  await split(await split('w2:p1', 'right', 0.3, 'b/two'), 'down', 0.7, 'b/three')
  await herdr.call('pane.rename', { pane_id: 'w2:p3', label: 'third' })
  await herdr.call('tab.create', { workspace_id: 'w2', cwd: home.directory('b/four') })
  await herdr.call('tab.create', { workspace_id: 'w2', cwd: home.directory('b/five'), label: 'logs' })
  await scene.observed()
  return { ...scene, before: await scene.shape() }
}

t.test('each pane, tab and workspace comes back focused, where and as it was, with its id', async (t) => {
  const { herdr, before, shape, reopen, panes, focused, closed } = await busyScene(t)
  const ids = async () => (await panes()).map(({ id }) => id)
  const original = await ids()
  for (const [kind, index] of [
    ['pane', 1],
    ['pane', 2],
    ['pane', 3],
    ['tab', 1],
    ['tab', 4],
    ['workspace', 1],
    ['workspace', 0],
  ]) {
    const { pane } = await herdr.call('pane.get', { pane_id: (await panes())[index].herdrId })
    await herdr.call(`${kind}.close`, { [`${kind}_id`]: pane[`${kind}_id`] })
    const { outcome, items } = await reopen()
    t.equal(outcome, 'done')
    t.same(await shape(), before, `${kind} of pane ${index}`)
    t.ok(items.map(({ herdrId }) => herdrId).includes((await focused()).pane_id))
    t.same([await ids(), await closed()], [original, []])
  }
  t.strictSame(await reopen(), { outcome: 'nothing', items: [] })
})

t.test('pressing again walks further back, however each was closed', async (t) => {
  const { herdr, before, shape, reopen, closed, inStep } = await busyScene(t)
  await herdr.type('w2:p2', 'exit')
  await until(async () => (await closed()).length === 1)
  await herdr.call('pane.close', { pane_id: 'w2:p5' }).then(inStep)
  await herdr.call('workspace.close', { workspace_id: 'w2' }).then(inStep)
  t.has(await closed(), [
    { kind: 'workspace', label: 'my work', panes: 3 },
    { kind: 'tab', label: 'logs' },
    { kind: 'pane', label: 'two' },
  ])
  const sizes = []
  for (let press = 0; press < 3; press++) sizes.push((await reopen()).items.length)
  t.same(sizes, [3, 1, 1])
  t.same(await shape(), before)
})

t.test('closes that one snapshot finds together still come back newest first', async (t) => {
  const { herdr, closed } = await createRecoveryScene(t, ['a', 'b', 'c', 'd'])
  for (const workspace_id of ['w3', 'w2', 'w4']) await herdr.call('workspace.close', { workspace_id })
  await eventually(t, async () => (await closed()).map(({ label }) => label), ['d', 'b', 'c'])
})

t.test('a pane whose tab has gone brings its tab along, once', async (t) => {
  const { herdr, before, shape, reopen, pane, inStep } = await busyScene(t)
  const { id } = await pane('w2:p1')
  await herdr.call('pane.close', { pane_id: 'w2:p1' }).then(inStep)
  await herdr.call('tab.close', { tab_id: 'w2:t1' })
  const replies = await Promise.all([reopen({ id }), reopen({ id })])
  t.same(replies.map(({ outcome }) => outcome).sort(), ['done', 'nothing'])
  t.same(await shape(), before)
})

t.test('a pane goes back into a tab that is zoomed, and a zoomed tab comes back zoomed', async (t) => {
  const { herdr, before, shape, reopen, observed, seen, focused } = await busyScene(t)
  await herdr.call('pane.close', { pane_id: 'w2:p1' })
  await herdr.call('pane.zoom', { pane_id: 'w2:p3', mode: 'on' })
  await reopen()
  t.same(await shape(), before)
  // herdr reports the reopen's own moves a pass later. The zoom has to be known after them, and before the close.
  await herdr.call('pane.zoom', { pane_id: 'w2:p3', mode: 'on' }).then(seen).then(observed)
  await herdr.call('tab.close', { tab_id: 'w2:t1' })
  await reopen()
  t.has(await focused(), { label: 'third' })
  t.has((await herdr.call('layout.export', { tab_id: (await focused()).tab_id })).layout, { zoomed: true })
})

t.test('automatic labels stay automatic, and custom ones that resemble them stay custom', async (t) => {
  const { herdr, home, open, observed, reopen, focused, shape } = await createRecoveryScene(t, ['a'])
  await open('auto', { label: undefined })
  await open('code/api', { label: 'code' })
  await observed()
  for (const workspace_id of ['w2', 'w3']) {
    await herdr.call('workspace.close', { workspace_id })
    await reopen()
    await herdr.type((await focused()).pane_id, `cd ${home.directory('other')}`)
    await until(async () => (await focused()).cwd.endsWith('other'))
  }
  await herdr.call('tab.move', {
    tab_id: (await herdr.call('tab.create', { workspace_id: (await focused()).workspace_id })).tab.tab_id,
    insert_index: 0,
  })
  t.has(await shape(), [
    { label: 'a' },
    { label: 'other' },
    { label: 'code', tabs: [{ label: '1' }, { label: '2' }] },
  ])
})

t.test('a missing directory is named and its record kept, until a stand-in is given', async (t) => {
  const { herdr, home, retrace, base, reopen, closed, paneIds, focused } = await createRecoveryScene(t)
  const cwd = home.directory('b')
  await herdr.call('workspace.close', { workspace_id: 'w2' })
  rmSync(cwd, { recursive: true })
  t.match(await reopen(), {
    outcome: 'incomplete',
    items: [{ code: 'directory_missing', failed: true, reason: cwd, fix: /^retrace reopen \w+ --cwd DIR$/ }],
  })
  t.same(await paneIds(), ['w1:p1', 'w3:p1'])
  t.has(await closed(), [{ cwd }])
  t.match(await retrace.send('POST', `${base}/reopen`, { cwd: `${cwd}/no` }), {
    status: 400,
    body: { detail: `${cwd}/no` },
  })
  t.has(await reopen({ cwd: home.directory('new') }), { outcome: 'done' })
  t.has(await focused(), { cwd: home.directory('new') })
})

t.test('forgetting needs a current revision, leaves a tombstone, and closes nothing', async (t) => {
  const { herdr, retrace, base, closed, reopen, inStep, workspaces, summary, paneIds } =
    await createRecoveryScene(t)
  const forget = (id, revision) => retrace.send('DELETE', `${base}/records/${id}?baseRevision=${revision}`)
  const stale = (await summary()).revision
  await herdr.call('workspace.close', { workspace_id: 'w2' }).then(inStep)
  const [{ id, revision }] = await closed()
  t.has(await forget(id, stale), { status: 409, body: { code: 'revision_conflict' } })
  t.has(await forget(id, 'another.1'), { status: 409 })
  t.has(await forget('nothing', revision), { status: 404 })
  t.same([(await forget(id, revision)).status, (await forget(id, revision)).status], [204, 204])
  t.has(await reopen(), { outcome: 'nothing' })
  t.has(await workspaces('forgotten'), [{ id, label: '', tabs: [] }])

  const [open] = await workspaces()
  await forget(open.id, revision)
  await inStep()
  t.same(await paneIds(), ['w1:p1', 'w3:p1'])
  t.not((await workspaces())[0].id, open.id)
})

t.test('after a close and a reopen, last does not go where herdr had dropped the user', async (t) => {
  const { herdr, visit, caughtUp, reopen, go } = await createRecoveryScene(t, ['a', 'b', 'c', 'd'])
  // The event of a visit names the pane by an id that the reopen replaces.
  await visit('w4', 'w2').then(caughtUp)
  await herdr.call('workspace.close', { workspace_id: 'w2' })
  await reopen()
  t.has(await go('last'), { target: { label: 'd' } })
})

t.test('a crash that undoes a reopen and a move loses nothing', async (t) => {
  const { herdr, before, shape, reopen, restart, inStep, losses, panes } = await busyScene(t)
  const ids = async () => (await panes()).map(({ id }) => id)
  const original = await ids()
  await herdr.saved()
  await herdr.call('workspace.close', { workspace_id: 'w2' })
  await reopen()
  await herdr.call('pane.move', {
    pane_id: 'w3:p1',
    destination: { type: 'tab', tab_id: 'w1:t1', split: 'down' },
  })
  await inStep()
  await restart(() => herdr.crash())
  t.same([await shape(), await ids(), await losses()], [before, original, []])
})

t.test('a tab that comes back partly by reopen and partly by restore has its tree', async (t) => {
  const { herdr, before, shape, reopen, restore, wipe, observed, go } = await busyScene(t)
  await herdr.call('pane.close', { pane_id: 'w2:p2' })
  await go('forward').then(observed)
  await wipe()
  await reopen()
  await restore()
  t.same(await shape(), before)
})
