import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import t from 'tap'
import { packageRoot } from '../../../common/release.js'
import { createAgentScene } from '../../server/features/conversations/scene.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { createNewUser, hides } from '../../support/setup.js'
import { keysConfig } from '../../support/scene.js'
import { inTerminal, withoutTmux } from '../../support/tmux.js'
import { eventually } from '../../support/until.js'

serveInProcess(t)

const hookOf = (folder) => join(folder, 'hooks/herdr-agent-state.sh')

for (const own of ['', '[session]\nresume_agents_on_restore = true # mine\n']) {
  t.test(`--yes takes over the resuming of agents and no more${own && ', from a stated true'}`, async (t) => {
    const { home, retrace, cli, config, appendConfig } = await createNewUser(t)
    const claude = home.directory('.claude')
    appendConfig(own)
    const before = config()
    t.has(await cli(['setup', '--yes']), { code: 0 })
    t.same(parse(config()).session, { resume_agents_on_restore: false })
    t.same(parse(readFileSync(retrace.locations.settings, 'utf8')), { auto_restore: true })
    t.same([readdirSync(claude), existsSync(`${home.path}/.bashrc`)], [[], false])
    await cli(['setup', '--undo', '--yes'])
    t.same([config(), parse(readFileSync(retrace.locations.settings, 'utf8'))], [before, {}])
  })
}

t.test('herdr goes on resuming agents if retrace cannot take that over', async (t) => {
  const { retrace, cli, config } = await createNewUser(t)
  retrace.configure('# mine\n')
  chmodSync(retrace.locations.settings, 0o444)
  t.match(await cli(['setup', '--yes']), { code: 1, stderr: /is read-only.* auto_restore = true/ })
  t.same([parse(config()).session, /retrace.picker/.test(config())], [undefined, true])

  chmodSync(retrace.locations.settings, 0o644)
  retrace.configure('relaunch = ')
  t.match(await cli(['setup', '--yes']), { code: 0, stdout: /retrace\/config.toml:1:\d+: / })
  t.equal(parse(config()).session, undefined)
})

t.test('--all installs the integration of each agent and account, and undo removes only those', async (t) => {
  const { home, cli } = await createNewUser(t)
  const [claude, work] = [home.directory('.claude'), join(home.directory('.claude-work/projects'), '..')]
  const [router, codex] = [home.directory('.claude-router'), home.directory('.codex')]
  writeFileSync(`${claude}/settings.json`, '{"model": "mine"}')
  writeFileSync(`${codex}/herdr-agent-state.sh`, '# installed by hand')
  // pi is installed and has never run, so it has no folder.
  writeFileSync(`${home.directory('bin')}/pi`, '', { mode: 0o755 })
  const pi = `${home.path}/.pi/agent/extensions/herdr-agent-state.ts`

  const { code, stdout } = await cli(['setup', '--yes', '--all'], { PATH: `${home.path}/bin:/usr/bin:/bin` })
  t.equal(code, 0)
  t.same(stdout.match(/(?<=^Install herdr's integration for ).*/gm), [
    'Claude Code in ~/.claude',
    'Claude Code in ~/.claude-work',
    'pi in ~/.pi/agent',
  ])
  t.same([hookOf(claude), hookOf(work), pi].map(existsSync), [true, true, true])
  t.same(readdirSync(router), [])

  t.has(await cli(['setup', '--undo', '--yes']), { code: 0, stderr: '' })
  t.same(
    [claude, work, codex].map((folder) => readdirSync(folder)),
    [['settings.json'], ['projects'], ['herdr-agent-state.sh']],
  )
  t.match(readFileSync(`${claude}/settings.json`, 'utf8'), /^(?![^]*herdr)[^]*"mine"/)
  t.notOk(existsSync(`${home.path}/.pi`))
})

t.test('a failed integration names its cause, stops nothing else, and is offered again', async (t) => {
  const { home, cli, config } = await createNewUser(t)
  const [claude, codex] = [home.directory('.claude'), home.directory('.codex')]
  writeFileSync(`${claude}/settings.json`, '{"model": ')
  t.match(await cli(['setup', '--yes', '--all']), {
    code: 1,
    stderr:
      /Could not install herdr's integration for Claude Code in ~\/.claude: failed to parse .*settings.json/,
  })
  t.same([readdirSync(claude), existsSync(`${codex}/herdr-agent-state.sh`)], [['settings.json'], true])
  t.match(config(), 'retrace.picker')

  writeFileSync(`${claude}/settings.json`, '{}')
  t.has(await cli(['setup', '--yes', '--all']), { code: 0 })
  t.ok(existsSync(hookOf(claude)))
})

t.test('an agent that turns up without its integration gets one toast, ever', async (t) => {
  const config = `${keysConfig}\n[ui.toast]\ndelivery = "herdr"`
  const { herdr, retrace, link, visit, launch, inStep, observed, nudgesDone } = await createAgentScene(
    t,
    undefined,
    {
      config,
    },
  )
  await link()
  const client = await herdr.attach()
  await visit('w2').then(nudgesDone)
  await launch('w1:p1', 'claude')
  const toast = 'Claude Code may not resume. Run: retrace setup'
  await eventually(t, client.screen, toast)
  await hides(client, toast)

  await retrace.stop()
  await retrace.serve()
  await inStep()
  await launch('w2:p1', 'claude')
  await observed()
  t.match((await retrace.get('/v1/status')).warnings, [/claude runs without herdr's integration/])
  t.notMatch(await client.screen(), toast)
})

t.test('an integration that the user has unticked gets none', { skip: withoutTmux }, async (t) => {
  const { home, herdr, retrace, link, visit, launch, observed } = await createAgentScene(t, undefined, {
    config: '',
  })
  home.directory('.claude')
  await link()
  const command = [process.execPath, join(packageRoot, 'dist/retrace.js'), 'setup']
  const terminal = await inTerminal(home, command, { env: herdr.paneEnv, height: 50 })
  await terminal.shows(/Enter sets up/)
  await terminal.press('Down', 'Down', 'Down', 'Space')
  await terminal.shows(/> \[ \] Bring Claude Code back/)
  await terminal.press('Enter')
  await terminal.shows(/Done\./)

  const client = await herdr.attach()
  await visit('w2')
  await hides(client, 'reloaded config')
  await launch('w1:p1', 'claude')
  await observed()
  t.match((await retrace.get('/v1/status')).warnings, [/claude runs without herdr's integration/])
  t.notMatch(await client.screen(), 'may not resume')
})
