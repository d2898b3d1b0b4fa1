import { existsSync, writeFileSync } from 'node:fs'
import t from 'tap'
import { adapters } from '../../server/agents/adapters.js'
import { run } from '../support/retrace.js'
import { setUp } from './setup.js'

async function setUpCommand(t) {
  const { home, herdr } = await setUp(t)
  const integration = (args, env = {}) =>
    run(herdr.paneEnv.HERDR_BIN_PATH, ['integration', ...args], { env: { ...home.env, ...env } })
  return { home, integration }
}

t.test(
  "status names the file of each agent's integration, in the account that its variable gives",
  async (t) => {
    const { home, integration } = await setUpCommand(t)
    for (const [agent, adapter] of [...adapters].filter(([, { integration }]) => integration)) {
      const account = `${home.path}/second`
      const { stdout } = await integration(['status'], { [adapter.accountVariable]: account })
      t.match(stdout, `${agent}: not installed (${adapter.integration(account, home.path)})\n`)
    }
  },
)

t.test('install needs the folder and names what it writes, and uninstall leaves the settings', async (t) => {
  const { home, integration } = await setUpCommand(t)
  t.match(await integration(['install', 'claude']), { code: 1, stderr: 'directory not found' })
  const folder = home.directory('.claude')
  t.match(await integration(['install', 'claude']), { code: 0, stdout: `${folder}/settings.json` })
  t.has(await integration(['uninstall', 'claude']), { code: 0 })
  t.same(
    ['hooks/herdr-agent-state.sh', 'hooks', 'settings.json'].map((name) => existsSync(`${folder}/${name}`)),
    [false, true, true],
  )
})

t.test('an install that fails on the settings counts as current', async (t) => {
  const { home, integration } = await setUpCommand(t)
  writeFileSync(`${home.directory('.claude')}/settings.json`, '{')
  t.match(await integration(['install', 'claude']), { code: 1, stderr: /failed to parse .*settings.json/ })
  t.match((await integration(['status'])).stdout, /^claude: current/m)
})
