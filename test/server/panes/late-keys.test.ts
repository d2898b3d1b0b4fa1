import t from 'tap'
import { Launcher } from '../../../server/panes/launcher.js'
import { createHome } from '../../support/home.js'
import { World } from '../reconcile/world.js'

/** What a shell in use is sent for an offer, if `meanwhile` comes after it was found idle. */
async function keysSent(t, meanwhile) {
  const world = new World()
  const observed = world.add()
  world.look()
  const hook = { takesKeys: true, isAtPrompt: true, linesStarted: 1, cwd: '/' }
  const pane = { screen: () => '$ true\n$', foreground: { shell: 'fish', hook } }
  const sent = []
  const herdr = {
    screen: async () => pane.screen(),
    pane: async (herdrId) => ({ herdrId }),
    foreground: async () => pane.foreground,
    commands: { sendKeys: (_id, keys) => Promise.reject(new Error(`sent ${sent.push(keys)}`)) },
  }
  const launcher = new Launcher(createHome(t).directory('launches'), [])
  launcher.atPrompt = async () => meanwhile(pane)
  const session = { herdr, partition: { uid: 'u', records: { data: world.records } } }
  const order = { runs: false, launch: { cwd: '/', env: { PORT: '1' } } }
  return launcher.start(session, world.recordOf(observed).id, { order }).catch(({ message }) => message)
}

t.test('no key reaches a program that the user has just started', async (t) => {
  const start = (pane) =>
    Object.assign(pane, { screen: () => '$ true\n$ serve', foreground: { program: { name: 'serve' } } })
  t.equal(await keysSent(t, start), 'typed')
})

t.test('a background job that prints on and on does not keep the key away', async (t) => {
  let rows = 0
  t.equal(await keysSent(t, (pane) => (pane.screen = () => `$ true\n${++rows}\n$`)), 'sent 1')
})
