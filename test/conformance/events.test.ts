import t from 'tap'
import { quirks } from '../support/herdr/index.js'
import { received, setUp } from './setup.js'

const rename = (herdr, label) => herdr.call('tab.rename', { tab_id: 'w1:t1', label })
const replaying = { version: quirks.replaysEvents ? undefined : '0.8.2' }

t.test('events arrive with underscores, and pane events name no tab', async (t) => {
  const { herdr } = await setUp(t)
  const subscription = await herdr.subscribe(['workspace.focused', 'tab.focused', 'pane.focused'])
  await herdr.call('workspace.create', { focus: true })
  await received(subscription, 3)
  const envelope = (event, data) => ({ event, data: { type: event, workspace_id: 'w1', ...data } })
  t.strictSame(
    subscription.events.toSorted((a, b) => a.event.localeCompare(b.event)),
    [
      envelope('pane_focused', { pane_id: 'w1:p1' }),
      envelope('tab_focused', { tab_id: 'w1:t1' }),
      envelope('workspace_focused'),
    ],
  )
})

t.test('0.8: old events are replayed, one for each entry every 100 ms, and live ones wait', async (t) => {
  const { herdr } = await setUp(t, ['a'], replaying)
  for (const label of ['1', '2', '3', '4']) await rename(herdr, label)
  await herdr.call('workspace.rename', { workspace_id: 'w1', label: 'later' })

  const started = performance.now()
  const subscription = await herdr.subscribe(['workspace.renamed', 'tab.renamed'])
  await rename(herdr, 'live')
  const labels = (await received(subscription, 6)).map(({ label }) => label)
  t.same(labels, ['later', '1', '2', '3', '4', 'live'], 'in the order of the entries, not of the events')
  t.ok(performance.now() - started >= 390, 'five passes')
})

t.test('0.8: all types share a ring of 512, and what falls out is lost silently', async (t) => {
  const { herdr } = await setUp(t, ['a'], replaying)
  const subscribeToBoth = () => herdr.subscribe(['workspace.renamed', 'tab.renamed'])
  // The first focus must be in the ring before the counting starts.
  await received(await herdr.subscribe(['pane.focused']), 1)
  await herdr.call('workspace.rename', { workspace_id: 'w1', label: 'oldest' })
  for (let count = 1; count <= 511; count++) await rename(herdr, String(count))
  t.has(await received(await subscribeToBoth(), 2), [{ label: 'oldest' }, { label: '1' }])

  await rename(herdr, '512')
  const late = await subscribeToBoth()
  t.has(await received(late, 2), [{ label: '1' }, { label: '2' }])
  t.notOk(late.ended)
})

t.test('created and closed events carry what the watcher needs', async (t) => {
  const { home, herdr } = await setUp(t)
  const subscriptions = {}
  for (const type of ['pane.created', 'pane.closed', 'tab.closed', 'workspace.closed'])
    subscriptions[type] = await herdr.subscribe([type])
  for (const folder of 'ab') await herdr.call('workspace.create', { cwd: home.directory(folder) })
  const { pane } = await herdr.call('pane.split', { direction: 'down', cwd: home.directory('start') })
  await herdr.call('pane.close', { pane_id: 'w1:p2' })
  await herdr.call('tab.close', { tab_id: 'w2:t1' })
  const first = async (type, count = 1) => (await received(subscriptions[type], count)).at(-1)

  t.strictSame(await first('pane.created', 3), { type: 'pane_created', pane })
  t.strictSame(await first('pane.closed'), { type: 'pane_closed', pane_id: 'w1:p2', workspace_id: 'w1' })
  t.strictSame(await first('tab.closed'), { type: 'tab_closed', tab_id: 'w2:t1', workspace_id: 'w2' })
  t.has(await first('workspace.closed'), {
    workspace_id: 'w2',
    workspace: { label: 'b', number: 2, tab_count: 1 },
  })
})

t.test('layout_updated follows every change of shape', async (t) => {
  const { herdr, split } = await setUp(t)
  const updates = await herdr.subscribe(['layout.updated'])
  await herdr.call('workspace.create')
  await split('w1:p1')
  await split('w1:p2')
  await herdr.call('layout.set_split_ratio', { path: [], ratio: 0.25 })
  await herdr.call('pane.zoom', { pane_id: 'w1:p1' })
  await herdr.call('pane.close', { pane_id: 'w1:p3' })
  await herdr.hangUp(['w1:p2'])
  const layouts = (await received(updates, 7)).map(({ layout }) => layout)
  t.same(
    layouts.map(({ panes, splits, zoomed }) => [panes.length, splits[0]?.ratio, zoomed]),
    [
      [1, undefined, false],
      [2, 0.5, false],
      [3, 0.5, false],
      [3, 0.25, false],
      [3, 0.25, true],
      [2, 0.25, false],
      [1, undefined, false],
    ],
  )
})
