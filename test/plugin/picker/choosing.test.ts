import { execFileSync } from 'node:child_process'
import { existsSync, rmSync } from 'node:fs'
import t from 'tap'
import { createAgentScene } from '../../server/features/conversations/scene.js'
import { startHerdr } from '../../support/herdr/index.js'
import { createRecoveryScene } from '../../support/recovery.js'
import { keysConfig, viewOf } from '../../support/scene.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { withoutTmux } from '../../support/tmux.js'
import { until } from '../../support/until.js'
import { openPicker } from './scene.js'

serveInProcess(t)

const options = { skip: withoutTmux }
const labels = async ({ shape }) => (await shape()).map(({ label }) => label)

t.test('the key opens it, and Enter alone goes back without a trace in history', options, async (t) => {
  const key = '[[keys.command]]\nkey = "prefix+f"\ntype = "plugin_action"\ncommand = "retrace.picker"'
  const scene = await createRecoveryScene(t, ['api', 'web', 'docs'], { config: `${keysConfig}\n${key}` })
  await scene.link()
  const client = await scene.herdr.attach()
  await scene.visit('w3', 'w2', await scene.split('w2:p1', 'right', 0.5))
  await client.press('f')
  await until(async () => /> docs › 1 .*↩ previous/.test(await client.screen()), 'the picker')
  await client.send('enter')
  await until(async () => (await scene.focused()).pane_id !== 'w2:p2', 'the jump')
  await until(async () => !/esc close/.test(await client.screen()), 'the picker to close')
  t.equal((await scene.focused()).pane_id, 'w3:p1', 'past the pane beside this one, which is in sight anyway')
  // From herdr 0.9 the picker is out of sight as soon as the focus has moved, before the server has its answer.
  await scene.seen()
  t.same(await scene.visited('pane'), ['w3:p1', 'w2:p2', 'w2:p1', 'w1:p1'])
})

t.test('on herdr 0.9, a failure after the focus has moved shows where the user is', async (t) => {
  const scene = await createRecoveryScene(t, ['api', 'web'], { version: '0.9.5', simulated: true })
  await scene.link()
  const client = await scene.herdr.attach()
  await scene.visit('w2', 'w1')
  scene.herdr.intercept('pane.focus', async (_params, proceed) => {
    await proceed()
    throw { code: 'internal_error', message: 'out of order' }
  })
  await scene.herdr.call('plugin.action.invoke', { action_id: 'retrace.picker' })
  await until(async () => /tab filter/.test(await client.screen()), 'the picker')
  await client.send('enter')
  await until(async () => /out of order/.test(await client.screen()), 'the failure')
  t.equal((await scene.focused()).pane_id, 'w2:p1')
})

t.test('with no previous place, Enter alone stays', options, async (t) => {
  const scene = await createRecoveryScene(t)
  const picker = await openPicker(scene)
  await picker.press('Enter')
  await picker.ended()
  t.equal((await scene.focused()).pane_id, 'w1:p1')
})

t.test('it finds by command, path, branch, key and agent title, and filters', options, async (t) => {
  const scene = await createAgentScene(t, ['api', 'web', 'docs'])
  const { herdr, home, retrace, base } = scene
  execFileSync('git', ['checkout', '-qb', 'feature/payments'], {
    cwd: scene.repository('web'),
    env: home.env,
  })
  await herdr.call('tab.create', { workspace_id: 'w3', label: 'guide', cwd: home.directory('docs/zebra') })
  await scene.launch('w3:p1', `${scene.standIn('vim')} notes.txt`)
  await scene.startAgent('w1:p1', 'session-1')
  await scene.report({ herdrPaneId: 'w1:p1', sessionId: 'session-1', title: 'Fix login' })
  await retrace.post(`${base}/tabs/review:42/open`, { label: 'diff', cwd: home.path, herdrWorkspaceId: 'w2' })

  const picker = await openPicker(scene)
  t.match(await picker.search('vim'), /docs › 1 +vim notes\.txt/)
  t.match(await picker.search('zebra'), /docs › guide +~\/docs\/zebra/)
  t.match(await picker.search('fpay'), /web › 1 +feature\/payments/)
  t.match(await picker.search('review:42'), /web › diff/)
  t.match(await picker.search('LOGIN api'), /api › 1 +claude "Fix login"/)
  t.match(await picker.search('qqq'), /Nothing matches/)
  await picker.press('C-u', ...Array(4).fill('Tab'))
  t.notMatch(await picker.shows(/\[agents\]/, /> api › 1/), /docs/)
  await picker.press(...Array(4).fill('BTab'))
  await picker.search('vim')
  await picker.press('Enter')
  await picker.ended()
  t.equal((await scene.focused()).pane_id, 'w3:p1')

  await scene.quitAgent('w1:p1')
  const again = await openPicker(scene)
  t.match(await again.search('login'), /conversation/)
  await again.press('Enter')
  await again.ended()
  t.match(await scene.resumedRuns(1), [{ line: 'claude --resume session-1' }])
  t.equal((await scene.focused()).pane_id, 'w1:p1')
})

t.test(
  'Enter reopens what was closed, restores one lost workspace, and restores a save',
  options,
  async (t) => {
    const scene = await createRecoveryScene(t, ['api', 'web', 'docs'])
    const enterOn = async (text, row) => {
      const picker = await openPicker(scene)
      t.match(await picker.search(text), row)
      await picker.press('Enter')
      await picker.ended()
    }
    await scene.retrace.send('PUT', `${scene.base}/saves/friday`)
    await scene.herdr.call('workspace.close', { workspace_id: 'w2' })
    await scene.inStep()
    await enterOn('web', /> web .* closed/)
    t.match(await scene.focused(), { cwd: /web$/ })

    await scene.wipe()
    await (
      await openPicker(scene)
    ).shows(/^LOST (today|yesterday) \d\d:\d\d$/m, /everything lost +3 panes in 3 workspaces/)
    await enterOn('docs', /> docs .* lost/)
    t.same(await labels(scene), ['docs'])
    t.match(await scene.focused(), { cwd: /docs$/ })
    await enterOn('friday', /> friday .* save/)
    t.same(await labels(scene), ['api', 'web', 'docs'])
  },
)

t.test('a missing worktree is named, and recreated on request', options, async (t) => {
  const scene = await createRecoveryScene(t, ['api'])
  const cwd = scene.repository('api')
  const { workspace, worktree } = await scene.herdr.call('worktree.create', { cwd, branch: 'fix-auth' })
  await scene.inStep()
  await scene.herdr.call('workspace.close', { workspace_id: workspace.workspace_id })
  await scene.inStep()
  rmSync(worktree.path, { recursive: true })
  const picker = await openPicker(scene)
  t.match(await picker.search('fix-auth'), /worktree missing/)
  await picker.press('Enter')
  await picker.shows(/w recreates the worktree/)
  await picker.press('w')
  await picker.ended()
  t.ok(existsSync(worktree.path))
  t.equal((await scene.focused()).cwd, worktree.path)
})

t.test('a stale entry goes nowhere, though herdr has given its id to another', options, async (t) => {
  const scene = await createRecoveryScene(t, ['api', 'web'])
  const picker = await openPicker(scene)
  await picker.search('web')
  await scene.herdr.call('workspace.close', { workspace_id: 'w2' })
  await scene.inStep()
  await scene.restart()
  t.equal(await scene.open('stranger'), 'w2')
  await picker.press('Enter')
  await picker.shows(/That pane is closed now/)
  t.equal((await scene.focused()).pane_id, 'w1:p1')
  await picker.press('Space')
  await picker.shows(/> web .* closed/, /enter reopen/)
})

t.test(
  'Enter on something that has come back meanwhile goes there, and makes no second one',
  options,
  async (t) => {
    const scene = await createRecoveryScene(t, ['api', 'web'])
    await scene.herdr.call('workspace.close', { workspace_id: 'w2' })
    await scene.inStep()
    const picker = await openPicker(scene)
    await picker.search('web')
    await scene.reopen()
    await scene.visit('w1')
    await picker.press('Enter')
    await picker.ended()
    t.match(await scene.focused(), { cwd: /web$/ })
    t.same(await labels(scene), ['api', 'web'])
  },
)

t.test('forget asks first, closes nothing, and is refused if the thing has changed', options, async (t) => {
  const scene = await createRecoveryScene(t, ['api', 'web', 'docs'])
  for (const workspace_id of ['w2', 'w3']) await scene.herdr.call('workspace.close', { workspace_id })
  await scene.inStep()
  const picker = await openPicker(scene)
  const answer = async (text, key) => {
    await picker.search(text)
    await picker.press('C-d')
    await picker.shows(new RegExp(`Forget the \\w+ ${text}`))
    await picker.press(key)
  }
  await answer('web', 'Enter')
  await picker.shows(/enter reopen/)
  t.equal((await scene.closed()).length, 2)

  await scene.reopen({ id: (await scene.closed()).find(({ label }) => label === 'docs').id })
  await answer('docs', 'y')
  await picker.shows(/changed/, /any key goes back/)
  await picker.press('Space')
  await answer('web', 'y')
  await picker.shows(/Nothing matches/)
  t.same(await scene.closed(), [])

  const { id } = await scene.pane('w1:p1')
  await answer('api', 'y')
  await until(
    async () => ![id, undefined].includes((await scene.pane('w1:p1'))?.id),
    'it to be recorded anew',
  )
  t.same(await labels(scene), ['api', 'docs'])
})

t.test('it says when it has acted in another session, and lists an editor', options, async (t) => {
  const scene = await createRecoveryScene(t, ['api'])
  const other = viewOf(
    scene.home,
    await startHerdr(scene.home, { session: 'work' }),
    scene.retrace,
    'local~work',
  )
  await other.open('first', { focus: true })
  await other.open('billing')
  await other.inStep()
  await scene.retrace.send('PUT', '/v1/partitions/app:nvim')
  await scene.retrace.post('/v1/partitions/app:nvim/workspaces', { key: 'k', label: 'thesis' })

  const picker = await openPicker(scene)
  await picker.shows(/^OPEN · session work$/m, /^OPEN · nvim$/m)
  const forEditor = await openPicker(scene)
  await forEditor.search('thesis')
  await forEditor.press('Enter')
  await forEditor.shows(/Asked nvim to show thesis/)
  await picker.search('billing')
  await picker.press('Enter')
  await picker.shows(/Focused billing › 1 in session work/)
  t.equal((await other.focused()).pane_id, 'w2:p1')
  t.equal((await scene.focused()).pane_id, 'w1:p1')
})

t.test('a whole loss is forgotten, and the picker names the save that keeps it', options, async (t) => {
  const scene = await createRecoveryScene(t, ['api', 'web'])
  await scene.retrace.send('PUT', `${scene.base}/saves/friday`)
  await scene.wipe()
  const picker = await openPicker(scene)
  await picker.search('everything')
  await picker.press('C-d')
  await picker.shows(/Forget everything lost \(2 panes in 2 workspaces\)/)
  await picker.press('y')
  await picker.shows(/The save friday keeps a copy/, /any key goes back/)
  await picker.press('Space')
  await picker.shows(/Nothing matches/)
  t.same([await scene.losses(), await scene.workspaces('lost')], [[], []])
})
