import { readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import t from 'tap'
import { createRecoveryScene } from '../../../support/recovery.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

const labelsIn = (items) => items.map(({ label }) => label).join(' ')

async function keyScene(t, names?, options?) {
  const scene = await createRecoveryScene(t, names, options)
  await scene.link()
  const client = await scene.herdr.attach()
  return { ...scene, client }
}

t.test('keyed tabs that finish together are closed, and one press brings them all back', async (t) => {
  const { herdr, retrace, base, client, closed, losses, shape, inStep } = await keyScene(t, ['a'])
  const tabs = []
  for (const key of ['x', 'y', 'z'])
    tabs.push(await retrace.post(`${base}/tabs/${key}/open`, { command: ['sleep', '1000'], focus: false }))
  await inStep()
  await herdr.hangUp(tabs.map(({ herdrPaneId }) => herdrPaneId))
  // herdr 0.8 tells of one exit every 100 ms, and until then a pane may as well have been closed.
  const isToldOf = ({ closedAt }) => Date.now() - Date.parse(closedAt) > 1000
  await until(async () => (await closed()).filter(isToldOf).length === 3, 'three exits')
  t.same(await losses(), [])

  await client.press('u')
  await until(async () => (await closed()).length === 0, 'all three to be back')
  t.equal(labelsIn((await shape())[0].tabs), '1 x y z')
})

t.test(
  "the key passes over a script's tabs, which push nothing out; the route takes the newest",
  async (t) => {
    const scene = await keyScene(t, ['a', 'b'], { settings: 'closed_limit = 4' })
    const { herdr, client, closed, inStep, reopen, shape, open, visit } = scene
    await visit(await open('mine'), 'w1')
    await herdr.call('workspace.close', { workspace_id: 'w3' })
    for (let count = 1; count <= 8; count++) {
      const { tab } = await herdr.call('tab.create', { workspace_id: 'w2', label: `job${count}` })
      await inStep()
      await herdr.call('tab.close', { tab_id: tab.tab_id }).then(inStep)
    }
    await until(async () => labelsIn(await closed()) === 'job8 job7 job6 mine', 'retention')

    await reopen()
    t.equal(labelsIn(await closed()), 'job7 job6 mine')
    await client.press('u')
    await until(async () => labelsIn(await closed()) === 'job7 job6', 'the workspace to be back')
    t.equal(labelsIn(await shape()), 'a b mine')
    await client.press('u')
    await until(async () => labelsIn(await closed()) === 'job6', "a script's tab, with nothing else left")
  },
)

t.test('a close that herdr reports just before it stops is no loss', async (t) => {
  const { herdr, restart, closed, losses } = await createRecoveryScene(t, undefined, { simulated: true })
  const asked = () => herdr.requests.filter(({ method }) => method === 'session.snapshot').length
  const before = asked()
  const answerAgain = herdr.intercept('session.snapshot', () => new Promise(() => {}))
  await herdr.call('workspace.close', { workspace_id: 'w3' })
  await until(() => herdr.hasSentAllEvents() && asked() > before, 'retrace to hear of the close')
  await restart(() => herdr.stop().then(answerAgain))
  t.same([labelsIn(await closed()), await losses()], ['c', []])
})

for (const isWatched of [true, false]) {
  const name = isWatched ? 'that left it at once' : 'that began before retrace did'
  t.test(`herdr saves under home a pane ${name}: it is restored in place`, async (t) => {
    const scene = await createRecoveryScene(t, [], { serve: isWatched })
    const { herdr, home, retrace, launch, standIn, inStep, restore, shape, runs, pane } = scene
    const api = home.directory('api')
    await herdr.call('workspace.create', { cwd: home.path, focus: true })
    await herdr.type('w1:p1', `cd ${api}`)
    await until(async () => (await shape())[0].label === 'api')
    if (!isWatched) await retrace.serve()
    await launch('w1:p1', `${standIn('vim')} notes`)
    // Only its event tells where the pane began.
    if (isWatched) await scene.caughtUp().then(scene.observed)
    const [before, { id }] = [await shape(), await pane('w1:p1')]

    await retrace.stop()
    await herdr.stop()
    // herdr writes this when the shell dies in the last 100 ms of its stop, which a test cannot hit every time.
    const file = join(dirname(herdr.socket), 'session.json')
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll(api, home.path))
    await herdr.start()
    await retrace.serve().then(inStep)

    // Nothing saw herdr stop, so the program runs only when it is asked for.
    t.has(await restore({ run: ['all'] }), { outcome: 'done', items: [{ id, inPlace: true, action: 'run' }] })
    await until(() => runs().length === 2, 'the program to run again')
    t.same([await shape(), runs()[1].cwd], [before, api])
  })
}
