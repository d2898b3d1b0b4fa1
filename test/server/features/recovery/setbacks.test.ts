// What the user is told, and can do next, when a reopen or restore does not go to plan.
import { rmSync } from 'node:fs'
import { parse } from 'shell-quote'
import t from 'tap'
import { startHerdr } from '../../../support/herdr/index.js'
import { createRecoveryScene } from '../../../support/recovery.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'
import { createAgentScene } from '../conversations/scene.js'

serveInProcess(t)

const killsServer = { ownProcess: true }
const refusal = () => Promise.reject({ code: 'pane_move_failed', message: 'no room' })

t.test("a fix repeats the caller's options, and works as it stands", async (t) => {
  const { home, retrace, wipe, shape } = await createRecoveryScene(t, ['old/app'])
  await wipe()
  rmSync(`${home.path}/old`, { recursive: true })
  await startHerdr(home, { session: 'other' })
  await until(
    async () =>
      (await retrace.get('/v1/partitions')).items.filter(({ status }) => status === 'live').length === 2,
  )

  const options = [
    '--partition',
    'local',
    '--map',
    `${home.path}/old=${home.path}/new place`,
    '--relaunch',
    'none',
  ]
  const [{ id, fix }] = JSON.parse((await retrace.cli(['restore', '--json', ...options])).stdout).items
  t.same(parse(fix), ['retrace', 'restore', '--only', id, ...options, '--cwd', 'DIR'])
  t.has(await retrace.cli([...parse(fix).slice(1, -1), home.path]), { code: 0 })
  t.has(await shape(), [{ label: 'old/app' }])
})

/** `w1:p1` was the left side of its tab, so its return moves the two live panes out and back. */
async function rearrangingScene(t) {
  const scene = await createRecoveryScene(t, ['a'], { simulated: true })
  await scene.split(await scene.split('w1:p1', 'right', 0.3), 'down', 0.5).then(scene.inStep)
  await scene.herdr.call('pane.close', { pane_id: 'w1:p1' })
  return scene
}

for (const nth of [2, 3, 4]) {
  t.test(`if herdr refuses move ${nth}, the live panes are in their tab and the reply says so`, async (t) => {
    const { herdr, reopen, shape, paneIds } = await rearrangingScene(t)
    let moves = 0
    herdr.intercept('pane.move', (_params, proceed) => (++moves === nth ? refusal() : proceed()))
    t.match(await reopen(), {
      outcome: 'incomplete',
      items: [{ code: 'refused', reason: 'no room; the splits are not as they were' }],
    })
    t.equal((await shape())[0].tabs.length, 1)
    t.equal((await paneIds()).length, 3)
  })
}

t.test('a live pane that herdr will not move back is named', async (t) => {
  const { herdr, reopen } = await rearrangingScene(t)
  let moves = 0
  herdr.intercept('pane.move', (_params, proceed) => (++moves > 1 ? refusal() : proceed()))
  t.match((await reopen()).items, [{ failed: true, reason: 'w1:p2 stayed in a tab of its own' }])
})

/** The server was killed while it reopened `w2`, just after creating the pane. dash takes no launch by itself. */
async function halfReopenedScene(t, SHELL = '/bin/dash', whileDown?) {
  const scene = await createRecoveryScene(t, ['a', 'b', 'older', 'newer'], {
    simulated: true,
    env: { SHELL },
  })
  const { herdr, retrace, launch, standIn, reopen, inStep } = scene
  await launch('w2:p1', `${standIn('vim')} notes`)
  for (const workspace_id of ['w3', 'w2']) await herdr.call('workspace.close', { workspace_id }).then(inStep)
  const undo = herdr.intercept('pane.focus', (_params, proceed) => retrace.kill().then(proceed))
  await t.rejects(reopen())
  undo()
  await whileDown?.(scene)
  await retrace.serve().then(inStep)
  return scene
}

t.test(
  'a shell that took its launch needs no server, and the next reopen goes further back',
  killsServer,
  async (t) => {
    // The next server's start withdraws a launch that has not been taken.
    const { reopen, runs } = await halfReopenedScene(t, '/bin/bash', ({ runs }) => until(() => runs()[1]))
    t.same(runs()[1], runs()[0])
    t.has((await reopen()).items, [{ workspaceLabel: 'older' }])
    t.equal(runs().length, 2)
  },
)

t.test(
  'the next reopen finishes one that was cut short, and the one after goes further back',
  killsServer,
  async (t) => {
    const { reopen, runs } = await halfReopenedScene(t)
    t.has((await reopen()).items, [{ workspaceLabel: 'b', action: 'run', inPlace: true }])
    t.same(await until(() => runs()[1]), runs()[0])
    t.has((await reopen()).items, [{ workspaceLabel: 'older' }])
  },
)

t.test(
  'after another close, a reopen that was cut short is finished only by its id',
  killsServer,
  async (t) => {
    const { herdr, reopen, workspaces } = await halfReopenedScene(t)
    await herdr.call('workspace.close', { workspace_id: 'w4' })
    t.has((await reopen()).items, [{ workspaceLabel: 'newer' }])
    const { id } = (await workspaces()).find(({ label }) => label === 'b')
    t.has((await reopen({ id })).items, [{ action: 'run' }])
    t.has(await reopen({ id }), { outcome: 'nothing' })
  },
)

t.test('a resume that fails after its caller has exited says so in herdr', async (t) => {
  const { herdr, link, startAgent, quitAgent, resume } = await createAgentScene(t, ['a'], { simulated: true })
  await startAgent('w1:p1', 's1')
  await quitAgent('w1:p1')
  await link()
  const client = await herdr.attach()
  herdr.intercept('pane.send_input', () => Promise.reject({ code: 'pane_send_failed', message: 'jammed' }))
  t.has(await resume('s1', { fromHerdrPaneId: 'w1:p1' }), { status: 200 })
  await until(async () => (await client.screen()).includes('jammed'))
})
