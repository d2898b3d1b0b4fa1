import t from 'tap'
import { quirks } from '../support/herdr/index.js'
import { until } from '../support/until.js'
import { FOCUS, setUp, watchOrder } from './setup.js'

t.test('closing sends no events for what goes along', async (t) => {
  const world = await setUp(t, ['a', 'b', 'c', 'd'])
  const { herdr, split, list } = world
  await herdr.call('tab.create')
  await herdr.call('tab.create')
  for (const paneId of ['w1:p3', 'w4:p1']) await split(paneId)
  const emits = await watchOrder(t, world)

  await emits(() => herdr.call('pane.close', { pane_id: 'w1:p2' }), ['pane.closed'])
  await emits(() => herdr.call('tab.close', { tab_id: 'w1:t3' }), ['tab.closed'])
  await emits(() => herdr.call('pane.close', { pane_id: 'w2:p1' }), ['pane.closed', 'workspace.closed'])
  await emits(() => herdr.call('tab.close', { tab_id: 'w3:t1' }), ['tab.closed', 'workspace.closed'])
  await emits(() => herdr.call('workspace.close', { workspace_id: 'w4' }), ['workspace.closed'])
  t.same(await list('tabs', 'tab_id'), ['w1:t1'])
  t.has(await herdr.call('tab.create'), { tab: { tab_id: 'w1:t4' }, root_pane: { pane_id: 'w1:p5' } })
})

t.test('an exit sends pane_exited alone, whatever goes with it', async (t) => {
  const world = await setUp(t, ['a', 'b', 'c'])
  const { herdr, list } = world
  await herdr.call('tab.create', { focus: true })
  const emits = await watchOrder(t, world)

  await emits(
    () => herdr.type('w1:p2', 'exit'),
    ['pane.exited', ...(quirks.announcesFocusAfterExit ? FOCUS : [])],
  )
  await emits(() => herdr.hangUp(['w2:p1', 'w3:p1']), ['pane.exited', 'pane.exited'])
  await emits(() => herdr.hangUp(['w1:p1']), ['pane.exited'])
  t.same(await list('workspaces', 'workspace_id'), [], 'with no client, nothing takes its place')
})

t.test('where the focus is forced to', async (t) => {
  const world = await setUp(t, ['a', 'b', 'c', 'd', 'e'])
  const { herdr, split, focus } = world
  const emits = await watchOrder(t, world)
  const visit = async (...paneIds) => {
    for (const pane_id of paneIds) await herdr.call('pane.focus', { pane_id })
  }
  const closeFocused = async () => {
    await herdr.call('pane.close', { pane_id: await focus() })
    return focus()
  }

  for (const paneId of ['w1:p1', 'w1:p2', 'w1:p3', 'w1:p4']) await split(paneId)
  await visit('w1:p2', 'w1:p4')
  t.equal(await closeFocused(), 'w1:p2', 'the pane focused before')
  t.equal(await closeFocused(), 'w1:p3', 'then the next pane')

  for (let count = 0; count < 3; count++) await herdr.call('tab.create', { workspace_id: 'w2' })
  await visit('w2:p1', 'w2:p3')
  t.equal(await closeFocused(), 'w2:p2', 'the tab to the left')

  await visit('w1:p1', 'w3:p1')
  t.equal(await closeFocused(), 'w4:p1', 'the workspace below')
  await visit('w1:p1', 'w5:p1')
  t.equal(await closeFocused(), 'w4:p1', 'or above, for the last')

  await emits(() => herdr.call('workspace.close', { workspace_id: 'w1' }), ['workspace.closed', ...FOCUS])
  t.equal(await focus(), 'w4:p1', 'closing an earlier workspace repeats the focus')
})

t.test('closing by keyboard', async (t) => {
  const world = await setUp(t, ['a', 'b', 'c', 'd'])
  const { herdr, split } = world
  await herdr.call('tab.create', { focus: true })
  await split('w1:p2', { focus: true })
  const client = await herdr.attach()
  const emits = await watchOrder(t, world)

  await emits(() => client.press('x'), ['pane.closed', ...FOCUS])
  await emits(() => client.press('shift+x'), ['tab.closed', ...FOCUS])
  await emits(() => client.press('shift+x'), ['workspace.closed', ...FOCUS], 'no tab.closed for the last tab')
  await emits(() => client.press('x'), ['pane.closed', 'workspace.closed', ...FOCUS])
  await client.press('shift+d')
  await until(async () => /Close workspace/.test(await client.screen()), 'the question')
  await emits(() => client.send('enter'), ['workspace.closed', ...FOCUS])
})

t.test('with a client attached, a default workspace replaces the last one unannounced', async (t) => {
  const world = await setUp(t, ['a'])
  const { home, herdr, snapshot } = world
  await herdr.attach()
  const emits = await watchOrder(t, world)
  await emits(() => herdr.hangUp(['w1:p1']), ['pane.exited', ...FOCUS])
  t.has(await snapshot(), { workspaces: [{ workspace_id: 'w2', label: '~' }], panes: [{ cwd: home.path }] })
})
