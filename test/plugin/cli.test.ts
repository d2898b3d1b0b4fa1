import t from 'tap'
import { startHerdr } from '../support/herdr/index.js'
import { createHome } from '../support/home.js'
import { retraceIn } from '../support/retrace.js'
import { createScene, viewOf } from '../support/scene.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { until } from '../support/until.js'

serveInProcess(t)

const jsonOf = async (reply) => JSON.parse((await reply).stdout)

t.test('history, last, back and forward', async (t) => {
  const { retrace, stay, focused } = await createScene(t)
  t.same(await retrace.cli(['last']), { code: 0, stdout: 'No previous workspace.\n', stderr: '' })
  await stay('w1', 'w3')
  t.match((await retrace.cli(['history'])).stdout, /^ +w3 +\ds ago +c\n↩ +w1 +\d+s ago +a\n$/)
  t.has(await jsonOf(retrace.cli(['history', '--scope', 'tab', '--json'])), { items: [{ herdrId: 'w3:t1' }] })
  t.has(await retrace.cli(['back']), { code: 0, stdout: 'Focused a › 1.\n' })
  t.has(await jsonOf(retrace.cli(['forward', '--json'])), {
    outcome: 'focused',
    target: { herdrId: 'w3:t1' },
  })
  t.has(await retrace.cli(['last']), { stdout: 'Focused a.\n' })
  t.equal((await focused()).workspace_id, 'w1')
})

t.test('a label cannot drive the terminal', async (t) => {
  const { herdr, retrace, history } = await createScene(t, ['a'], { simulated: true })
  const label = 'x\u001b[2J\u009b\u202ey'
  await herdr.call('workspace.rename', { workspace_id: 'w1', label })
  await until(async () => (await history())[0].label === label)
  t.match((await retrace.cli(['history'])).stdout, 'x\\x1b[2J\\x9b\\u202ey')
  const { stdout } = await retrace.cli(['history', '--json'])
  t.notMatch(stdout, '\u009b')
  t.equal(JSON.parse(stdout).items[0].label, label)
})

t.test('a command means the herdr it runs in, else the only live one, else asks', async (t) => {
  const { home, herdr, retrace, summary } = await createScene(t, ['a'])
  const other = await startHerdr(home, { session: 'work' })
  const work = viewOf(home, other, retrace, 'local~work')
  await work.open('x', { focus: true })
  await work.seen()
  const head = async (...call) => (await jsonOf(retrace.cli(...call))).items[0].label
  t.match(await retrace.cli(['history']), { code: 2, stderr: '--partition: local, local~work' })
  t.equal(await head(['history', '--json'], { HERDR_SOCKET_PATH: other.socket }), 'x')
  t.equal(await head(['history', '--json', '--partition', 'local'], { HERDR_SOCKET_PATH: other.socket }), 'a')
  t.match(await retrace.cli(['last'], { HERDR_SOCKET_PATH: `${home.path}/gone.sock` }), {
    code: 1,
    stderr: 'gone.sock',
  })

  await herdr.stop()
  await until(async () => (await summary()).status === 'offline')
  t.match(
    (await retrace.cli(['status'])).stdout,
    /local +offline +1 workspace, 1 tab, 1 pane\n +local~work +live, herdr \d+\.\d+\.\d+/,
  )
  t.equal(await head(['history', '--json']), 'x')
  const failed = await retrace.cli(['last', '--json', '--partition', 'local'])
  t.has({ ...failed, stdout: JSON.parse(failed.stdout) }, { code: 1, stdout: { code: 'partition_offline' } })
})

t.test('endpoint starts the server, and stop ends it', async (t) => {
  const { retrace } = await createScene(t, ['a'], { serve: false })
  t.same(await jsonOf(retrace.cli(['endpoint', '--json'])), {
    socket: retrace.locations.socket,
    partition: 'local',
  })
  t.has(await retrace.cli(['stop']), { code: 0, stdout: 'retrace has stopped.\n' })
  t.ok(retrace.isStopped())
  t.has(await retrace.cli(['stop']), { code: 0, stdout: 'retrace is not running.\n' })
})

t.test("inside another plugin, retrace does not take that plugin's folders", async (t) => {
  const home = createHome(t)
  const retrace = retraceIn(home, { env: { XDG_STATE_HOME: `${home.path}/state` } })
  const env = { HERDR_PLUGIN_ID: 'other', HERDR_PLUGIN_STATE_DIR: home.directory('other') }
  t.equal(
    (await retrace.cli(['endpoint'], env)).stdout,
    `${home.path}/state/herdr/plugins/retrace/retrace.sock\n`,
  )
})

t.test('misuse exits with 2 and starts nothing', async (t) => {
  const retrace = retraceIn(createHome(t))
  for (const args of [
    [],
    ['lats'],
    ['last', '--scope', 'window'],
    ['back', 'twice'],
    ['serve', '--port', '70000'],
  ]) {
    t.match(await retrace.cli(args), { code: 2, stderr: /./ }, args.join(' '))
  }
  t.ok(retrace.isStopped())
  t.match(await retrace.cli(['--help']), { code: 0, stdout: 'Usage: retrace' })
})
