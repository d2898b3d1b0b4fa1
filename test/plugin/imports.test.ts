import t from 'tap'
import { orcaData, tabs, terminal, write } from '../server/features/imports/scene.js'
import { createHome } from '../support/home.js'
import { createRecoveryScene } from '../support/recovery.js'
import { retraceIn } from '../support/retrace.js'
import { serveInProcess } from '../support/serve-in-process.js'

serveInProcess(t)

t.test('import orca needs no herdr and no server, and says what came in and what did not', async (t) => {
  const home = createHome(t)
  const { cli } = retraceIn(home)
  const host = { tabsByWorktree: { 'r::/x': [terminal('t2'), terminal('\u001b[2J')] } }
  const path = write(home, '.config/orca/orca-data.json', orcaData(tabs('t1'), { 'ssh:devbox': host }))
  t.match(await cli(['import', 'orca', '--dry-run']), {
    code: 0,
    stdout: 'Would import into app:orca: 1 workspace',
  })
  t.same((await cli(['import', 'orca'])).stdout.split('\n'), [
    `Read ${path}`,
    'Imported into app:orca: 1 workspace, 1 tab',
    '  workspace repo::/srv/api',
    'Imported into app:orca~devbox: 1 workspace, 1 tab',
    '  workspace r::/x',
    'Skipped for app:orca~devbox:',
    '  tab \\x1b[2J: the key "\\u001b[2J" has a control character',
    '',
  ])
  t.match(await cli(['import', 'orca']), {
    code: 0,
    stdout: /left alone: 2 workspaces, 2 tabs\nNothing to import/,
  })

  write(home, 'part.json', orcaData({}, { 'ssh:broken': 7 }))
  const { code, stdout } = await cli(['import', 'orca', 'part.json', '--json'])
  t.has([code, JSON.parse(stdout)], [1, { outcome: 'incomplete', files: [`${home.path}/part.json`] }])
  write(home, 'bad.json', '{\n"a"}')
  t.match(await cli(['import', 'orca', 'bad.json']), {
    code: 1,
    stderr: /bad\.json is not JSON: .* line 2, column 4/,
  })
  const elsewhere = await cli(['import', 'orca', '--partition', 'ssh:devbox~app:orca'])
  t.match(elsewhere, { code: 1, stderr: 'ssh:devbox' })
  t.match(await cli(['import', 'tmux']), { code: 2, stderr: 'sesh, cueloop, orca, resurrect' })
})

t.test(
  "the command that import resurrect suggests works, and cueloop's folder is the caller's",
  async (t) => {
    const { home, retrace, shape } = await createRecoveryScene(t, ['a'])
    const workspaces = [{ label: 'api', tabs: [{ label: '1', panes: [{ cwd: home.directory('api') }] }] }]
    write(home, '.local/state/herdr-resurrect/last.json', { version: 1, tool: 'herdr-resurrect', workspaces })
    const { stdout } = await retrace.cli(['import', 'resurrect', '--partition', 'local'])
    t.has(await retrace.cli(/back: retrace (.*)/.exec(stdout)[1].split(' ')), { code: 0 })
    t.same((await shape()).map(({ label }) => label).sort(), ['a', 'api'])

    write(home, 'reviews/herdr-tabs.json', { ses_1: { tabId: 'w9:t1', paneId: 'w9:p1' } })
    t.match(await retrace.cli(['import', 'cueloop'], { CUELOOP_HOME: `${home.path}/reviews` }), {
      code: 0,
      stdout: 'key cueloop:ses_1: no open pane has the id w9:p1',
    })
  },
)
