import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../common/release.js'
import { createTabScene } from '../server/features/tabs/scene.js'
import { copyRelease } from '../support/release.js'
import { retraceIn, run } from '../support/retrace.js'
import { serveInProcess } from '../support/serve-in-process.js'

serveInProcess(t)

t.test(
  "open uses the caller's workspace, directory and PATH, and passes its arguments as they are",
  async (t) => {
    const { herdr, home, retrace, ranTimes } = await createTabScene(t)
    await herdr.call('pane.move', {
      pane_id: 'w1:p1',
      destination: { type: 'tab', tab_id: 'w2:t1', split: 'down' },
    })
    await herdr.call('workspace.create', { focus: true })
    const caller = {
      HERDR_SOCKET_PATH: herdr.socket,
      HERDR_PANE_ID: 'w1:p1',
      HERDR_WORKSPACE_ID: 'w1',
      PATH: `${home.path}/bin:/usr/bin:/bin`,
    }
    const args = ['open', 'review:4/2', '--', 'tool', '--json', 'a b']
    t.match(await retrace.cli(args, caller), { code: 0, stdout: /^opened review:4\/2 in w2:t\d\.\n$/ })
    const [{ cwd, argv }] = herdr.ran ?? (await ranTimes(1))
    t.same([cwd, argv.slice(1)], [home.path, ['--json', 'a b']])
    t.match(await retrace.cli(args, caller), { stdout: /^focused / })
    t.match((await retrace.cli(['tabs'])).stdout, /^w2:t\d +w2:p\d +review:4\/2\n$/)
    t.match(await retrace.cli(['open', 'other', '--', 'tool']), {
      code: 1,
      stderr: '"tool" is not on the PATH',
    })
  },
)

t.test('an outdated server is replaced, and the tab still opens', async (t) => {
  const { home, tool, retrace, paneIds } = await createTabScene(t)
  const newer = retraceIn(home, { root: copyRelease(home, '9.0.0') })
  t.match(await newer.cli(['open', 'k', '--', tool]), { code: 0, stdout: /^opened / })
  t.has(await retrace.get('/v1/health'), { version: '9.0.0' })
  t.equal((await paneIds()).length, 3)
})

t.test('another package can import the client', async (t) => {
  const { home, tool } = await createTabScene(t)
  symlinkSync(packageRoot, join(home.directory('tool/node_modules'), 'herdr-retrace'))
  const script = join(home.path, 'tool/main.mjs')
  writeFileSync(
    script,
    `import { connect } from 'herdr-retrace'
    const params = { path: { partition: 'local', key: 'review:42' } }
    const { data } = await connect().POST('/v1/partitions/{partition}/tabs/{key}/open', { params, body: { command: [process.argv[2]] } })
    console.log(data.outcome)`,
  )
  t.same(await run(process.execPath, [script, tool], { env: home.env }), {
    code: 0,
    stdout: 'opened\n',
    stderr: '',
  })
})
