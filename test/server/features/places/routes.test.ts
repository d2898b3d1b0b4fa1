import t from 'tap'
import { createRecoveryScene } from '../../../support/recovery.js'
import { serveInProcess } from '../../../support/serve-in-process.js'

serveInProcess(t)

const placesOf = async ({ retrace, herdr }) =>
  (await retrace.get(`/v1/places?herdrSocket=${encodeURIComponent(herdr.socket)}`)).items

t.test('the list is up to date with switches made just before it', async (t) => {
  const scene = await createRecoveryScene(t, ['a', 'b', 'c', 'd'])
  await scene.visit('w2', 'w3')
  await scene.focus('w1')
  t.match(await placesOf(scene), [
    { label: 'c › 1', previous: true },
    { label: 'b › 1', previous: undefined },
    { label: 'd › 1', at: undefined },
    { label: 'a › 1', current: true },
  ])
})

t.test('focus takes a workspace, tab or pane, follows a move, and refuses the rest', async (t) => {
  const { herdr, retrace, base, workspaces, focused, split, inStep, visited } = await createRecoveryScene(t)
  await split('w2:p1', 'right', 0.5)
  await inStep()
  const [a, b, c] = await workspaces()
  const focus = ({ id }) => retrace.send('POST', `${base}/records/${id}/focus`)
  t.same((await focus(c)).body, { id: c.id, herdrId: 'w3' })
  await focus(b.tabs[0])
  t.same(await visited(), ['w2', 'w3', 'w1'])

  await herdr.call('pane.move', { pane_id: 'w2:p2', destination: { type: 'new_tab', workspace_id: 'w3' } })
  await focus(b.tabs[0].panes[1])
  t.equal((await focused()).tab_id, 'w3:t2')

  await herdr.call('workspace.close', { workspace_id: 'w1' })
  t.match(await focus(a), { status: 409, body: { code: 'record_not_open' } })
  t.match(await focus({ id: 'w2' }), { status: 404, body: { code: 'record_not_found' } })
  t.equal((await focused()).tab_id, 'w3:t2')
})

t.test('a closed workspace is found by all that it held, and previewed with its layout', async (t) => {
  const scene = await createRecoveryScene(t)
  const { herdr, home, retrace, base } = scene
  await scene.launch(await scene.split('w2:p1', 'down', 0.3, 'deep'), `${scene.standIn('vim')} notes`)
  await herdr.call('tab.create', { workspace_id: 'w2', label: 'logs' })
  await scene.inStep()
  await herdr.call('workspace.close', { workspace_id: 'w2' })
  await scene.inStep()
  const closed = (await placesOf(scene)).filter(({ section }) => section === 'closed')
  t.match(closed, [{ kind: 'workspace', action: 'reopen', label: 'b', detail: 'vim notes' }])
  t.same(closed[0].contents, [`${home.path}/deep`, 'logs'])
  t.match(await retrace.get(`${base}/records/${closed[0].id}/preview`), {
    layout: { direction: 'down' },
    panes: [{ label: 'b' }, { label: 'vim' }],
  })
})

t.test('what a loss took from an open workspace is listed apart from that workspace', async (t) => {
  const scene = await createRecoveryScene(t, ['a'])
  await scene.launch('w1:p1', `${scene.standIn('vim')} notes`)
  await scene.restart()
  const lost = (await placesOf(scene)).filter(({ section }) => section === 'lost')
  t.match(lost, [{ kind: 'pane', detail: 'vim notes', note: 'interrupted', forgettable: false }])
})
