// herdr 0.9.5 keeps a pane whose folder or shell failed at its start, with no process in it.
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import t from 'tap'
import { createRecoveryScene } from '../../../support/recovery.js'
import { keysConfig } from '../../../support/scene.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

const simulated = { version: '0.9.5', simulated: true }
const failedPanes = async (herdr) =>
  (await herdr.call('pane.list')).panes.filter((pane) => pane.restore_error).map(({ pane_id }) => pane_id)

/** Workspace b has a pane in `old` beside its first. `prepare` sets that pane up, and herdr then restarts without the folder. */
async function movedFolderScene(t, prepare?) {
  const scene = await createRecoveryScene(t, ['a', 'b'], simulated)
  const { home, herdr, split, observed, restart, pane } = scene
  await split('w2:p1', 'down', 0.3, 'old')
  await prepare?.(scene)
  await observed()
  const [oldCwd, newCwd] = [`${home.path}/old`, `${home.path}/new`]
  const { id } = await pane('w2:p2')
  await restart(() => herdr.stop().then(() => renameSync(oldCwd, newCwd)))
  t.same(await failedPanes(herdr), ['w2:p2'])
  return { ...scene, id, oldCwd, newCwd }
}

async function runClaude({ herdr, launch, standIn }) {
  await launch('w2:p2', standIn('claude'))
  const report = { pane_id: 'w2:p2', source: 'herdr:claude', agent: 'claude', agent_session_id: 'abc-123' }
  await herdr.call('pane.report_agent_session', report)
}

t.test('restore names the missing folder, and --map puts the program back in the same place', async (t) => {
  const scene = await movedFolderScene(t, async ({ herdr, launch, standIn }) => {
    await herdr.call('pane.rename', { pane_id: 'w2:p2', label: 'notes' })
    await launch('w2:p2', `${standIn('less')} README`)
  })
  const { herdr, retrace, shape, runs, pane, losses, id, oldCwd, newCwd } = scene
  t.match(await retrace.cli(['restore']), { code: 1, stdout: `${oldCwd} is missing` })

  t.match(await retrace.cli(['restore', '--map', `${oldCwd}=${newCwd}`]), {
    code: 0,
    stdout: 'Restored 1 pane',
  })
  t.has((await shape())[1].tabs, [
    { root: { direction: 'down', ratio: 0.3, second: { label: 'notes', cwd: newCwd } } },
  ])
  t.has(await until(() => runs()[1]), { cwd: newCwd })
  t.has(await pane('w2:p3'), { id }, 'under its old record')
  t.same([await failedPanes(herdr), await losses(), await scene.closed()], [[], [], []])
  t.match(await retrace.cli(['restore']), { stdout: 'Nothing to restore.' })
})

t.test(
  'a pane that was an idle shell counts as lost too, and --cwd restores it without moving a window',
  async (t) => {
    const { herdr, retrace, visit, newCwd } = await movedFolderScene(t)
    const [first, second] = [await herdr.attach(), await herdr.attach()]
    await visit('w2:p2')
    await second.press('i')
    herdr.focusByHand('w2:p2')
    t.match(await retrace.cli(['restore', '--cwd', newCwd]), { code: 0, stdout: 'Restored 1 pane' })
    t.has((await herdr.call('pane.get', { pane_id: 'w2:p3' })).pane, { cwd: newCwd })
    t.same([herdr.paneOf(first), herdr.paneOf(second)], ['w2:p3', 'w1:p1'])
  },
)

t.test('its conversation is resumed by restore', async (t) => {
  const { retrace, runs, oldCwd, newCwd } = await movedFolderScene(t, runClaude)
  t.has(await retrace.cli(['restore', '--map', `${oldCwd}=${newCwd}`]), { code: 0 })
  t.match(runs().slice(1), [{ cwd: newCwd, argv: [/claude$/, '--resume', 'abc-123'] }])
})

t.test('its conversation is resumed by resume, in its place', async (t) => {
  const { herdr, retrace, runs, paneIds, losses, base, newCwd } = await movedFolderScene(t, runClaude)
  const [{ id }] = (await retrace.get(`${base}/conversations`)).items
  t.has(await retrace.cli(['resume', id, '--cwd', newCwd]), { code: 0, stderr: '' })
  t.match(runs().slice(1), [{ cwd: newCwd, argv: [/claude$/, '--resume', 'abc-123'] }])
  t.same([await paneIds(), await failedPanes(herdr), await losses()], [['w1:p1', 'w2:p1', 'w2:p3'], [], []])
})

for (const command of [['sleep', '600'], undefined]) {
  t.test(`a tab key opens it anew, ${command ? 'with' : 'without'} a command`, async (t) => {
    const { herdr, retrace, base, id, newCwd } = await movedFolderScene(t, async ({ retrace, base }) => {
      await retrace.send('PUT', `${base}/tabs/review`, { herdrPaneId: 'w2:p2' })
    })
    const opened = await retrace.post(`${base}/tabs/review/open`, { command, cwd: newCwd })
    t.has(opened, { outcome: 'restarted', paneId: id, herdrTabId: 'w2:t1' })
    t.same(await failedPanes(herdr), [])
  })
}

t.test('an agent whose shell failed is not taken for one that herdr is about to resume', async (t) => {
  const scene = await createRecoveryScene(t, ['a', 'b'], simulated)
  const { herdr, retrace, split, observed, restart, runs } = scene
  await split('w2:p1', 'down', 0.5)
  await runClaude(scene).then(observed)
  writeFileSync(herdr.configFile, `${keysConfig}\n[terminal]\ndefault_shell = "/no/such/shell"\n`)
  await restart()
  await until(async () => (await failedPanes(herdr)).length === 3, 'the resume to fail')
  writeFileSync(herdr.configFile, keysConfig)
  await herdr.call('server.reload_config')
  t.match(await retrace.cli(['restore']), { code: 0, stdout: 'Restored 3 panes' })
  t.match(runs().slice(1), [{ argv: [/claude$/, '--resume', 'abc-123'] }])
  t.same(await failedPanes(herdr), [])
})

t.test('a worktree that is gone can be recreated under its open workspace', async (t) => {
  const { herdr, retrace, repository, observed, restart } = await createRecoveryScene(t, ['a'], simulated)
  const { worktree } = await herdr.call('worktree.create', { cwd: repository('repo'), branch: 'topic' })
  await observed()
  await restart(() => herdr.stop().then(() => rmSync(worktree.path, { recursive: true })))
  t.match(await retrace.cli(['restore']), { code: 1, stdout: '--recreate-worktrees' })
  t.has(await retrace.cli(['restore', '--recreate-worktrees']), { code: 0 })
  t.same([existsSync(worktree.path), await failedPanes(herdr)], [true, []])
})

t.test('a failed pane that retrace has never seen alive can be restored', async (t) => {
  const { home, herdr, retrace, inStep } = await createRecoveryScene(t, ['a', 'b'], {
    ...simulated,
    serve: false,
  })
  await herdr.stop()
  rmSync(home.directory('b'), { recursive: true })
  await herdr.start()
  await retrace.serve().then(inStep)
  t.match(await retrace.cli(['restore', '--cwd', home.path]), { code: 0, stdout: 'Restored 1 pane' })
  t.same(await failedPanes(herdr), [])
})
