import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import t from 'tap'
import { columns } from '../../plugin/cli/command.js'
import { createHome } from '../support/home.js'
import { createRecoveryScene } from '../support/recovery.js'
import { retraceIn } from '../support/retrace.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { until } from '../support/until.js'

serveInProcess(t)

/** An environment in which the command line takes its pipes for a terminal. */
function atTerminal(home) {
  const file = join(home.path, 'terminal.cjs')
  writeFileSync(file, 'process.stdout.isTTY = process.stderr.isTTY = true')
  return { NODE_OPTIONS: `--require ${file}` }
}

t.test('status says what is watched, open, lost and closed, and what to do next', async (t) => {
  const { herdr, retrace, wipe, closed } = await createRecoveryScene(t)
  const lines = async () => (await retrace.cli(['status'])).stdout.trimEnd().split('\n').slice(1)
  await herdr.call('workspace.close', { workspace_id: 'w3' })
  await until(async () => (await closed()).length === 1)
  for (const name of 'abcdefg') await retrace.send('PUT', `/v1/partitions/app:${name}`)
  t.same(await lines(), [
    `Watching  local  live, herdr ${herdr.version}`,
    'Open      2 workspaces, 2 tabs, 2 panes: prefix+a goes back, retrace setup adds keys',
    'Lost      nothing',
    'Closed    1 workspace, 1 tab, 1 pane: prefix+u reopens the newest, retrace closed lists them',
    'Apps      app:a, app:b, app:c, app:d, app:e and 2 more',
  ])

  await wipe()
  writeFileSync(herdr.configFile, 'not toml')
  const [, , lost, closedLine] = await lines()
  t.match(closedLine, 'retrace reopen reopens')
  const [, command] = /^Lost +2 workspaces lost \d+s ago: retrace (.*)$/.exec(lost)
  t.match(await retrace.cli(command.split(' ')), { code: 0, stdout: 'Restored 2 panes.' })
})

t.test('with herdr stopped, status offers no keys, and a command names what can still be read', async (t) => {
  const { herdr, retrace, summary } = await createRecoveryScene(t)
  await herdr.stop()
  await until(async () => (await summary()).status === 'offline')
  t.match((await retrace.cli(['status'])).stdout, /^Open +3 workspaces, 3 tabs, 3 panes$/m)
  t.match(await retrace.cli(['closed']), { code: 1, stderr: 'under --partition: local.' })
  t.has(await retrace.cli(['closed', '--partition', 'local']), { code: 0 })
})

t.test('colour is for a terminal without NO_COLOR', async (t) => {
  const home = createHome(t)
  const { cli } = retraceIn(home)
  for (const command of ['status', 'doctor']) {
    const hasColour = async (env, ...flags) => (await cli([command, ...flags], env)).stdout.includes('\x1b[')
    t.notOk(await hasColour({}))
    t.ok(await hasColour(atTerminal(home)))
    t.notOk(await hasColour({ ...atTerminal(home), NO_COLOR: '1' }))
    t.notOk(await hasColour(atTerminal(home), '--json'))
  }
})

t.test('a long restore shows its progress on a terminal, and nothing in a pipe', async (t) => {
  const { home, herdr, retrace, wipe } = await createRecoveryScene(t, undefined, { simulated: true })
  herdr.intercept('workspace.create', async ({ cwd }, proceed) =>
    delay(cwd.endsWith('/c') ? 1500 : 0).then(() => proceed()),
  )
  const restoreSlowly = async (env) => {
    await wipe()
    return retrace.cli(['restore'], env)
  }
  const { stderr, stdout } = await restoreSlowly(atTerminal(home))
  t.match(stderr, /Creating panes: 2 of 3 \(\d s\)/)
  t.ok(stderr.endsWith('\r\x1b[K'))
  t.match(stdout, 'Restored 3 panes.')
  t.match(await restoreSlowly({}), { stdout: 'Restored 3 panes.', stderr: /^$/ })
})

t.test('the help has examples, and those of restore parse', async (t) => {
  const { cli } = retraceIn(createHome(t))
  const examplesOf = async (...command) =>
    (await cli([...command, '--help'])).stdout.match(/(?<=^ {2}retrace ).*?(?= {2})/gm)
  t.ok((await examplesOf()).includes('setup'))
  for (const example of await examplesOf('restore'))
    t.match(await cli(example.split(' ')), { code: 1, stderr: 'No herdr is running' }, example)
})

t.test('every command has examples, in help that fits 80 columns', async (t) => {
  const { cli } = retraceIn(createHome(t))
  const check = async (...command) => {
    const { stdout } = await cli([...command, '--help'])
    t.match(stdout, `Examples:\n  retrace ${command.join(' ')}`)
    t.same(stdout.match(/^.{81,}/gm), null)
    const listed = stdout.split('Examples:')[0].match(/(?<=^ {2})(?!help )[a-z][a-z-]*/gm)
    if (stdout.includes('help [command]')) for (const name of listed) await check(...command, name)
  }
  await check()
})

t.test('columns line up after wide characters', async (t) => {
  t.same(
    columns([
      ['設定', 'x'],
      ['abc', 'y'],
    ]),
    ['設定  x', 'abc   y'],
  )
})
