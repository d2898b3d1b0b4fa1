import t from 'tap'
import { FOCUS, received, setUp, watchOrder } from './setup.js'

const move = async (herdr, pane_id, destination, focus = false) =>
  (await herdr.call('pane.move', { pane_id, destination, focus })).move_result

t.test('a pane that changes workspace gets a new id, and the old one is an alias', async (t) => {
  const { herdr, pane, split } = await setUp(t, ['a', 'b'])
  const { terminal_id } = (await split('w1:p1')).pane
  const moves = await herdr.subscribe(['pane.moved'])
  const result = await move(herdr, 'w1:p2', { type: 'tab', tab_id: 'w2:t1', split: 'down', ratio: 0.25 })
  const previous = { previous_pane_id: 'w1:p2', previous_tab_id: 'w1:t1', previous_workspace_id: 'w1' }

  t.has(result, {
    ...previous,
    changed: true,
    pane: { pane_id: 'w2:p2', tab_id: 'w2:t1', terminal_id },
    focused_pane_id: 'w2:p1',
    source_layout: { tab_id: 'w1:t1' },
    target_layout: { splits: [{ direction: 'down', ratio: 0.25 }] },
  })
  const [event] = await received(moves, 1)
  t.strictSame(event, { type: 'pane_moved', ...previous, pane: result.pane })
  t.equal((await pane('w1:p2')).pane_id, 'w2:p2')
  await herdr.handoff()
  await t.rejects(pane('w1:p2'), { code: 'pane_not_found' }, 'until a handoff')
})

t.test('a move announces containers as closed and created', async (t) => {
  const world = await setUp(t, ['a', 'b'])
  const { herdr, split } = world
  await split('w1:p1')
  const emits = await watchOrder(t, world)

  const toTab = await emits(
    () => move(herdr, 'w1:p2', { type: 'new_tab', label: 'out' }),
    ['tab.created', 'pane.moved'],
  )
  t.has(toTab, { pane: { pane_id: 'w1:p2' }, created_tab: { tab_id: 'w1:t2', label: 'out' } })

  const back = { type: 'tab', tab_id: 'w1:t1', split: 'right', target_pane_id: 'w1:p1' }
  t.has(await emits(() => move(herdr, 'w1:p2', back), ['tab.closed', 'pane.moved']), {
    closed_tab_id: 'w1:t2',
  })

  const away = await emits(
    () => move(herdr, 'w2:p1', { type: 'new_workspace', tab_label: 'kept' }, true),
    ['tab.closed', 'workspace.closed', 'workspace.created', 'tab.created', 'pane.moved', ...FOCUS],
  )
  t.has(away, {
    pane: { pane_id: 'w3:p1', focused: true },
    closed_workspace_id: 'w2',
    created_workspace: { workspace_id: 'w3', label: 'b' },
    created_tab: { label: 'kept' },
  })
})

t.test('moves that do nothing', async (t) => {
  const { herdr, split } = await setUp(t, ['a', 'b'])
  await split('w1:p1')
  const into = { type: 'tab', tab_id: 'w1:t1', split: 'down' }
  t.has(await move(herdr, 'w1:p2', into), { changed: false, reason: 'same_tab' })
  await t.rejects(move(herdr, 'w2:p1', { ...into, target_pane_id: 'w1:p9' }), {
    code: 'target_pane_not_found',
  })
  await herdr.call('pane.zoom', { pane_id: 'w1:p1' })
  t.has(await move(herdr, 'w2:p1', into), { changed: false, reason: 'zoomed_tab' })
  t.has(await move(herdr, 'w1:p2', { type: 'new_tab' }), { changed: false, reason: 'zoomed_tab' })
})

t.test('swap and zoom take the focus, even from another workspace', async (t) => {
  const { herdr, split, focus, snapshot } = await setUp(t, ['a', 'b'])
  await split('w2:p1', { ratio: 0.3 })
  const swap = async (source_pane_id, target_pane_id) =>
    (await herdr.call('pane.swap', { source_pane_id, target_pane_id })).swap
  const zoom = async (pane_id, mode) => (await herdr.call('pane.zoom', { pane_id, mode })).zoom

  t.has(await swap('w2:p2', 'w1:p1'), { changed: false, reason: 'cross_tab' })
  t.has(await swap('w2:p2', 'w2:p1'), {
    changed: true,
    layout: { panes: [{ pane_id: 'w2:p2' }, { pane_id: 'w2:p1' }], splits: [{ ratio: 0.3 }] },
  })
  t.equal(await focus(), 'w2:p2')

  t.has(await zoom('w1:p1', 'on'), { zoomed: false, reason: 'single_pane', focus_changed: true })
  t.has(await zoom('w2:p1', 'on'), { zoomed: true, zoom_changed: true, focus_changed: true })
  t.has(await zoom('w2:p1', 'on'), { changed: false, reason: 'already_zoomed' })
  t.equal(await focus(), 'w2:p1')
  t.equal((await snapshot()).layouts[1].panes.length, 2, 'a zoomed tab lists all its panes')
  await split('w2:p1')
  t.equal((await snapshot()).layouts[1].zoomed, false, 'a split ends the zoom')
})
