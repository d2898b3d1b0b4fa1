import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../../common/release.js'
import { connectAgent } from '../../support/mcp.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { createNewUser } from '../../support/setup.js'
import { inTerminal, withoutTmux } from '../../support/tmux.js'

serveInProcess(t)

/** Claude Code's `mcp` command, as far as setup uses it. The trial of real agents runs each one's own. */
const claude = `#!${process.execPath}
const fs = require('node:fs')
const [command, verb, , scope, name, , program, ...args] = process.argv.slice(2)
if (command === '--help') return console.log('Commands:\\n  mcp  Manage servers')
if (scope !== 'user') return
const file = (process.env.CLAUDE_CONFIG_DIR ?? process.env.HOME) + '/.claude.json'
const config = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file)) : {}
config.mcpServers = { ...config.mcpServers, [name]: verb === 'add' ? { command: program, args } : undefined }
fs.writeFileSync(file, JSON.stringify(config))`

async function createUser(t) {
  const user = await createNewUser(t)
  const { home } = user
  const install = (name, script) => writeFileSync(join(home.directory('bin'), name), script, { mode: 0o755 })
  install('claude', claude)
  const herdr = process.env.HERDR_BIN ? `:${dirname(process.env.HERDR_BIN)}` : ''
  const env = { PATH: `${home.path}/bin:/usr/bin:/bin${herdr}` }
  return {
    ...user,
    install,
    env,
    setUp: (flag, more = {}) => user.cli(['setup', '--yes', flag], { ...env, ...more }),
    serversIn: (folder) =>
      JSON.parse(readFileSync(join(home.path, folder, '.claude.json'), 'utf8')).mcpServers,
  }
}

t.test(
  '--mcp gives each account a server that works with no variables, and undo takes only that away',
  async (t) => {
    const { home, retrace, setUp, serversIn } = await createUser(t)
    home.directory('.claude')
    home.directory('.claude-work/projects')
    const chosen = { CLAUDE_CONFIG_DIR: home.directory('chosen') }
    writeFileSync(join(home.path, '.claude.json'), '{"mcpServers": {"mine": {}}}')
    t.has(await setUp('--all'), { code: 0 })
    t.same(serversIn('.'), { mine: {} }, '--all leaves it')

    const variables = { ...chosen, RETRACE_HOME: retrace.locations.home }
    t.match(await setUp('--mcp', variables), { code: 0, stdout: "goes to its model's provider" })
    const { command, args } = serversIn('.').retrace
    t.same(['.claude-work', 'chosen'].map(serversIn), Array(2).fill({ retrace: { command, args } }))
    t.match((await setUp('--mcp', variables)).stdout, 'There is nothing to change.')
    const env = { HOME: home.directory('other'), PATH: '/usr/bin:/bin' }
    const { call } = await connectAgent(home, { cwd: home.path, command: [command, ...args], env })
    t.match(await call('search', { query: 'b' }), /^(?!Error)/)
    t.notOk(existsSync(join(env.HOME, '.local')), 'it has found the data folder')

    t.has(await setUp('--undo'), { code: 0, stderr: '' })
    t.same(['.', '.claude-work', 'chosen'].map(serversIn), [{ mine: {} }, {}, {}])
    t.notOk(existsSync(args[0]))
  },
)

t.test('an agent that cannot take it is named, is left as it was, and stops no other', async (t) => {
  const { home, setUp, install, serversIn } = await createUser(t)
  const logging = (help) =>
    `#!/bin/sh\n[ "$1" = --help ] && exec echo '${help}'\necho "\${0##*/} $*" >>~/ran\n`
  for (const name of ['codex', 'qwen', 'copilot']) install(name, logging('  mcp'))
  install('pi', logging('Usage: pi [prompt]'))
  writeFileSync(join(home.directory('.codex'), 'config.toml'), '[mcp_servers.retrace]\ncommand = "mine"')
  writeFileSync(join(home.directory('.qwen'), 'settings.json'), '{"mcpServers": ')
  writeFileSync(
    join(home.directory('.gemini'), 'settings.json'),
    '\ufeff// mine\n{"url": "http://localhost"}',
  )

  const { code, stdout, stderr } = await setUp('--mcp')
  t.equal(code, 1)
  t.match(stdout, /config.toml has a server called retrace that setup did not add/)
  t.match(stdout, /.qwen\/settings.json cannot be read/)
  t.match(stdout, /gemini is not on the PATH here/)
  t.match(stderr, /This version of pi has no "mcp" command/)
  t.match(stderr, /Could not add retrace in ~\/.copilot\/mcp-config.json/)
  t.ok(serversIn('.').retrace)
  t.has(await setUp('--undo'), { code: 0 })
  t.match(readFileSync(join(home.path, 'ran'), 'utf8'), /^copilot mcp add .*\n$/)
})

t.test('its row is not ticked, and says where the text goes', { skip: withoutTmux }, async (t) => {
  const { home, herdr, env, serversIn } = await createUser(t)
  const command = ['env', `PATH=${env.PATH}`, process.execPath, join(packageRoot, 'dist/retrace.js'), 'setup']
  const terminal = await inTerminal(home, command, { env: herdr.paneEnv, height: 40 })
  await terminal.shows(/Enter sets up/)
  await terminal.press('PageDown', 'PageDown')
  const screen = await terminal.shows(/> \[ \] Let agents search and read +Claude Code/)
  t.match(screen.replace(/\s+/g, ' '), "What an agent reads goes to its model's provider.")
  await terminal.press('Space', 'Enter')
  await terminal.shows(/Done\./)
  t.ok(serversIn('.').retrace)
})
