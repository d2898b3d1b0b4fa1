import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { createScene } from '../../../support/scene.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

t.test('last goes to the previous workspace, and again comes back', async (t) => {
  const { visit, go, focused, history } = await createScene(t)
  t.strictSame(await go('last'), { outcome: 'nothing' })
  t.equal((await focused()).workspace_id, 'w1')

  await visit('w2', 'w3')
  t.has(await go('last'), { outcome: 'focused', target: { kind: 'workspace', herdrId: 'w2', label: 'b' } })
  t.equal((await focused()).workspace_id, 'w2')
  t.same(
    (await history()).map(({ label, previous }) => [label, previous]),
    [
      ['b', false],
      ['c', true],
      ['a', false],
    ],
  )
  await go('last')
  t.equal((await focused()).workspace_id, 'w3')
})

t.test('the tab toggle stays in its workspace, while the others cross', async (t) => {
  const { herdr, visit, go, focused } = await createScene(t)
  await herdr.call('tab.create', { workspace_id: 'w1' })
  await visit('w1:t2', 'w2')
  t.strictSame(await go('last', { scope: 'tab' }), { outcome: 'nothing' })
  await visit('w1')
  await go('last', { scope: 'tab' })
  t.equal((await focused()).tab_id, 'w1:t1')
  await go('last')
  t.equal((await focused()).tab_id, 'w2:t1')
  await go('last', { scope: 'pane' })
  t.equal((await focused()).pane_id, 'w1:p1')
})

t.test('presses that arrive together each take one step', async (t) => {
  const { visit, go, focused } = await createScene(t)
  await visit('w2', 'w3')
  const jumps = await Promise.all([1, 2, 3].map(() => go('last')))
  t.same(jumps.map(({ target }) => target.herdrId).sort(), ['w2', 'w2', 'w3'])
  t.equal((await focused()).workspace_id, 'w2')
})

t.test('history is newest first, without repeats, and 50 long at most', async (t) => {
  const names = Array.from({ length: 53 }, (_, index) => `n${index}`)
  const { herdr, focus, history, seen } = await createScene(t, names, { version: '0.9.2' })
  const ids = (await herdr.call('workspace.list')).workspaces.map(({ workspace_id }) => workspace_id)
  for (const id of [...ids, ids[50]]) await focus(id)
  await seen()
  await until(async () => (await history())[1]?.label === 'n52' && (await history())[49]?.label === 'n3')
  t.same(
    (await history()).map(({ label }) => label),
    ['n50', 'n52', 'n51', ...names.slice(3, 50).reverse()],
  )
})

t.test('the file is not rewritten when herdr repeats the present focus', async (t) => {
  const { herdr, retrace, summary, visit, caughtUp } = await createScene(t, ['a', 'b'], { version: '0.9.2' })
  await visit('w2')
  const file = join(retrace.locations.partitions, (await summary()).uid, 'visits.json')
  await until(() => JSON.parse(readFileSync(file, 'utf8')).recent.workspace.length === 1)
  const writtenAt = statSync(file).mtimeMs
  herdr.sendToSubscribers('{"event":"pane_focused","data":{"pane_id":"w2:p1"}}\n')
  await caughtUp()
  t.equal(statSync(file).mtimeMs, writtenAt)
})

t.test(
  'history survives a kill of the server, and a replay of old events does not disturb it',
  { ownProcess: true },
  async (t) => {
    const { retrace, summary, focus, visit, caughtUp, history } = await createScene(t)
    for (const id of ['w3', 'w2', 'w1', 'w3', 'w1']) await focus(id)
    await caughtUp()
    await visit('w2')
    const [{ id }] = await history()
    const file = join(retrace.locations.partitions, (await summary()).uid, 'visits.json')
    await until(() => JSON.parse(readFileSync(file, 'utf8')).here.workspaceId === id)
    // Until the last visit is stored, late events may still fill in the hops before it.
    const before = await history()

    await retrace.kill()
    await retrace.serve()
    t.same(await history(), before)
    // The replay can outlast one wait.
    await caughtUp()
    await caughtUp()
    t.same(await history(), before, 'also once the replay is over')
  },
)

t.test('moves made while the server was down are read from a replay', async (t) => {
  const { retrace, focus, go } = await createScene(t, undefined, { version: '0.8.2' })
  await retrace.stop()
  for (const id of ['w3', 'w2']) await focus(id)
  await retrace.serve()
  t.has(await go('last'), { target: { herdrId: 'w3' } })
})

t.test('a reported visit becomes the previous place', async (t) => {
  const { herdr, retrace, base, workspaces, visit, go, inStep } = await createScene(t)
  await visit('w2')
  const { id } = (await workspaces())[2]
  t.equal((await retrace.send('POST', `${base}/history`, { id })).status, 204)
  t.has(await go('last'), { target: { id } })

  await herdr.call('workspace.close', { workspace_id: 'w3' })
  await inStep()
  t.has(await retrace.send('POST', `${base}/history`, { id }), {
    status: 409,
    body: { code: 'record_not_open' },
  })
  t.has(await retrace.send('POST', `${base}/history`, { id: 'w1' }), {
    status: 404,
    body: { code: 'record_not_found' },
  })
})
