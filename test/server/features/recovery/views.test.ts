import t from 'tap'
import { createRecoveryScene } from '../../../support/recovery.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

/** `b` has two tabs. The second is the active one, and is zoomed on the second of its two panes. The user is in `a`. */
async function zoomedScene(t) {
  const scene = await createRecoveryScene(t, ['a', 'b'])
  const { home, herdr, split, visit, observed } = scene
  await herdr.call('tab.create', { workspace_id: 'w2', cwd: home.directory('second') })
  const deep = await split('w2:p2', 'right', 0.5, 'deep')
  await visit(deep)
  await herdr.call('pane.zoom', { pane_id: deep, mode: 'on' })
  await visit('w1')
  await observed()
  const view = async () => {
    const { pane_id, cwd } = await scene.focused()
    return [cwd.split('/').at(-1), (await herdr.call('pane.layout', { pane_id })).layout.zoomed].join()
  }
  return { ...scene, view, comesTo: (expected) => until(async () => (await view()) === expected, expected) }
}

t.test(
  'a restore moves nobody, and the active tab, pane and zoom are there when the user enters',
  async (t) => {
    const { herdr, wipe, open, restore, focus, view, comesTo, observed } = await zoomedScene(t)
    await wipe()
    await open('here', { focus: true })
    const { items } = await restore()
    await observed()
    t.equal(await view(), 'here,false')
    const workspace = items.at(-1).herdrId.split(':')[0]
    await focus(workspace)
    t.ok(await comesTo('deep,true'))

    await herdr.call('tab.focus', { tab_id: `${workspace}:t1` })
    await focus('w1').then(observed)
    await focus(workspace).then(observed)
    t.equal(await view(), 'b,false', 'it is set only once')
  },
)

t.test('a jump to one pane of a restored workspace ends in that pane', async (t) => {
  const { retrace, base, wipe, open, restore, view, observed, seen } = await zoomedScene(t)
  await wipe()
  await open('here', { focus: true })
  const { id } = (await restore()).items.find(({ cwd }) => cwd.endsWith('/b'))
  await retrace.post(`${base}/records/${id}/focus`)
  await seen().then(observed)
  t.equal(await view(), 'b,false')
})

t.test('a view that was never entered survives the next loss', async (t) => {
  const { wipe, open, restore, focus, comesTo } = await zoomedScene(t)
  await wipe()
  await open('here', { focus: true })
  await restore()
  await wipe()
  const { items } = await restore()
  await focus(items.find(({ workspaceLabel }) => workspaceLabel === 'b').herdrId.split(':')[0])
  t.ok(await comesTo('deep,true'))
})

t.test('reopening a workspace lands in its view', async (t) => {
  const { herdr, reopen, comesTo } = await zoomedScene(t)
  await herdr.call('workspace.close', { workspace_id: 'w2' })
  await reopen()
  t.ok(await comesTo('deep,true'))
})
