import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import t from 'tap'
import { packageRoot } from '../../../common/release.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { createNewUser, hides, shows } from '../../support/setup.js'
import { inTerminal, withoutTmux } from '../../support/tmux.js'

serveInProcess(t)

const offer = 'y makes them'

t.test('the first hook offers setup, and y makes the keys work', async (t) => {
  const user = await createNewUser(t, { serve: false })
  const client = await user.herdr.attach()
  await user.link()
  await user.focus('w2')
  await shows(client, offer)
  t.match(await client.screen(), /prefix\+a +Previous workspace/)
  await client.send('y')
  await shows(client, 'Reloaded the config in 1 running herdr')
  await client.send('esc')
  await hides(client, 'Reloaded')
  t.ok(await user.goesBackWith(client, 'a'))
})

t.test(
  'the offer ignores a stray Enter, makes way for a loss, comes back, and ends with Esc; the action remains',
  async (t) => {
    const user = await createNewUser(t)
    const { herdr, retrace } = user
    const before = user.config()
    const first = await herdr.attach()
    await user.link()
    await user.visit('w2')
    await shows(first, offer)
    await first.send('enter')
    await user.wipe()
    const client = await herdr.attach()
    await shows(client, '3 workspaces lost').then(() => shows(client, 'Esc later'))
    await client.send('esc')
    await shows(client, offer)
    await client.send('esc')
    await hides(client, offer)

    await retrace.stop()
    await retrace.cli(['status'])
    // An absence has no condition to wait for. The server considers the offer once a second.
    await delay(2500)
    t.notMatch(await client.screen(), offer)
    t.equal(user.config(), before)
    await herdr.call('plugin.action.invoke', { action_id: 'retrace.setup' })
    t.ok(await shows(client, offer))
  },
)

t.test('typing that was meant for the shell does not answer the offer', { skip: withoutTmux }, async (t) => {
  const { home, herdr, config } = await createNewUser(t)
  const before = config()
  const command = [process.execPath, join(packageRoot, 'dist/popup.js'), 'setup']
  const popup = await inTerminal(home, command, { env: { ...herdr.paneEnv, RETRACE_OFFER: '1' } })
  await popup.shows(/y makes them/)
  await popup.type('retry; sqlite3')
  // An absence has no condition to wait for.
  await delay(1500)
  await popup.shows(/y makes them/)
  t.equal(config(), before)
  await popup.press('y')
  t.ok(await popup.shows(/Reloaded the config/))
})
