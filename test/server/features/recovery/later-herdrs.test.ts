// Bringing panes back on herdr 0.9: second windows, reported resume commands, and macOS's limit on a line.
import t from 'tap'
import { createRecoveryScene } from '../../../support/recovery.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

const simulated = { version: '0.9.5', simulated: true }

/** The first window is in w1, and acted last. The second is in w2. */
async function attachTwo({ herdr }, paneId) {
  const [first, second] = [await herdr.attach(), await herdr.attach()]
  await second.press('i')
  herdr.focusByHand(paneId)
  return () => [herdr.paneOf(first), herdr.paneOf(second)]
}

t.test('a restore that rearranges the focused tab moves no window', async (t) => {
  const scene = await createRecoveryScene(t, ['a', 'b'], simulated)
  const { herdr, retrace, split, inStep, restore, shape, base } = scene
  await split('w1:p1', 'right', 0.5)
  await retrace.send('PUT', `${base}/saves/whole`)
  const before = await shape()
  await herdr.call('pane.close', { pane_id: 'w1:p1' }).then(inStep)
  const windows = await attachTwo(scene, 'w1:p2')
  await restore({ fromSave: 'whole' })
  t.same(await shape(), before)
  t.same(windows(), ['w1:p2', 'w2:p1'])
})

t.test('a tab key that was told not to focus moves no window', async (t) => {
  const scene = await createRecoveryScene(t, ['a', 'b'], simulated)
  const { herdr, retrace, split, observed, base } = scene
  await split('w1:p1', 'right', 0.5)
  await herdr.call('pane.zoom', { pane_id: 'w1:p1' }).then(observed)
  const windows = await attachTwo(scene, 'w1:p1')
  const request = { command: ['sleep', '600'], focus: false }
  await retrace.post(`${base}/tabs/beside/open`, { ...request, split: 'down' })
  t.same(windows(), ['w1:p1', 'w2:p1'], 'a split in a zoomed tab')

  await retrace.send('PUT', `${base}/tabs/instead`, { herdrPaneId: 'w1:p1' })
  const { herdrPaneId } = await retrace.post(`${base}/tabs/instead/open`, request)
  t.not(herdrPaneId, 'w1:p1')
  t.same(windows(), [herdrPaneId, 'w2:p1'], 'a restart of the focused pane')
})

t.test("an agent's own resume command is offered at reopen, and not run", async (t) => {
  const { herdr, retrace, launch, standIn, inStep, runs, base } = await createRecoveryScene(
    t,
    ['a', 'b'],
    simulated,
  )
  // The 33rd pane has the id p11, which tells herdr's digits from decimal ones.
  for (let number = 2; number <= 33; number++) {
    await herdr.call('tab.create', { workspace_id: 'w2' })
    if (number < 33)
      await herdr.call('tab.close', { tab_id: (await herdr.call('tab.list')).tabs.at(-1).tab_id })
  }
  await launch('w2:p11', standIn('helper'))
  for (const session of ['first', 'second; rm x']) {
    const resume_argv = ['helper', '--resume', session]
    await herdr.call('pane.report_agent', {
      pane_id: 'w2:p11',
      source: 'own',
      agent: 'helper',
      state: 'idle',
      resume_argv,
    })
    await herdr.saved()
    await until(
      async () => JSON.stringify(await retrace.get('/v1/places')).includes(`--resume ${session}`),
      session,
    )
  }
  await herdr.call('pane.close', { pane_id: 'w2:p11' }).then(inStep)

  const { items } = await retrace.post(`${base}/reopen`)
  t.has(items, [{ action: 'type', command: "helper --resume 'second; rm x'" }])
  t.equal(runs().length, 1)
})

t.test(
  'a command that is longer than macOS lets a terminal take in line mode comes back whole',
  async (t) => {
    const { herdr, standIn, launch, restart, restore, runs } = await createRecoveryScene(t, ['a', 'b'], {
      ...simulated,
      macos: true,
    })
    await launch('w2:p1', `${standIn('less')} ${'x'.repeat(1500)}`)
    await restart()
    herdr.holdLineMode()
    t.has((await restore()).items, [{ action: 'run', inPlace: true }])
    t.same(await until(() => runs()[1]), runs()[0])
  },
)
