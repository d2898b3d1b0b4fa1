import t from 'tap'
import { quirks } from '../support/herdr/index.js'
import { createScene, keysConfig } from '../support/scene.js'
import { eventually, until } from '../support/until.js'
import { visitStored } from './launcher.js'

/** A running herdr with a client attached, into which the plugin has just been linked. */
async function linkedScene(t, options = {}) {
  const scene = await createScene(t, ['a', 'b', 'c'], { serve: false, ...options })
  await scene.herdr.call('tab.create', { workspace_id: 'w2' })
  const client = await scene.herdr.attach()
  await scene.link()
  const press = async (key, tabId) => {
    await client.press(key)
    return until(async () => (await scene.focused()).tab_id === tabId, `prefix+${key} to reach ${tabId}`)
  }
  const shown = (text) => until(async () => (await client.screen()).includes(text), `"${text}" on screen`)
  return { ...scene, client, press, shown }
}

t.test('linked into a running herdr, the keys work from the next focus change', async (t) => {
  const { press, stay, visit, herdr, nudgesDone } = await linkedScene(t)
  // Only a replay of old events tells of the place before the move that starts the server.
  if (!quirks.replaysEvents) await visit('w3', 'w1')
  await press('i', 'w2:t1')
  t.ok(await press('a', 'w1:t1'), 'last')
  t.ok(await press('a', 'w2:t1'), 'and back again')
  await press('n', 'w2:t2')
  t.ok(await press('backspace', 'w2:t1'), 'last-tab')
  await stay('w2:t1')
  await press('i', 'w3:t1')
  t.ok(await press('left', 'w2:t1'), 'back')
  t.ok(await press('right', 'w3:t1'), 'forward')
  t.ok(await press('m', 'w2:t1'), 'last-pane')

  await nudgesDone()
  const { logs } = await herdr.call('plugin.log.list', { limit: 200 })
  t.same(
    logs.filter(({ status }) => status !== 'succeeded'),
    [],
    "every command ended well and freed herdr's slot",
  )
})

t.test('a key with nothing to do says so, even with toasts off, and leaves history alone', async (t) => {
  const { client, shown, visited } = await linkedScene(t)
  await client.press('a')
  await shown('No previous workspace.')
  t.same(await visited('pane'), ['w1:p1'])
})

t.test('with toasts on it uses one, where herdr confirms that it is shown', async (t) => {
  const config = `${keysConfig}\n[ui.toast]\ndelivery = "herdr"`
  const { client, shown, press } = await linkedScene(t, { config, version: '0.8.2' })
  await client.press('right')
  await shown('Nothing to go forward to.')
  t.ok(await press('i', 'w2:t1'), 'no popup is in the way')
})

t.test('an action that fails says why', async (t) => {
  const { herdr, client, visit } = await linkedScene(t, { simulated: true })
  await visit('w2', 'w3')
  herdr.intercept('workspace.focus', () =>
    Promise.reject({ code: 'internal_error', message: 'out of \u001b[31morder' }),
  )
  await client.press('a')
  await eventually(t, client.screen, 'herdr refused workspace.focus: out of \\x1b[31morder')
})

t.test('a wrong setting is mentioned in a toast, and the keys still work', async (t) => {
  const config = `${keysConfig}\n[ui.toast]\ndelivery = "herdr"`
  const { shown, press, visit } = await linkedScene(t, { config, settings: 'prot = 1' })
  await visit('w2')
  await shown('config.toml')
  await visit('w3')
  t.ok(await press('a', 'w2:t1'))
})

t.test('after a kill of the server the next key starts another, which remembers', async (t) => {
  const scene = await linkedScene(t)
  const { retrace, visit, caughtUp, press, nudgesDone } = scene
  await visit('w3', 'w2')
  await caughtUp()
  await nudgesDone()
  await visitStored(scene)
  await retrace.kill()
  t.ok(await press('a', 'w3:t1'))
})

t.test('one server serves herdr across its restarts', async (t) => {
  const { herdr, retrace, visit, restart, nudgesDone, focused } = await linkedScene(t)
  await visit('w3', 'w2')
  const pid = await retrace.pid()
  await restart()
  await nudgesDone()
  await (await herdr.attach()).press('a')
  await until(async () => (await focused()).workspace_id === 'w3')
  t.equal(await retrace.pid(), pid)
})

t.test("herdr's start-up hook starts the server", async (t) => {
  const { herdr, retrace, inStep } = await linkedScene(t)
  await herdr.restart()
  await inStep()
  t.ok(await retrace.pid())
})
