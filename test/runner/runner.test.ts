import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../common/release.js'
import { liveProcesses } from '../support/herdr/processes.js'
import { createHome } from '../support/home.js'
import { needs } from '../support/real-shells.js'
import { run } from '../support/retrace.js'
import { eventually } from '../support/until.js'

const runSample = (name, env = {}) =>
  run(process.execPath, ['scripts/test.js', `test/runner/samples/${name}.ts`], {
    cwd: packageRoot,
    env: { ...process.env, ...env },
  })

t.test('an error that nothing catches fails the test that is running, and no other', async (t) => {
  const { code, stdout } = await runSample('strays')
  t.equal(code, 1)
  t.same(stdout.match(/(?<=^ {4}not ok \d - )\w+/gm), ['throws', 'rejects'])
  t.match(stdout, 'Assertions: 2 pass, 2 fail')
})

const onLinux = process.platform === 'linux' ? needs('bash', 'tmux') : { skip: 'needs Linux' }

t.test('a test that is killed leaves no process and no home', onLinux, async (t) => {
  const LEFT_BEHIND = join(createHome(t).path, 'left.json')
  t.match(await runSample('killed', { LEFT_BEHIND }), { code: 1, stdout: 'Ended with SIGKILL' })
  const { home, pids } = JSON.parse(readFileSync(LEFT_BEHIND, 'utf8'))
  t.ok(pids.length >= 3, 'it had a server and two of tmux')
  await eventually(t, async () => (await liveProcesses()).filter(({ pid }) => pids.includes(pid)), [])
  await eventually(t, () => existsSync(home), false)
})
