import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import t from 'tap'
import { packageRoot, version } from '../../common/release.js'
import { hasProc } from '../../trials/usage.js'
import { needs } from '../examples/tools.js'
import { untilGone } from '../support/herdr/processes.js'
import { copyRelease } from '../support/release.js'
import { retraceIn, run } from '../support/retrace.js'
import { createScene, viewOf } from '../support/scene.js'
import { eventually, until } from '../support/until.js'
import { launch, noNode, pathWith, patientPath } from './launcher.js'

t.test('the manifest has both its names, and the version of the package', async (t) => {
  t.equal(realpathSync(join(packageRoot, 'plugin.toml')), join(packageRoot, 'herdr-plugin.toml'))
  t.has(parse(readFileSync(join(packageRoot, 'plugin.toml'), 'utf8')), { id: 'retrace', version })
})

t.test('racing nudges start one server, and the next nudge replaces a killed one', async (t) => {
  const scene = await createScene(t, ['a'], { serve: false, simulated: true })
  const replies = await Promise.all(
    ['startup', 'focus', 'focus', 'focus', 'focus'].map((kind) => launch(scene, [kind])),
  )
  t.same(
    replies.map(({ code }) => code),
    [0, 0, 0, 0, 0],
  )
  t.equal(scene.herdr.subscribers, 1)

  const pid = await scene.retrace.pid()
  await scene.retrace.kill()
  await until(async () => (await launch(scene, ['focus'])).code === 0 && scene.retrace.pid())
  t.not(await scene.retrace.pid(), pid)
})

t.test(
  'a killed server that nothing has reaped is replaced by the next move',
  needs(hasProc, 'it reads /proc'),
  async (t) => {
    const scene = await createScene(t, ['a'], { simulated: true })
    const file = join(scene.retrace.locations.inbox, 'server')
    const announcement = readFileSync(file, 'utf8')
    await scene.retrace.kill()
    const parent = spawn('/bin/sh', ['-c', 'sleep 600 & echo $!; exec sleep 600'])
    t.teardown(() => parent.kill())
    const pid = Number(await once(parent.stdout, 'data'))
    await until(async () => /sleep/.test((await run('ps', ['-o', 'comm=', '-p', parent.pid])).stdout))
    process.kill(pid, 'SIGKILL')
    await untilGone([pid])
    writeFileSync(file, announcement.replace(/^\d+/, pid))
    await launch(scene, ['focus'])
    t.ok(await scene.retrace.pid())
  },
)

t.test('a move leaves it to the nudge that is already starting the server', async (t) => {
  const scene = await createScene(t, ['a'], { serve: false, simulated: true })
  const [began, go] = ['began', 'go'].map((name) => join(scene.home.path, name))
  const node = `case $1 in *errand.js) echo >>'${began}'; until [ -e '${go}' ]; do sleep 0.1; done; esac
exec '${process.execPath}' "$@"`
  const env = { RETRACE_NODE: join(pathWith(scene.home, { node }), 'node') }
  const first = launch(scene, ['startup'], env)
  await until(() => readFileSync(began, 'utf8'))
  t.has(await launch(scene, ['focus'], noNode), { code: 0 })
  writeFileSync(go, '')
  t.has(await first, { code: 0 })
  await scene.retrace.kill()
  t.has(await launch(scene, ['focus'], noNode), { code: 1 }, 'but not to one that has ended')
})

t.test('with no Node on the PATH, one is found where people install it', async (t) => {
  // The server that the key starts learns of the earlier move from a replay.
  const scene = await createScene(t, ['a', 'b'], { serve: false, version: '0.8.2' })
  const root = copyRelease(scene.home)
  rmSync(join(root, 'dist/node-path'))
  const used = join(scene.home.path, 'used')
  const nvm = scene.home.directory('.nvm/versions/node/v20.99.0/bin')
  symlinkSync(
    join(pathWith(scene.home, { shim: `: >'${used}'; exec '${process.execPath}' "$@"` }), 'shim'),
    join(nvm, 'node'),
  )
  await scene.focus('w2')
  const tooOld = pathWith(scene.home, { node: 'exit 1' })
  t.has(await launch(scene, ['action', 'last'], { root, PATH: tooOld }), { code: 0, stderr: '' })
  t.equal((await scene.focused()).workspace_id, 'w1')
  t.equal(readFileSync(used, 'utf8'), '')
})

for (const [missing, message] of [
  ['Node', 'needs Node.js'],
  ['the build', 'is not built'],
]) {
  t.test(`when ${missing} is missing, a key says so on screen`, async (t) => {
    const scene = await createScene(t, ['a'], { serve: false, env: missing === 'Node' ? noNode : {} })
    const root = copyRelease(scene.home)
    rmSync(join(root, 'dist'), { recursive: true })
    await scene.link(root)
    const client = await scene.herdr.attach()
    await client.press('a')
    await eventually(t, client.screen, message)
  })
}

t.test('a data folder with odd characters, too long for a socket, is reached without Node', async (t) => {
  const { home, herdr } = await createScene(t, ['a', 'b'], { serve: false })
  const retrace = retraceIn(home, {
    env: { RETRACE_HOME: join(home.path, `it's [a] *%s\\n "é"\n${'x'.repeat(120)}`) },
  })
  const { visit, focused } = viewOf(home, herdr, retrace)
  await retrace.serve()
  await visit('w1', 'w2')
  t.has(await launch({ retrace, herdr }, ['action', 'last'], { ...noNode, PATH: patientPath(home) }), {
    code: 0,
  })
  t.equal((await focused()).workspace_id, 'w1')
  await retrace.stop()
})

t.test('a newer nudge replaces the server and acts once, and an older one leaves it be', async (t) => {
  const scene = await createScene(t)
  await scene.visit('w3', 'w2')
  const root = copyRelease(scene.home, '10.0.0')
  t.has(await launch(scene, ['action', 'last'], { root }), { code: 0 })
  t.equal((await scene.focused()).workspace_id, 'w3')
  const health = await scene.retrace.get('/v1/health')
  t.equal(health.version, '10.0.0')

  t.has(await launch(scene, ['action', 'last'], { root: copyRelease(scene.home, '9.0.0') }), { code: 0 })
  t.equal((await scene.focused()).workspace_id, 'w2')
  t.same(await scene.retrace.get('/v1/health'), health)

  await launch(scene, ['focus'], { root: copyRelease(scene.home, '10.0.1') })
  t.has(await scene.retrace.get('/v1/health'), { version: '10.0.1' }, 'a nudge does it too')
})
