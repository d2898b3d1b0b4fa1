import { spawn, spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { version } from '../../common/release.js'
import { needs } from '../examples/tools.js'
import { createScene } from '../support/scene.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { eventually, until } from '../support/until.js'
import { launch, noNode, pathWith, patientPath, visitStored } from './launcher.js'

serveInProcess(t)

const signalsServer = { ownProcess: true }
const errandsIn = ({ retrace }) => readdirSync(retrace.locations.inbox).filter((name) => name !== 'server')
/** An errand's place in the order is set when it is written, which can be well after its file appears. */
const writtenErrandsIn = (scene) =>
  errandsIn(scene).filter((name) => statSync(join(scene.retrace.locations.inbox, name)).size > 0)
const workspaceOf = async ({ focused }) => (await focused()).workspace_id
/** Stands in for herdr's command line, and prints the popup that it was asked for. */
const printingHerdr = ({ home }) => ({
  HERDR_BIN_PATH: join(pathWith(home, { herdr: 'printf "%s\\n" "$*"' }), 'herdr'),
})

/** Visits w3 and w2, and then lists the workspaces that retrace jumps to. */
async function watchedScene(t) {
  const scene = await createScene(t, undefined, { simulated: true })
  await scene.visit('w3', 'w2')
  await scene.caughtUp()
  await visitStored(scene)
  const jumps = []
  scene.herdr.intercept('workspace.focus', ({ workspace_id }, proceed) => {
    jumps.push(workspace_id)
    return proceed()
  })
  return { ...scene, jumps }
}

/** Returns what lets the server go on. */
async function suspend({ retrace, home }) {
  const pid = await retrace.pid()
  process.kill(pid, 'SIGSTOP')
  let isStopped = true
  const resume = () => {
    if (isStopped) process.kill(pid, 'SIGCONT')
    isStopped = false
  }
  home.onTeardown(resume)
  return resume
}

/** Kills the server, and gives its pid to a process that lives on. */
async function reusePid(t, { retrace }) {
  await retrace.kill()
  const stranger = spawn('sleep', ['600'])
  t.teardown(() => stranger.kill())
  const file = join(retrace.locations.inbox, 'server')
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^\d+/, stranger.pid))
  return stranger
}

for (const [name, ...args] of [['sh'], ['dash'], ['bash', '--posix'], ['busybox', 'sh']]) {
  const program = spawnSync('/bin/sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).stdout.trim()
  t.test(
    `under ${name}, a move and a key need neither Node nor the PATH, and a key starts a dead server`,
    { ...needs(program, `${name} is not installed`), ...signalsServer },
    async (t) => {
      const scene = await watchedScene(t)
      const shell = [program, ...args]
      const HERDR_SOCKET_PATH = join(scene.home.path, `%s\\n 'é" *\n`)
      symlinkSync(scene.herdr.socket, HERDR_SOCKET_PATH)
      const bare = { shell, HERDR_SOCKET_PATH, PATH: patientPath(scene.home), ...noNode }
      const quietly = { code: 0, stdout: '', stderr: '' }
      t.same(await launch(scene, ['action', 'last'], bare), quietly)
      t.same(await launch(scene, ['focus'], bare), quietly)
      await scene.caughtUp()
      await eventually(t, () => errandsIn(scene), [])
      await scene.retrace.kill()
      t.same(await launch(scene, ['action', 'last'], { shell }), quietly)
      t.same(scene.jumps, ['w3', 'w2'])
    },
  )
}

t.test(
  'keys pressed while the server is stopped run once each, in order, when it goes on',
  signalsServer,
  async (t) => {
    const scene = await createScene(t)
    await scene.stay('w1', 'w2', 'w3')
    const resume = await suspend(scene)
    const presses = []
    for (const action of ['forward', 'back', 'back', 'last']) {
      presses.push(launch(scene, ['action', action]))
      await until(() => writtenErrandsIn(scene).length === presses.length)
    }
    resume()
    t.match(await Promise.all(presses), Array(4).fill({ code: 0 }))
    t.same(await scene.visited(), ['w2', 'w1', 'w3'])
  },
)

t.test('keys pressed while the server is dead run once each, in order', signalsServer, async (t) => {
  const scene = await watchedScene(t)
  await scene.retrace.kill()
  const go = join(scene.home.path, 'go')
  const node = `until [ -e '${go}' ]; do sleep 0.1; done; exec '${process.execPath}' "$@"`
  const RETRACE_NODE = join(pathWith(scene.home, { node }), 'node')
  const first = launch(scene, ['action', 'last'], { RETRACE_NODE })
  await until(() => writtenErrandsIn(scene).length === 1)
  t.has(await launch(scene, ['action', 'last-pane']), { code: 0 })
  writeFileSync(go, '')
  t.has(await first, { code: 0 })
  t.same(scene.jumps, ['w3'])
  t.equal(await workspaceOf(scene), 'w2')
})

t.test(
  'a server that stays stopped fails the key on screen, and does not jump later',
  signalsServer,
  async (t) => {
    const scene = await watchedScene(t)
    const resume = await suspend(scene)
    t.has(await launch(scene, ['focus'], noNode), { code: 0 }, 'a move does not wait')
    t.match(await launch(scene, ['action', 'last'], printingHerdr(scene)), {
      code: 1,
      stdout: /--entrypoint failure.*did not answer: no reply within 8 s/,
    })
    resume()
    await until(() => errandsIn(scene).length === 0)
    await scene.caughtUp()
    t.same(scene.jumps, [])
  },
)

t.test('a key that the server dies in is reported, and not repeated', signalsServer, async (t) => {
  const scene = await watchedScene(t)
  const pid = await scene.retrace.pid()
  let asked = 0
  scene.herdr.intercept('workspace.focus', () => {
    if (++asked === 1) process.kill(pid, 'SIGKILL')
    return new Promise(() => {})
  })
  t.match(await launch(scene, ['action', 'last'], printingHerdr(scene)), {
    code: 1,
    stdout: /--entrypoint failure.*(in the middle of this key|did not answer)/,
  })
  t.equal(asked, 1)
})

t.test(
  'a key whose signal reaches a stranger runs once, and does the stranger no harm',
  signalsServer,
  async (t) => {
    const scene = await watchedScene(t)
    const stranger = await reusePid(t, scene)
    t.has(await launch(scene, ['action', 'last']), { code: 0 })
    t.same(scene.jumps, ['w3'])
    t.has(stranger, { exitCode: null, signalCode: null })
  },
)

t.test('moves whose signals reach a stranger start a server by the eleventh', signalsServer, async (t) => {
  const scene = await watchedScene(t)
  await reusePid(t, scene)
  for (let move = 0; move < 11; move++) await launch(scene, ['focus'])
  t.ok(await scene.retrace.pid())
  t.same(errandsIn(scene), [])
})

t.test('an errand that has outlived its shell, or is half written, does not run', async (t) => {
  const scene = await watchedScene(t)
  const [old, half] = ['action-1', 'action-2'].map((name) => join(scene.retrace.locations.inbox, name))
  writeFileSync(old, `last\0\0${scene.herdr.socket}\0\0`)
  utimesSync(old, new Date(Date.now() - 60_000), new Date(Date.now() - 60_000))
  writeFileSync(half, `last\0\0${scene.herdr.socket}\0`)
  await launch(scene, ['startup'])
  await scene.caughtUp()
  t.same(scene.jumps, [])
})

t.test('an errand in the format of another release runs once when its shell asks about it', async (t) => {
  const scene = await watchedScene(t)
  writeFileSync(join(scene.retrace.locations.inbox, 'action-1'), 'something else')
  const query = new URLSearchParams({ herdrSocket: scene.herdr.socket, errand: 'action-1' })
  for (let asked = 0; asked < 2; asked++) await scene.retrace.post(`/internal/actions/last?${query}`)
  t.same(scene.jumps, ['w3'])
})

t.test('a key that cannot leave an errand still runs', async (t) => {
  const scene = await watchedScene(t)
  rmSync(scene.retrace.locations.inbox, { recursive: true })
  t.has(await launch(scene, ['action', 'last']), { code: 0, stderr: '' })
  t.same(scene.jumps, ['w3'])
})

t.test('a key from a herdr that the server cannot reach says why', async (t) => {
  const scene = await watchedScene(t)
  const env = { ...printingHerdr(scene), HERDR_SOCKET_PATH: join(scene.home.path, 'none.sock') }
  t.match(await launch(scene, ['action', 'last'], env), { code: 1, stdout: /none\.sock is not running/ })
  t.same(errandsIn(scene), [])
})

t.test("the request of an earlier release's launch script is still carried out", async (t) => {
  const scene = await watchedScene(t)
  const query = new URLSearchParams({ build: 'earlier', herdrSocket: scene.herdr.socket, herdrPaneId: '' })
  const headers = { 'retrace-version': '0.1.0' }
  for (const route of ['nudge', 'actions/last'])
    t.has(await scene.retrace.send('POST', `/internal/${route}?${query}`, undefined, headers), {
      status: 204,
    })
  t.same(scene.jumps, ['w3'])
  t.has(await scene.retrace.get('/v1/health'), { version })
})
