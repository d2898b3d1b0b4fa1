import { writeFileSync } from 'node:fs'
import t from 'tap'
import { isReal, startHerdr } from '../../../support/herdr/index.js'
import { viewOf } from '../../../support/scene.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'
import { createTabScene } from './scene.js'

serveInProcess(t)

const needsProcesses = { skip: !isReal && 'needs real shells: set HERDR_BIN' }

t.test('a key follows its pane through a move and a handoff', async (t) => {
  const { herdr, openKey, focused, summary, inStep, handle } = await createTabScene(t)
  const { herdrPaneId, paneId } = await openKey('k')
  await handle('GET', 'k')
  await herdr.call('pane.move', {
    pane_id: herdrPaneId,
    destination: { type: 'tab', tab_id: 'w2:t1', split: 'down' },
  })
  const moved = { outcome: 'focused', paneId, herdrTabId: 'w2:t1', herdrPaneId: 'w2:p2' }
  t.has(await openKey('k'), moved)
  t.equal((await focused()).pane_id, 'w2:p2')
  await inStep()
  await herdr.handoff()
  await until(async () => (await summary()).gapAt).then(inStep)
  t.has(await openKey('k'), moved)
})

t.test("after a restart this request's command runs once, in the same place", async (t) => {
  const { tool, openKey, split, observed, restart, shape, ranTimes, losses, closed, handle } =
    await createTabScene(t)
  const first = await openKey('k')
  await split(first.herdrPaneId, 'down', 0.7).then(observed)
  await ranTimes(1)
  const before = await shape()
  await restart()
  const replies = await Promise.all([1, 2, 3].map(() => openKey('k', { command: [tool, 'again'] })))
  t.same(replies.map(({ outcome }) => outcome).sort(), ['focused', 'focused', 'restarted'])
  t.has((await handle('GET', 'k')).body, { paneId: first.paneId, herdrTabId: first.herdrTabId })
  t.same(
    (await ranTimes(2)).map(({ argv }) => argv),
    [[tool], [tool, 'again']],
  )
  t.same([await shape(), await losses(), await closed()], [before, [], []])
})

t.test('a pane that runs something else is only focused, and the reply says so', async (t) => {
  const { openKey, restart, launch, runs, ranTimes, handle } = await createTabScene(t)
  const { herdrPaneId } = await openKey('k')
  await ranTimes(1).then(() => handle('GET', 'k'))
  await restart()
  await launch(herdrPaneId, 'sleep 1000')
  t.has(await openKey('k'), { outcome: 'focused', herdrPaneId, otherProgram: 'sleep' })
  t.equal(runs().length, 1)
})

t.test('a key comes back with its pane by reopen and by restore', async (t) => {
  const { herdr, openKey, handle, reopen, restore, wipe, inStep, paneIds } = await createTabScene(t)
  const { paneId, herdrTabId } = await openKey('k')
  await inStep()
  await herdr.call('tab.close', { tab_id: herdrTabId }).then(inStep)
  t.has(await handle('GET', 'k'), { status: 404 })
  await reopen()
  t.has(await handle('GET', 'k'), { body: { paneId } })
  await wipe()
  await restore()
  t.has(await openKey('k'), { outcome: 'restarted', paneId })
  t.equal((await paneIds()).length, 3)
})

t.test('a key does not pass to a newcomer with its old id, nor to another session', async (t) => {
  const { herdr, home, retrace, openKey, handle, inStep, restart, paneIds } = await createTabScene(t)
  await herdr.saved()
  const { herdrPaneId } = await openKey('k')
  await handle('GET', 'k')
  const work = viewOf(home, await startHerdr(home, { session: 'work' }), retrace, 'local~work')
  await work.open('x').then(work.inStep)
  t.has(await retrace.send('GET', `${work.base}/tabs/k`), { status: 404 })

  await restart(() => herdr.crash())
  t.equal((await herdr.call('tab.create', { workspace_id: 'w1' })).root_pane.pane_id, herdrPaneId)
  await inStep()
  t.has(await openKey('k'), { outcome: 'opened' })
  t.ok((await paneIds()).includes(herdrPaneId), "the newcomer's shell is untouched")
})

t.test('a key that ended with its tab stays ended when a crash brings the tab back', async (t) => {
  const { herdr, openKey, handle, inStep, restart, pane, caughtUp, observed } = await createTabScene(t)
  const { herdrPaneId, herdrTabId, paneId } = await openKey('k')
  await herdr.saved().then(inStep)
  await herdr.call('tab.close', { tab_id: herdrTabId })
  // Only its event shows that the tab was closed, and not lost in the crash.
  await caughtUp().then(observed)
  await restart(() => herdr.crash())
  t.has(await pane(herdrPaneId), { id: paneId })
  t.has(await handle('GET', 'k'), { status: 404 })
})

t.test('a command that its tool typed into a slow shell is not taken for dead', needsProcesses, async (t) => {
  const { herdr, home, tool, openKey, handle, ranTimes } = await createTabScene(t)
  writeFileSync(`${home.path}/.bashrc`, 'sleep 2.4\n')
  const { pane_id } = (await herdr.call('tab.create', { workspace_id: 'w1' })).root_pane
  await herdr.type(pane_id, tool)
  await handle('PUT', 'k', { herdrPaneId: pane_id })
  t.has(await openKey('k'), { outcome: 'focused', herdrPaneId: pane_id })
  t.equal((await ranTimes(1)).length, 1)
})

t.test('a shell with a suspended job is not replaced', needsProcesses, async (t) => {
  const { herdr, launch, pane, openKey, handle } = await createTabScene(t)
  await launch('w1:p1', 'sleep 1000')
  await handle('PUT', 'k', { herdrPaneId: 'w1:p1' })
  await herdr.call('pane.send_keys', { pane_id: 'w1:p1', keys: ['ctrl+z'] })
  await until(async () => !(await pane('w1:p1')).program)
  t.has(await openKey('k'), { outcome: 'focused', otherProgram: 'a background job' })
})

t.test('a shell that is asking a question is not replaced', needsProcesses, async (t) => {
  const { herdr, openKey, handle, screenOf } = await createTabScene(t)
  await herdr.type('w1:p1', 'read -p "Delete""? " answer')
  await until(async () => (await screenOf('w1:p1')).includes('Delete?'))
  await handle('PUT', 'k', { herdrPaneId: 'w1:p1' })
  t.has(await openKey('k'), { outcome: 'focused', herdrPaneId: 'w1:p1' })
})

t.test('a shell with a line that has not been entered is replaced only once that is gone', async (t) => {
  const { herdr, openKey, handle, screenOf } = await createTabScene(t)
  const shows = (pattern) => until(async () => pattern.test((await screenOf('w1:p1')).trimEnd()))
  await handle('PUT', 'k', { herdrPaneId: 'w1:p1' })
  await herdr.call('pane.send_text', { pane_id: 'w1:p1', text: 'git commit -m "a long thought' })
  await shows(/thought$/)
  t.has(await openKey('k'), { outcome: 'focused', otherProgram: 'a line that has not been entered' })
  await herdr.call('pane.send_keys', { pane_id: 'w1:p1', keys: ['ctrl+c'] })
  await shows(/[$#]$/)
  t.has(await openKey('k'), { outcome: 'restarted' })
})

t.test('of two keys on one idle pane, only one restarts it', async (t) => {
  const { openKey, handle, paneIds } = await createTabScene(t)
  for (const key of ['x', 'y']) await handle('PUT', key, { herdrPaneId: 'w1:p1' })
  const replies = await Promise.all([openKey('x'), openKey('y')])
  t.same(replies.map(({ outcome }) => outcome).sort(), ['focused', 'restarted'])
  t.equal((await paneIds()).length, 2)
})
