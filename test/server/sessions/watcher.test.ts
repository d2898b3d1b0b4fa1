import { symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import t from 'tap'
import { startHerdr } from '../../support/herdr/index.js'
import { createScene, viewOf } from '../../support/scene.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { eventually, until } from '../../support/until.js'

serveInProcess(t)

const simulated = (t, options = {}) => createScene(t, ['a', 'b', 'c'], { simulated: true, ...options })
const callsTo = (herdr, name) => herdr.requests.filter(({ method }) => method === name).length
const warnings = async (retrace) => (await retrace.get('/v1/status')).warnings

t.test('it subscribes, then asks the version, then takes a snapshot', async (t) => {
  const { herdr } = await simulated(t)
  const order = ['events.subscribe', 'ping', 'session.snapshot']
  t.same(
    herdr.requests
      .map(({ method }) => method)
      .filter((method) => order.includes(method))
      .slice(0, 3),
    order,
  )
  t.equal(herdr.subscribers, 1)
})

for (const version of ['0.8.2', '0.9.2']) {
  for (const pending of ['ping', 'session.snapshot']) {
    t.test(`on ${version}, moves made while ${pending} is pending keep their order`, async (t) => {
      const { herdr, retrace, focus, visited, caughtUp } = await simulated(t, { version })
      await retrace.stop()
      const undo = herdr.intercept(pending, async (_params, proceed) => {
        undo()
        const result = await proceed()
        await focus('w2')
        await focus('w3')
        return result
      })
      await retrace.serve()
      await until(async () => (await visited()).length === 3)
      await caughtUp()
      t.same(await visited(), ['w3', 'w2', 'w1'])
    })
  }
}

t.test('a herdr that is too old is named, with the version needed', { ownProcess: true }, async (t) => {
  const { retrace } = await simulated(t, { version: '0.8.0', serve: false })
  t.match((await retrace.serve()).banner, 'herdr 0.8.0 is too old: retrace needs 0.8.2 or newer')
  t.same(await retrace.get('/v1/partitions'), { items: [] })
})

t.test('a refused or oddly acknowledged subscription is reported, and tried again', async (t) => {
  const { herdr, retrace, inStep } = await simulated(t, { serve: false })
  let undo = herdr.intercept('events.subscribe', () =>
    Promise.reject({ code: 'internal_error', message: 'not today' }),
  )
  await retrace.serve()
  await eventually(t, async () => (await warnings(retrace))[0], /^local: .*not today/)
  undo()
  undo = herdr.intercept('events.subscribe', async () => ({ type: 'ok' }))
  await until(async () => /did not acknowledge/.test(await warnings(retrace)))
  undo()
  await inStep()
  t.same(await warnings(retrace), [])
})

t.test('a stream that keeps ending is tried ever more slowly', { realPaces: true }, async (t) => {
  const { herdr } = await simulated(t)
  const attempts = []
  herdr.intercept('events.subscribe', async () => {
    attempts.push(performance.now())
    throw { code: 'internal_error', message: 'no' }
  })
  herdr.dropSubscribers()
  await until(() => attempts.length === 4)
  t.ok(attempts[3] - attempts[2] >= 350, 'the fourth try waits for its backoff')
})

t.test('bad lines are skipped, and later events still count', async (t) => {
  const { herdr, focus, go } = await simulated(t, { version: '0.9.2' })
  const lines = [
    '{"event":',
    'null',
    '[]',
    '\u0000\u00ff',
    '{"event":"pane_focused"}',
    '{"event":"pane_focused","data":{"pane_id":""}}',
  ]
  herdr.sendToSubscribers(`${[...lines, '{"event":"constructor","data":{}}'].join('\n')}\n`)
  for (const id of ['w3', 'w2']) await focus(id)
  t.has(await go('last'), { target: { herdrId: 'w3' } })
  t.equal(callsTo(herdr, 'events.subscribe'), 1)
})

t.test('events about what is gone, or closes of what is not, change nothing', async (t) => {
  const { herdr, visit, visited, workspaces } = await simulated(t, { version: '0.9.2' })
  await visit('w2')
  const snapshots = callsTo(herdr, 'session.snapshot')
  herdr.sendToSubscribers('{"event":"workspace_closed","data":{"workspace_id":"w1"}}\n')
  herdr.sendToSubscribers('{"event":"pane_focused","data":{"pane_id":"w9:p1"}}\n')
  await until(() => callsTo(herdr, 'session.snapshot') > snapshots)
  await visit('w3')
  t.same(await visited(), ['w3', 'w2', 'w1'])
  t.same(await workspaces('closed'), [])
})

for (const version of ['0.9.1', '0.9.2']) {
  t.test(`on ${version}, the records catch up after more events than herdr keeps`, async (t) => {
    const { herdr, workspaces, summary, focus, seen } = await simulated(t, { version })
    const release = herdr.holdEvents()
    await herdr.call('workspace.close', { workspace_id: 'w3' })
    await focus('w2')
    for (let count = 1; count <= 600; count++)
      await herdr.call('workspace.rename', { workspace_id: 'w1', label: `name ${count}` })
    release()
    await until(async () => (await workspaces())[0].label === 'name 600')
    t.has(await workspaces('closed'), [{ label: 'c' }])
    t.has(await seen(), { herdrId: 'w2:p1' })
    if (version === '0.9.2') await until(async () => (await summary()).gapAt, 'the gap is marked')
  })
}

t.test('an incomplete snapshot ends nothing', async (t) => {
  const { herdr, retrace, open, inStep, workspaces } = await simulated(t)
  const undo = herdr.intercept('session.snapshot', async (_params, proceed) => {
    const result = await proceed()
    return { ...result, snapshot: { ...result.snapshot, panes: [] } }
  })
  await open('d')
  await until(async () => /incomplete snapshot/.test(await warnings(retrace)))
  t.equal((await workspaces()).length, 3)
  undo()
  await inStep()
  t.equal((await workspaces()).length, 4)
})

t.test('a stalled herdr gives a 503, loses nothing, and gets no jump when it wakes', async (t) => {
  const { herdr, retrace, base, visit, summary, inStep } = await simulated(t)
  await visit('w2')
  const jumps = callsTo(herdr, 'workspace.focus')
  const resume = herdr.stall()
  t.has(await retrace.send('POST', `${base}/history/last`), {
    status: 503,
    body: { code: 'partition_offline' },
  })
  t.has(await until(async () => (await summary()).status === 'offline' && summary()), {
    open: { workspaces: 3 },
  })
  resume()
  await inStep()
  t.equal(callsTo(herdr, 'workspace.focus'), jumps)
})

t.test('requests that wait behind an unanswered snapshot share its 503', async (t) => {
  const { herdr, retrace, base } = await simulated(t)
  const before = callsTo(herdr, 'session.snapshot')
  herdr.intercept('session.snapshot', () => new Promise(() => {}))
  const replies = await Promise.all(Array.from({ length: 6 }, () => retrace.send('POST', `${base}/restore`)))
  t.same(new Set(replies.map(({ status }) => status)), new Set([503]))
  t.ok(callsTo(herdr, 'session.snapshot') - before < 5)
})

t.test('after a burst of hops, the order of places is right and herdr was spared', async (t) => {
  const { herdr, focus, visited, go } = await simulated(t, { version: '0.9.2' })
  const release = herdr.holdEvents()
  for (let hop = 0; hop < 160; hop++) await focus(`w${1 + (hop % 2)}`)
  // A poll that found w3 would put it before the hops that are held back.
  let lastHops
  const letPoll = herdr.intercept('pane.current', (_params, answer) => lastHops.then(() => answer()))
  await (lastHops = focus('w3').then(() => focus('w1')))
  letPoll()
  const before = callsTo(herdr, 'pane.get')
  release()
  await until(async () => String(await visited()) === 'w1,w3,w2')
  t.has(await go('last'), { target: { herdrId: 'w3' } })
  t.ok(callsTo(herdr, 'pane.get') - before < 200)
})

t.test('named sessions are found as they start, and kept apart', async (t) => {
  const scene = await createScene(t, ['a', 'b'])
  const work = viewOf(
    scene.home,
    await startHerdr(scene.home, { session: 'work' }),
    scene.retrace,
    'local~work',
  )
  for (const name of ['x', 'y', 'z']) await work.open(name, { focus: name === 'x' })
  await work.inStep()
  await scene.visit('w2')
  await work.visit('w2', 'w3')
  t.has(await work.go('last'), { target: { label: 'y' } })
  t.same(
    (await scene.history()).map(({ label }) => label),
    ['b', 'a'],
  )
  t.equal((await scene.focused()).workspace_id, 'w2')
})

t.test('two spellings of one socket are one partition with one subscription', async (t) => {
  const { herdr, home, retrace } = await simulated(t)
  symlinkSync(dirname(herdr.socket), join(home.path, 'link'))
  const spelling = encodeURIComponent(`${home.path}/link/./herdr.sock`)
  t.has(await retrace.get(`/v1/partitions?herdrSocket=${spelling}`), { items: [{ id: 'local' }] })
  t.equal((await retrace.get('/v1/partitions')).items.length, 1)
  t.equal(herdr.subscribers, 1)
})

t.test(
  'a herdr on a custom socket gets a partition of its own, and is watched again after a restart',
  async (t) => {
    const elsewhere = await createScene(t, ['x'], { serve: false })
    const { retrace } = await createScene(t)
    const [custom] = (await retrace.get(`/v1/partitions?herdrSocket=${elsewhere.herdr.socket}`)).items
    t.match(custom, { id: /^local~socket-[\da-f]+$/, status: 'live', open: { workspaces: 1 } })
    await retrace.stop()
    await retrace.serve()
    await until(async () => (await retrace.get(`/v1/partitions/${custom.uid}`)).status === 'live')
  },
)
