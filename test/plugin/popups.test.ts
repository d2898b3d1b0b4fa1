// Messages and popups on herdr 0.9, where a toast proves nothing and a popup belongs to one tab.
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../common/release.js'
import { show, toastCells } from '../../server/sessions/notices.js'
import { writePlugin } from '../conformance/setup.js'
import { createHome } from '../support/home.js'
import { createRecoveryScene } from '../support/recovery.js'
import { keysConfig } from '../support/scene.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { hides, shows } from '../support/setup.js'
import { inTerminal, withoutTmux } from '../support/tmux.js'
import { eventually, until } from '../support/until.js'

serveInProcess(t)

const pickerKey = '[[keys.command]]\nkey = "prefix+f"\ntype = "plugin_action"\ncommand = "retrace.picker"'
const withToasts = `${keysConfig}\n[ui.toast]\ndelivery = "herdr"`
const popupsOpened = (herdr) => herdr.requests.filter(({ method }) => method === 'plugin.pane.open')

async function linkedScene(t, names?, options = {}) {
  const scene = await createRecoveryScene(t, names, { version: '0.9.5', simulated: true, ...options })
  await scene.link()
  await scene.visit('w2')
  await scene.nudgesDone()
  return scene
}

async function lossScene(t, options?) {
  const scene = await linkedScene(t, [...'abcde'], options)
  await scene.wipe()
  const client = await scene.herdr.attach()
  await shows(client, '5 workspaces lost').then(() => shows(client, 'Esc later'))
  return { ...scene, client }
}

t.test('a key is answered with toasts off, and under herdr --remote', async (t) => {
  for (const [config, remote] of [[keysConfig], [withToasts, { keybindings: 'server' }]]) {
    const { herdr } = await linkedScene(t, undefined, { config })
    const client = await herdr.attach({ remote })
    await client.press('u')
    await eventually(t, client.screen, 'Nothing to reopen.')
  }
})

t.test('an answer that the small popup cannot hold gets the large one', async (t) => {
  const opened = []
  const herdr = {
    quirks: async () => ({ dropsToasts: true }),
    popups: { open: async (entrypoint) => opened.push(entrypoint) },
  }
  for (const cells of [toastCells, toastCells + 1]) await show(herdr, { message: 'x'.repeat(cells) })
  t.same(opened, ['notice', 'failure'])
})

t.test('the small popup shows the first row of an answer that fills it', { skip: withoutTmux }, async (t) => {
  const env = { RETRACE_MESSAGE: `First ${'x'.repeat(toastCells - 30)} and then the last words` }
  const command = ['sh', '-c', '"$0" brief; exec cat', join(packageRoot, 'plugin/ui/message')]
  const terminal = await inTerminal(createHome(t), command, { env, width: 47, height: 3 })
  t.match(await terminal.shows(/words/), /^First/)
})

t.test('the answer to a key does not wait behind other toasts', async (t) => {
  const { herdr } = await linkedScene(t, undefined, { config: withToasts })
  const client = await herdr.attach()
  for (const title of ['Earlier 1', 'Earlier 2'])
    await until(async () => (await herdr.call('notification.show', { title })).shown, title)
  const sentAt = Date.now()
  await until(() => Date.now() - sentAt > 1100, 'herdr to accept a toast again')
  await client.press('right')
  await shows(client, 'Nothing to go forward to.')
  t.match(await client.screen(), 'Earlier', 'while those are still up')
})

t.test('a warning that nobody asked for opens no popup', async (t) => {
  for (const version of ['0.8.2', '0.9.5']) {
    const { herdr, visit, nudgesDone } = await linkedScene(t, undefined, {
      version,
      serve: false,
      settings: 'prot = 1',
    })
    await herdr.attach()
    await visit('w3').then(nudgesDone)
    await until(() => herdr.requests.some(({ method }) => method === 'notification.show'), 'a toast')
    await visit('w1').then(nudgesDone)
    t.same(popupsOpened(herdr), [], version)
  }
})

t.test('a popup of ours that was left in another tab makes way for the answer to a key', async (t) => {
  const { herdr, home, retrace, visit, inStep } = await linkedScene(t)
  const client = await herdr.attach()
  await herdr.call('workspace.close', { workspace_id: 'w3' }).then(inStep)
  rmSync(home.directory('c'), { recursive: true })
  await client.press('u')
  await shows(client, 'is missing')
  await visit('w1')
  await hides(client, 'is missing')
  await client.press('t')
  await eventually(t, client.screen, 'Nothing to restore.')
  await until(() => !readdirSync(retrace.locations.home).some((name) => name.endsWith('.pid')), 'no pid file')
})

t.test("somebody else's popup is never closed, and a toast answers the key", async (t) => {
  const { herdr, home, visit } = await linkedScene(t, undefined, { config: withToasts })
  const client = await herdr.attach()
  const panes = [{ id: 'notes', title: 'Unsaved notes', placement: 'popup', command: ['cat'] }]
  await herdr.call('plugin.link', { path: writePlugin(home, 'other', { panes }) })
  await client.press('t')
  await shows(client, 'Nothing to restore.')
  await client.send('enter')
  await until(() => herdr.call('plugin.pane.open', { plugin_id: 'other', entrypoint: 'notes' }), 'room')
  await visit('w1')
  await client.press('u')
  await shows(client, 'Nothing to reopen.')
  await visit('w2')
  t.match(await client.screen(), 'Unsaved notes')
})

/** Has the user move while herdr holds retrace's next request of this method. */
function moveAt(herdr, method, move, { isAfter = false } = {}) {
  const undo = herdr.intercept(method, async (_params, proceed) => {
    undo()
    if (isAfter) return proceed().finally(move)
    await move()
    return proceed()
  })
}

async function restoresFromToast(t, client, shape) {
  await shows(client, '5 panes can be restored')
  t.notMatch(await client.screen(), 'workspaces lost')
  await client.press('shift+u')
  await shows(client, 'Esc cancels')
  await client.send('enter')
  await until(async () => (await shape()).length === 7, 'Enter restores from the new tab')
}

t.test('a checklist that the user has left behind makes way, and a toast leads back to it', async (t) => {
  const { client, open, shape } = await lossScene(t, { config: withToasts })
  await open('second', { focus: true })
  await restoresFromToast(t, client, shape)
})

t.test('the checklist does not follow a user whose move has sent no event yet', async (t) => {
  const { herdr, client, open, shape } = await lossScene(t, { config: withToasts })
  const { length: opened } = popupsOpened(herdr)
  moveAt(herdr, 'pane.current', () => open('second', { focus: true }))
  await restoresFromToast(t, client, shape)
  t.same(
    popupsOpened(herdr)
      .slice(opened)
      .map(({ params }) => params.entrypoint),
    ['review-restore'],
  )
})

t.test('a checklist that opens just as the user arrives in another tab goes at once', async (t) => {
  const { herdr, client, open, shape } = await lossScene(t, { config: withToasts })
  moveAt(herdr, 'plugin.pane.open', () => open('second', { focus: true }))
  await herdr.call('popup.close')
  await restoresFromToast(t, client, shape)
})

t.test('a popup that the user left in the moment of its opening makes way too', async (t) => {
  const { herdr, focus, seen } = await linkedScene(t, undefined, { config: `${keysConfig}\n${pickerKey}` })
  const client = await herdr.attach()
  const hasMoved = new Promise((resolve) =>
    moveAt(herdr, 'plugin.pane.open', () => focus('w1').then(resolve), { isAfter: true }),
  )
  await client.press('f')
  await hasMoved.then(seen)
  await client.press('t')
  await eventually(t, client.screen, 'Nothing to restore.')
})

t.test('a loss popup that is killed returns, also on 0.8.2', async (t) => {
  const { herdr, client } = await lossScene(t, { version: '0.8.2' })
  await herdr.call('popup.close')
  await eventually(t, client.screen, '5 workspaces lost')
})

t.test('the invitation to setup follows the user to another tab', async (t) => {
  const { herdr, visit } = await linkedScene(t, undefined, { config: '' })
  const client = await herdr.attach()
  await shows(client, 'Set up retrace')
  await visit('w3')
  await eventually(t, client.screen, 'Set up retrace')
})

t.test('what the picker could not bring back is reported in the tab that it went to', async (t) => {
  const config = `${keysConfig}\n${pickerKey}`
  const { herdr, home, split, inStep, observed } = await linkedScene(t, ['a', 'b', 'zebra'], { config })
  const client = await herdr.attach()
  await split('w3:p1', 'right', 0.5, 'gone')
  await observed()
  await herdr.call('workspace.close', { workspace_id: 'w3' }).then(inStep)
  rmSync(home.directory('gone'), { recursive: true })

  await client.press('f')
  await shows(client, 'zebra')
  for (const key of [...'zebra', 'enter']) await client.send(key)
  await until(() => herdr.paneOf(client).startsWith('w4'), 'the reopened workspace')
  await shows(client, 'gone is missing')
  await client.send('esc')
  t.ok(await hides(client, 'is missing'))
})

t.test('a worktree that the picker found missing can be recreated from that report', async (t) => {
  const config = `${keysConfig}\n${pickerKey}`
  const scene = await linkedScene(t, undefined, { config })
  const { herdr, repository, retrace, base, inStep, shape } = scene
  const { worktree } = await herdr.call('worktree.create', { cwd: repository('repo'), branch: 'topic' })
  await inStep()
  await retrace.send('PUT', `${base}/saves/zebra`)
  await herdr.call('workspace.close', { workspace_id: 'w4', close_group: true }).then(inStep)
  rmSync(worktree.path, { recursive: true })

  const client = await herdr.attach()
  await client.press('f')
  await shows(client, 'zebra')
  for (const key of [...'zebra', 'enter']) await client.send(key)
  await shows(client, 'w recreates the worktrees')
  await client.send('w')
  await eventually(t, async () => (await shape()).some((each) => each.worktree === worktree.path), true)
})
