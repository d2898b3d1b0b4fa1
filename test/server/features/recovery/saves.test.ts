import t from 'tap'
import { createRecoveryScene } from '../../../support/recovery.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

t.test('a save takes a fresh look, outlasts everything, and restores in part or whole', async (t) => {
  const scene = await createRecoveryScene(t, ['a', 'b', 'c'], { settings: 'closed_limit = 1' })
  const { herdr, home, retrace, base, split, shape, restore, inStep, open } = scene
  const name = 'before/the upgrade 昨日'
  const path = `${base}/saves/${encodeURIComponent(name)}`
  await split('w1:p1', 'down', 0.3, 'a/low')
  await herdr.type('w3:p1', `cd ${home.directory('just now')}`.replace(/ (.*)/, " '$1'"))
  await until(async () => (await shape())[2].tabs[0].root.cwd.endsWith('now'))
  t.has(await retrace.send('PUT', path), { status: 201, body: { name, holds: { workspaces: 3, panes: 4 } } })
  const before = await shape()

  await herdr.call('pane.close', { pane_id: 'w1:p1' }).then(inStep)
  for (const workspace_id of ['w3', 'w2']) await herdr.call('workspace.close', { workspace_id }).then(inStep)
  await open('since')
  const since = (await shape()).at(-1)
  await retrace
    .stop()
    .then(() => retrace.serve())
    .then(inStep)

  await restore({ fromSave: name, only: ['c'] })
  t.same((await shape()).slice(1), [before[2], since])
  await restore({ fromSave: name })
  t.same(await shape(), [...before, since])
  t.has(await restore({ fromSave: name }), { outcome: 'nothing', items: [{ code: 'already_open' }] })

  t.has(await retrace.send('PUT', path), { status: 200, body: { holds: { workspaces: 4 } } })
  t.has((await retrace.get(`${base}/saves`)).items, { length: 1, 0: { name } })
  t.same(
    [(await retrace.send('DELETE', path)).status, (await retrace.send('DELETE', path)).status],
    [204, 204],
  )
  t.has(await retrace.send('POST', `${base}/restore`, { fromSave: name }), {
    status: 404,
    body: { code: 'save_not_found' },
  })
})

t.test('a bad name is refused, an odd one is only a name, and no save is taken blind', async (t) => {
  const { herdr, retrace, base, summary } = await createRecoveryScene(t)
  const put = (name) => retrace.send('PUT', `${base}/saves/${encodeURIComponent(name)}`)
  for (const [name, detail] of [
    [' ', 'blank'],
    ['a\nb', 'control'],
    ['x'.repeat(201), '200'],
  ]) {
    t.match(await put(name), { status: 400, body: { detail } })
  }
  t.has(await put('__proto__'), { status: 201 })
  await herdr.stop()
  await until(async () => (await summary()).status === 'offline')
  t.has(await put('__proto__'), { status: 503 })
  t.has((await retrace.get(`${base}/saves`)).items, [{ name: '__proto__', holds: { panes: 3 } }])
})
