import { renameSync, rmSync } from 'node:fs'
import t from 'tap'
import { createRecoveryScene } from '../../../support/recovery.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

async function richScene(t, options?) {
  const scene = await createRecoveryScene(t, ['a', 'b', 'c'], options)
  const { herdr, home, split } = scene
  await herdr.call('workspace.rename', { workspace_id: 'w1', label: 'first' })
  await split('w1:p1', 'right', 0.3, 'a/right')
  await split('w1:p1', 'down', 0.8, 'a/below')
  await herdr.call('tab.create', { workspace_id: 'w2', cwd: home.directory('b/more'), label: 'more' })
  await scene.observed()
  return { ...scene, before: await scene.shape() }
}

t.test(
  'shells hung up one by one before herdr stops all come back, beside the work done since',
  async (t) => {
    const { herdr, before, shape, restore, restart, paneIds, open, inStep, losses, closed, visit, go } =
      await richScene(t)
    await visit('w3', 'w1')
    await herdr.attach()
    for (const paneId of await paneIds()) await herdr.hangUp([paneId]).then(inStep)
    await restart()
    await open('since', { focus: true })
    const since = await shape()
    t.has(await losses(), { length: 1, 0: { lost: { workspaces: 3, tabs: 4, panes: 6 } } })

    t.has(await restore(), { outcome: 'done' })
    t.same(await shape(), [...before, ...since])
    t.same([await losses(), await closed()], [[], []])
    t.strictSame(await restore(), { outcome: 'nothing', items: [] })
    t.ok((await go('last')).target, 'history goes on')
  },
)

t.test('what a crash left unsaved is added to what herdr brought back', async (t) => {
  const { herdr, home, open, split, observed, shape, restart, restore, focused } = await richScene(t)
  await herdr.saved()
  await split('w1:p3', 'right', 0.25, 'a/new')
  await herdr.call('tab.move', {
    tab_id: (await herdr.call('tab.create', { workspace_id: 'w2', cwd: home.directory('b/new') })).tab.tab_id,
    insert_index: 1,
  })
  await open('d').then(observed)
  const before = await shape()
  await restart(() => herdr.crash())
  const { pane_id } = await focused()
  t.equal((await restore()).items.length, 3)
  t.same(await shape(), before)
  t.equal((await focused()).pane_id, pane_id, 'the user stays where they are')
})

t.test('a dry run changes nothing, and only picks from its plan', async (t) => {
  const { retrace, base, wipe, restore, shape, before } = await richScene(t)
  await wipe()
  const plan = await restore({ dryRun: true })
  t.has(plan, { outcome: 'planned', items: { length: 6 } })
  t.same(await shape(), [])

  await restore({ only: ['c', plan.items[2].id] })
  t.has(await shape(), [{ label: 'first', tabs: [{ root: { cwd: plan.items[2].cwd } }] }, before[2]])
  t.has(await restore({ only: ['c'] }), { outcome: 'nothing' })
  t.match(await retrace.send('POST', `${base}/restore`, { only: ['d'] }), {
    status: 404,
    body: { detail: '"d"' },
  })
  await restore()
  t.same(await shape(), before)
})

t.test('a bare restore takes the newest incident, and the earlier one waits', async (t) => {
  const { retrace, base, wipe, open, inStep, restore, losses, shape } = await createRecoveryScene(t, [
    'a',
    'b',
  ])
  await wipe()
  await open('later').then(inStep)
  await wipe()
  const [, earlier] = await losses()
  await retrace.post(`${base}/losses/${earlier.id}/dismiss`)
  await restore()
  t.has(await shape(), { length: 1, 0: { label: 'later' } })
  t.has(await losses(), [{ id: earlier.id, dismissed: true, workspaceLabels: ['a', 'b'] }])
  await restore({ lossId: earlier.id })
  t.equal((await shape()).length, 3)
})

t.test('what may already be open is skipped unless it is named', async (t) => {
  const { herdr, retrace, open, restore, inStep, shape } = await createRecoveryScene(t)
  await retrace.stop()
  await herdr.stop().then(herdr.forgetSession).then(herdr.start)
  await open('a')
  await retrace.serve().then(inStep)
  const { outcome, items } = await restore()
  t.match(
    { outcome, items },
    {
      outcome: 'done',
      items: [{ code: 'ambiguous', fix: `retrace restore --only ${items[0].workspaceId}` }],
    },
  )
  t.equal((await shape()).length, 3)
  await restore({ only: [items[0].workspaceId] })
  t.equal((await shape()).length, 4)
})

t.test('a tab of 30 panes, nested deeper than herdr applies, comes back', async (t) => {
  const { split, observed, shape, wipe, restore } = await createRecoveryScene(t, ['a'])
  let paneId = 'w1:p1'
  for (let count = 1; count < 30; count++) paneId = await split(paneId, count % 2 ? 'right' : 'down', 0.1)
  await observed()
  const before = await shape()
  await wipe()
  await restore()
  t.same(await shape(), before)
})

t.test('a missing directory fails alone, and its pane fits back in later', async (t) => {
  const { home, wipe, restore, shape, before, losses } = await richScene(t)
  await wipe()
  rmSync(home.directory('a/below'), { recursive: true })
  const { outcome, items } = await restore()
  t.same(
    [outcome, items.filter(({ failed }) => failed).map(({ cwd }) => cwd)],
    ['incomplete', [`${home.path}/a/below`]],
  )
  t.same((await shape()).slice(1), before.slice(1))
  t.has(await losses(), [{ lost: { workspaces: 0, panes: 1 } }])
  home.directory('a/below')
  await restore()
  t.same(await shape(), before)
})

t.test('a folder that has moved is followed, and one with a similar name is not', async (t) => {
  const { home, wipe, restore } = await createRecoveryScene(t, ['app/src', 'apple'])
  await wipe()
  renameSync(`${home.path}/app`, `${home.path}/moved`)
  const { items } = await restore({ directories: [{ from: `${home.path}/app`, to: `${home.path}/moved` }] })
  t.has(items, [
    { cwd: `${home.path}/moved/src`, failed: false },
    { cwd: `${home.path}/apple`, failed: false },
  ])
})

t.test('a tab that herdr refuses does not stop the others', async (t) => {
  const { herdr, wipe, restore, shape, before } = await richScene(t, { simulated: true })
  await wipe()
  const undo = herdr.intercept('tab.create', () =>
    Promise.reject({ code: 'tab_create_failed', message: 'out of terminals' }),
  )
  t.match(
    (await restore()).items.filter(({ failed }) => failed),
    { length: 1, 0: { tabLabel: 'more', reason: 'out of terminals' } },
  )
  undo()
  await restore()
  t.same(await shape(), before)
})

t.test('the restore key says so when herdr refuses a tab', async (t) => {
  const { herdr, retrace, wipe, link } = await richScene(t, { simulated: true })
  await wipe()
  // Otherwise the checklist could take the key.
  await retrace.cli(['restore', '--dismiss'])
  await link()
  herdr.intercept('tab.create', () =>
    Promise.reject({ code: 'tab_create_failed', message: 'out of terminals' }),
  )
  const client = await herdr.attach()
  await client.press('t')
  const screen = await until(async () => /out of terminals|Restored/.exec(await client.screen()), 'an answer')
  t.equal(screen[0], 'out of terminals')
})

for (const [method, nth] of [
  ['workspace.create', 1],
  ['pane.split', 1],
  ['pane.split', 2],
  ['tab.create', 1],
  ['workspace.create', 3],
]) {
  t.test(
    `killed as ${method} number ${nth} succeeds, a second run duplicates nothing`,
    { ownProcess: true },
    async (t) => {
      const { herdr, retrace, wipe, restore, shape, before, inStep, panes } = await richScene(t, {
        simulated: true,
      })
      const ids = (await panes()).map(({ id }) => id)
      await wipe()
      let calls = 0
      herdr.intercept(method, async (_params, proceed) => {
        const result = await proceed()
        if (++calls === nth) await retrace.kill()
        return result
      })
      await t.rejects(restore())
      await until(retrace.isStopped)
      await retrace.serve().then(inStep)
      await restore()
      t.same(await shape(), before)
      t.same(
        (await panes()).map(({ id }) => id),
        ids,
      )
    },
  )
}

t.test('when a reply never comes the restore fails, and the next one goes on from what exists', async (t) => {
  const { herdr, retrace, base, wipe, restore, shape, before } = await richScene(t, { simulated: true })
  await wipe()
  const undo = herdr.intercept('pane.split', (_params, proceed) =>
    proceed().then(() => new Promise(() => {})),
  )
  t.has(await retrace.send('POST', `${base}/restore`), { status: 503 })
  undo()
  await restore()
  t.same(await shape(), before)
})
