import { createAgentScene } from '../conversations/scene.js'
import t from 'tap'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

/** The save `project` holds `a`: an editor, an approved server and an agent. */
async function templateScene(t) {
  const scene = await createAgentScene(t)
  const { retrace, home, standIn, launch, split, startAgent, restart, restore, runs, pane } = scene
  await launch(await split('w1:p1', 'down', 0.3, 'a/web'), standIn('server'))
  await restart()
  await restore({ run: ['all'], remember: true })
  await until(async () => (await pane('w1:p2')).program)
  await launch('w1:p1', `${standIn('vim')} ${home.path}/a/notes`)
  await split('w1:p2', 'right', 0.5, 'a')
  await startAgent('w1:p3', 's1')
  t.has(await retrace.cli(['save', 'project', '--only', 'a']), {
    code: 0,
    stdout: 'Saved 1 workspace, 3 panes as project.\n',
  })
  for (const name of ['x/web', 'y/web']) home.directory(name)
  const before = runs().length
  const copy = (...names) =>
    retrace.cli([
      'restore',
      '--from-save',
      'project',
      '--copy',
      '--json',
      ...names.flatMap((name) => ['--map', `a=${name}`]),
    ])
  return { ...scene, copy, newRuns: () => runs().slice(before) }
}

t.test(
  'a copy stands beside the original, once for each new folder, without conversations or approvals',
  async (t) => {
    const { home, copy, shape, newRuns, conversations } = await templateScene(t)
    const [original] = await shape()
    const { items } = JSON.parse((await copy('x', 'y')).stdout)
    t.same(
      items.map(({ action }) => action),
      ['run', 'type', 'type', 'run', 'type', 'type'],
    )
    const moved = (name) => ({
      ...JSON.parse(JSON.stringify(original).replaceAll(`${home.path}/a`, `${home.path}/${name}`)),
      label: name,
    })
    t.has(await shape(), { length: 4, 0: original, 2: moved('x'), 3: moved('y') })
    await until(() => newRuns().length === 2)
    t.same(
      newRuns()
        .map(({ line }) => line)
        .sort(),
      ['x', 'y'].map((name) => `vim ${home.path}/${name}/notes`),
    )
    t.has(await conversations(), { length: 1, 0: { herdrPaneId: 'w1:p3' } })
    t.has(JSON.parse((await copy('x')).stdout), { outcome: 'nothing' }, 'asking twice does it once')
  },
)

t.test('without --copy a save is the same workspace, and bad requests say why', async (t) => {
  const { retrace, copy } = await templateScene(t)
  t.match(await retrace.cli(['restore', '--from-save', 'project', '--map', 'a=x']), {
    stdout: 'Nothing to restore',
  })
  t.match(await copy(), { code: 1, stderr: /--map|directories/ })
  t.match(await retrace.cli(['restore', '--copy', '--map', 'a=x']), { code: 1, stderr: /save/ })
  t.match(await retrace.cli(['save', 'other', '--only', 'typo']), { code: 1, stderr: 'typo' })
})
