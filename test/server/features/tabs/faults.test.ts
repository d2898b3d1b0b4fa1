import { join } from 'node:path'
import t from 'tap'
import { blockWrites } from '../../../support/block-writes.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'
import { createTabScene } from './scene.js'

serveInProcess(t)

const simulated = { simulated: true }
const refuse = () => Promise.reject({ code: 'internal_error', message: 'no' })

t.test('when herdr does not answer, the caller gets a 503 and nothing opens', async (t) => {
  const { herdr, openKey, tryOpen, inStep, paneIds } = await createTabScene(t, simulated)
  await openKey('live')
  await inStep()
  const resume = herdr.stall()
  t.has(await Promise.all(['live', 'new', 'new'].map((key) => tryOpen(key))), [
    { status: 503 },
    { status: 503 },
    { status: 503 },
  ])
  resume()
  t.has(await openKey('live'), { outcome: 'focused' })
  t.has(await openKey('new'), { outcome: 'opened' })
  t.equal((await paneIds()).length, 4)
})

t.test('an open that waits for its destination holds up no snapshot, and makes one tab', async (t) => {
  const { herdr, openKey, handle, inStep, paneIds } = await createTabScene(t, simulated)
  let answer
  const undo = herdr.intercept('pane.get', (_params, proceed) =>
    answer ? proceed() : new Promise((resolve) => (answer = resolve)).then(proceed),
  )
  const opening = openKey('k', { herdrPaneId: 'w1:p1' })
  await until(() => answer)
  await herdr.call('tab.create', { workspace_id: 'w1' })
  await inStep()
  undo()
  answer()
  const { paneId, outcome } = await opening
  t.has(await handle('GET', 'k'), { body: { paneId } })
  t.same([outcome, (await paneIds()).length], ['opened', 4])
})

for (const [method, body] of [
  ['pane.focus', {}],
  ['pane.move', { split: 'right' }],
]) {
  t.test(`a tab left half made by a refused ${method} is closed again`, async (t) => {
    const { herdr, tryOpen, handle, paneIds, closed } = await createTabScene(t, simulated)
    herdr.intercept(method, refuse)
    t.has(await tryOpen('k', body), { status: 502 })
    t.has(await handle('GET', 'k'), { status: 404 })
    t.same([await paneIds(), await closed()], [['w1:p1', 'w2:p1'], []])
  })
}

t.test('a live tab that cannot be focused is a failure, not a second tab', async (t) => {
  const { herdr, openKey, tryOpen, paneIds } = await createTabScene(t, simulated)
  await openKey('k')
  herdr.intercept('pane.focus', refuse)
  t.has(await tryOpen('k'), { status: 502, body: { code: 'herdr_refused' } })
  t.equal((await paneIds()).length, 3)
})

t.test('a reply without ids is a failure, and the tab that it hid is found next time', async (t) => {
  const { herdr, openKey, tryOpen, paneIds } = await createTabScene(t, simulated)
  const undo = herdr.intercept('layout.apply', (_params, proceed) => proceed().then(() => ({ layout: {} })))
  t.has(await tryOpen('k'), { status: 503 })
  undo()
  t.has(await openKey('k'), { outcome: 'focused' })
  t.equal((await paneIds()).length, 3)
})

for (const [isMade, outcome] of [
  [true, 'focused'],
  [false, 'opened'],
]) {
  t.test(
    `killed ${isMade ? 'after' : 'before'} herdr made the tab, the next open leaves one`,
    { ownProcess: true },
    async (t) => {
      const { herdr, retrace, openKey, inStep, runs } = await createTabScene(t, simulated)
      const undo = herdr.intercept('layout.apply', async (_params, proceed) => {
        if (isMade) await proceed()
        await retrace.kill()
        return refuse()
      })
      await t.rejects(openKey('k'))
      await until(retrace.isStopped).then(undo)
      const stranger = (await herdr.call('tab.create', { workspace_id: 'w1' })).root_pane.pane_id
      await retrace.serve().then(inStep)
      const reply = await openKey('k')
      t.same([reply.outcome, reply.herdrPaneId === stranger, runs().length], [outcome, false, 1])
    },
  )
}

t.test('on a full disk the tab opens once, says that it is not stored, and is not', async (t) => {
  const { retrace, summary, openKey, handle, paneIds } = await createTabScene(t)
  await blockWrites(join(retrace.locations.partitions, (await summary()).uid, 'records.json'))
  t.has(await openKey('k'), { outcome: 'opened', persisted: false })
  t.has(await openKey('k'), { outcome: 'focused', persisted: false })
  t.has(await handle('GET', 'k'), { status: 404 })
  t.has(await handle('PUT', 'other', { herdrPaneId: 'w1:p1' }), { status: 507 })
  t.has(await handle('GET', 'other'), { status: 404 })
  t.equal((await paneIds()).length, 3)
})
