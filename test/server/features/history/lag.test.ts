import t from 'tap'
import { createScene } from '../../../support/scene.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

const names = ['a', 'b', 'c', 'd']

for (const version of ['0.8.2', '0.9.1', '0.9.2']) {
  t.test(`on ${version}, last is right straight after switches with no pause`, async (t) => {
    const { focus, go, focused } = await createScene(t, names, { version })
    await go('last')
    // The second path ends where it begins, so only events can show that anything happened.
    for (const path of [
      ['w2', 'w3', 'w4'],
      ['w1', 'w2', 'w3'],
      ['w4', 'w1', 'w4'],
    ]) {
      for (const id of path) await focus(id)
      await go('last')
      t.equal((await focused()).workspace_id, path[1])
    }
  })
}

t.test('a round trip that no look could see still counts', { ownProcess: true }, async (t) => {
  const { retrace, link, visit, focus, go, caughtUp, nudgesDone } = await createScene(t, names, {
    version: '0.9.1',
  })
  await link()
  await visit('w2', 'w1')
  await caughtUp()
  // Frozen, the server cannot look: it learns only from the hooks' signal and the events.
  const pid = await retrace.pid()
  process.kill(pid, 'SIGSTOP')
  for (const id of ['w3', 'w4', 'w1']) await focus(id)
  await nudgesDone()
  process.kill(pid, 'SIGCONT')
  t.has(await go('last'), { target: { herdrId: 'w4' } })
})

t.test('on 0.9.0, moves by hand send no event and still count', async (t) => {
  const { herdr, seen, go } = await createScene(t, names, { version: '0.9.0' })
  const looks = () => herdr.requests.filter(({ method }) => method === 'pane.current').length
  for (const paneId of ['w2:p1', 'w3:p1']) {
    herdr.focusByHand(paneId)
    const before = looks()
    await until(() => looks() > before, 'a poll')
  }
  herdr.focusByHand('w4:p1')
  t.has(await go('last'), { target: { herdrId: 'w3' } })
  t.has(await seen(), { herdrId: 'w3:p1' })
})

t.test('during a long replay the present is followed by looking', async (t) => {
  const { retrace, focus, visit, go, visited, inStep } = await createScene(t, names, {
    serve: false,
    version: '0.8.2',
  })
  for (let count = 0; count < 100; count++) await focus(count % 2 ? 'w1' : 'w2')
  await retrace.serve().then(inStep)
  await visit('w3', 'w4')
  t.has(await go('last'), { target: { herdrId: 'w3' } })
  t.same(await visited(), ['w3', 'w4', 'w1'])
})

t.test('however late a replay comes, the real focus ends at the head', async (t) => {
  const { herdr, retrace, focus, go, caughtUp, visited, inStep } = await createScene(t, names, {
    serve: false,
    simulated: true,
    version: '0.8.2',
  })
  for (const id of ['w4', 'w2', 'w3']) await focus(id)
  await herdr.call('workspace.close', { workspace_id: 'w4' })
  const release = herdr.holdEvents()
  await retrace.serve().then(inStep)
  await go('last')
  release()
  await until(async () => (await visited()).length === 3)
  await caughtUp()
  t.same(await visited(), ['w3', 'w2', 'w1'])
})

t.test('our own switch is known before its event, and the event does not undo later moves', async (t) => {
  const { herdr, visit, go, caughtUp, visited, focus } = await createScene(t, names, { version: '0.9.2' })
  await visit('w2', 'w3')
  await caughtUp()
  const release = herdr.holdEvents()
  await go('last')
  t.same(await visited(), ['w2', 'w3', 'w1'])
  release()

  herdr.intercept('workspace.focus', async (params, proceed) => {
    const result = await proceed()
    if (params.workspace_id === 'w3') await focus('w4')
    return result
  })
  await go('last')
  await caughtUp()
  t.same(await visited(), ['w4', 'w3', 'w2', 'w1'])
})

t.test('after a dropped stream the present focus is right', async (t) => {
  const { herdr, focus, go, summary } = await createScene(t, names, { version: '0.9.2' })
  herdr.dropSubscribers()
  await focus('w3')
  await until(async () => (await summary()).gapAt)
  t.has(await go('last'), { target: { herdrId: 'w1' } })
})

t.test('a place that closes unannounced is passed over', async (t) => {
  const { herdr, visit, go } = await createScene(t, names, { version: '0.9.2' })
  await visit('w2', 'w3', 'w4')
  const undo = herdr.intercept('workspace.focus', async (_params, proceed) => {
    undo()
    await herdr.call('workspace.close', { workspace_id: 'w3' })
    return proceed()
  })
  t.has(await go('last'), { target: { herdrId: 'w2' } })
})
