import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { dirname, join } from 'node:path'
import t from 'tap'
import { tryFileLock } from '../../common/file-lock.js'
import { startHerdr } from '../support/herdr/index.js'
import { createHome } from '../support/home.js'
import { copyRelease } from '../support/release.js'
import { retraceIn, run } from '../support/retrace.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { createNewUser } from '../support/setup.js'

serveInProcess(t)

/** The exit status, and what is not well. */
async function examine(cli, env = {}) {
  const { code, stdout } = await cli(['doctor', '--json'], env)
  return { code, findings: JSON.parse(stdout).items.filter(({ level }) => level !== 'ok') }
}

async function wellUser(t) {
  const user = await createNewUser(t)
  await user.cli(['setup', '--yes'])
  const PATH = `${dirname(user.command)}:${process.env.PATH}`
  const doctor = (env?) => examine(user.cli, { PATH, ...env })
  const follow = ({ fix }) => run('/bin/sh', ['-c', fix], { env: { ...user.home.env, PATH } })
  return { ...user, doctor, follow }
}

t.test('before setup each finding says to run it, and afterwards all is well', async (t) => {
  const { cli, command } = await createNewUser(t)
  const { code, findings } = await examine(cli)
  t.equal(code, 1)
  t.same(
    findings.map(({ level, check, fix }) => `${level} ${check}: ${fix}`),
    ['problem link', 'warning keys', 'warning toasts', 'warning marker', 'warning command'].map(
      (each) => `${each}: retrace setup`,
    ),
  )
  await cli(['setup', '--yes'])
  t.match(await cli(['doctor'], { PATH: '/usr/bin:/bin' }), {
    code: 0,
    stdout: /not on the PATH.\n +fix: .*export PATH/,
  })
  t.match(await cli(['doctor'], { PATH: dirname(command) }), {
    code: 0,
    stdout: /^ok +herdr +local runs \d+\.\d+\.\d+\n[^]*All is well.\n$/m,
  })
})

t.test('the link, Node and permissions', async (t) => {
  const { herdr, home, retrace, doctor, follow, cli } = await wellUser(t)
  t.match(await doctor({ RETRACE_NODE: '/nonexistent' }), {
    code: 1,
    findings: [{ check: 'node', fix: process.execPath }],
  })

  chmodSync(retrace.locations.partitions, 0o755)
  const open = await doctor()
  t.match(open, {
    code: 1,
    findings: [{ check: 'permissions', detail: 'partitions is open to other users' }],
  })
  await follow(open.findings[0])
  t.same(await doctor(), { code: 0, findings: [] })

  await herdr.call('plugin.disable', { plugin_id: 'retrace' })
  t.match((await doctor()).findings, [{ check: 'link', fix: 'herdr plugin enable retrace' }])
  const root = copyRelease(home, '0.0.1')
  await herdr.call('plugin.link', { path: root })
  t.match((await doctor()).findings, [{ level: 'warning', detail: 'herdr runs retrace 0.0.1' }])
  rmSync(join(root, 'dist'), { recursive: true })
  t.match((await doctor()).findings, [{ detail: 'is not built' }])
  rmSync(root, { recursive: true })
  t.match((await doctor()).findings, [{ detail: 'it is gone', fix: 'retrace setup' }])
  await cli(['setup', '--yes'])
  t.same(await doctor(), { code: 0, findings: [] })
})

t.test('keys that clash or run nothing, and a config that does not parse', async (t) => {
  const { doctor, appendConfig } = await wellUser(t)
  const bind = (key, action) =>
    `[[keys.command]]\nkey = "${key}"\ntype = "plugin_action"\ncommand = "retrace.${action}"\n`
  appendConfig(`${bind('prefix+z', 'resume')}${bind('prefix+d', 'lats')}[keys]\ngoto = "prefix+f"\n`)
  t.match((await doctor()).findings, [
    { level: 'problem', detail: 'prefix+f goes to keys.goto, not to retrace.picker.' },
    { level: 'warning', detail: "retrace.resume takes prefix+z from herdr's zoom." },
    { level: 'problem', detail: 'retrace.lats, which does not exist', fix: 'last, last-tab' },
    { level: 'warning', detail: 'No key runs picker.' },
  ])
  appendConfig('oops\n')
  t.match(await doctor(), { code: 1, findings: [{ check: 'config', detail: /config.toml:\d+:\d+: / }] })
})

t.test('the store and the settings, also when they keep the server from starting', async (t) => {
  const { retrace, doctor } = await wellUser(t)
  const { partitions } = retrace.locations
  const records = join(partitions, readdirSync(partitions)[0], 'records.json')
  await retrace.stop()
  writeFileSync(records, '{')
  retrace.configure('closed_days = "many"')
  const { findings } = await doctor()
  t.match(findings.slice(0, 2), [
    { check: 'settings', detail: 'closed_days', fix: `Correct ${retrace.locations.settings}` },
    { check: 'store', detail: 'records.json was damaged', fix: 'Delete the damaged copy' },
  ])
  await retrace.stop()
  writeFileSync(records, '{"formatVersion": 99}')
  t.match(await doctor(), {
    code: 1,
    findings: [{ check: 'server', detail: 'has format 99', fix: 'newer retrace' }],
  })
})

t.test("the running herdr's version", async (t) => {
  const home = createHome(t)
  const { cli } = retraceIn(home)
  const aboutHerdr = async () =>
    (await examine(cli)).findings.filter(({ check }) => ['herdr', 'watching'].includes(check))
  t.match(await aboutHerdr(), [{ level: 'warning', detail: 'None is running' }])
  await startHerdr(home, { version: '0.8.0', session: 'old' })
  t.same(await aboutHerdr(), [
    {
      check: 'herdr',
      level: 'problem',
      detail: 'local~old: herdr 0.8.0 is too old: retrace needs 0.8.2 or newer.',
      fix: 'Upgrade herdr, then restart it.',
    },
  ])
})

t.test('a data folder that another machine holds is named, with the way out', async (t) => {
  const home = createHome(t)
  const retrace = retraceIn(home)
  const { serverLock } = retrace.locations
  await retrace.cli(['status'])
  await retrace.stop()
  // The other machine's server has the lock, and its socket takes no connection from here.
  const holder = readFileSync(`${serverLock}.holder`, 'utf8')
  writeFileSync(`${serverLock}.holder`, holder.replace(hostname(), 'build-2'))
  const release = tryFileLock(serverLock)
  home.onTeardown(release)

  const said = /The machine build-2 is using the data folder .*RETRACE_HOME/
  t.match(await retrace.cli(['status']), { code: 1, stderr: said })
  const [finding] = (await examine(retrace.cli)).findings
  t.match(finding, { check: 'server', level: 'problem', detail: said, fix: 'export RETRACE_HOME=' })
})
