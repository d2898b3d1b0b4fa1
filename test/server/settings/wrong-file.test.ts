import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { readSettings } from '../../../server/settings/read.js'
import { defaultSettings } from '../../../server/settings/schema.js'
import { createHome } from '../../support/home.js'
import { createRecoveryScene } from '../../support/recovery.js'
import { createScene } from '../../support/scene.js'
import { searchIn, workersIn } from '../../support/search.js'
import { until } from '../../support/until.js'

const file = join(createHome(t).path, 'config.toml')
async function read(content) {
  writeFileSync(file, content)
  const { settings, faults } = await readSettings(file)
  return { settings, problems: faults.map(({ text }) => text) }
}

t.test('no file is needed', async (t) => {
  t.same(await readSettings(`${file}.missing`), { settings: defaultSettings, faults: [], absence: 'missing' })
})

t.test('a file as Windows saves it reads like a clean one', async (t) => {
  const settings = { ...defaultSettings, closed_days: 7, return_after_close: true }
  t.same(await read('\ufeff# réglages\r\nclosed_days = 7\r\nreturn_after_close = true'), {
    settings,
    problems: [],
  })
})

t.test('a wrong setting names its file and key, and spares the others', async (t) => {
  const { settings, problems } = await read('port = "80"\nclosed_limit = 0\nclosed_days = 9')
  t.same(settings, { ...defaultSettings, closed_days: 9 })
  t.match(problems, [
    `${file}: port must be a whole number from 0 to 65535, not "80"`,
    `${file}: closed_limit must be a whole number from 1 up, not 0`,
  ])
  t.match((await read('closed_days = 7\nport = \n')).problems, [`${file}:2:8: `])
})

t.test('a slip that may hide relaunch or keep_last_lines pauses both', async (t) => {
  for (const slip of [
    'port = ',
    'relaunch = "never"',
    'keep_last_lines = false',
    'relanch = "none"',
    '[agents.x]\nrelaunch = "none"',
  ]) {
    const { settings } = await read(slip)
    t.has(settings, { relaunch: 'paused', keep_last_lines: 'paused' }, slip)
  }
})

t.test("a slip in one agent's table is named, and spares the other agents", async (t) => {
  const { settings, problems } = await read(
    '[agents.mine]\nswitches = ["-v"]\n[agents.other]\nresume = "--resume"\nclosed_days = 9',
  )
  t.same(settings.agents, { mine: { switches: ['-v'] }, other: {} })
  t.match(problems, [
    `${file}: agents.other.resume must be a list of arguments with "{session}" in it, not "--resume".`,
    `${file}: unknown setting "agents.other.closed_days". The settings there are program, resume,`,
  ])
  t.match((await read('[agents]\nmine = "x"')).problems, ['agents must be tables, written [agents.NAME]'])
})

t.test('serve refuses a wrong setting, while a background server warns and expires nothing', async (t) => {
  const { herdr, retrace, inStep, workspaces } = await createScene(t, ['a', 'b', 'c'], {
    serve: false,
    settings: 'closed_limit = 1\nprot = 1',
  })
  const complaint = `${retrace.locations.settings}: unknown setting "prot"`
  t.match(await retrace.cli(['serve']), { code: 1, stderr: complaint })
  t.match(await retrace.cli(['status']), {
    code: 0,
    stdout: /unknown setting "prot"[^]*no program is relaunched/,
  })
  for (const workspace_id of ['w2', 'w3']) await herdr.call('workspace.close', { workspace_id }).then(inStep)
  t.equal((await workspaces('closed')).length, 2)

  await retrace.stop()
  retrace.configure('closed_limit = 1')
  await retrace.serve()
  await inStep()
  t.same(
    (await workspaces('closed')).map(({ label }) => label),
    ['c'],
  )
})

t.test(
  'with no good settings known, a syntax error relaunches nothing, keeps no output and loses nothing',
  async (t) => {
    const settings = 'keep_last_lines = "disk"\n'
    const scene = await createRecoveryScene(t, ['a', 'b'], { settings })
    const { home, retrace, base, launch, standIn, runs, restore, wipe, inStep, panes } = scene
    const linesOf = async ({ id }) => (await retrace.get(`${base}/records/${id}/preview`)).lines
    await launch('w2:p1', `${standIn('vim')} notes`)
    await until(() => runs().length === 1)
    await until(async () => (await linesOf((await panes())[0])).length > 0, 'retrace to have read a pane')
    // A search has the output written, which may take longer than a server is given to stop.
    await searchIn(retrace).search('notes', { kind: 'output' })
    await retrace.stop()
    await until(async () => (await workersIn(home)).length === 0, 'the file to be closed')
    const linesFile = join(retrace.locations.search, 'output.db')
    const stored = readFileSync(linesFile, 'utf8')

    for (const suffix of ['', '.bak']) rmSync(retrace.locations.rememberedSettings + suffix, { force: true })
    retrace.configure(`${settings}relaunch = "none"\nport = \n`)
    await retrace.cli(['status']).then(inStep)
    t.same(await linesOf((await panes())[0]), [])
    await wipe()
    t.match((await restore()).items, [{}, { action: 'shell', reason: 'config.toml is wrong' }])
    await retrace.stop()
    t.equal(runs().length, 1)
    t.equal(readFileSync(linesFile, 'utf8'), stored)

    retrace.configure(settings)
    await retrace.serve().then(inStep)
    t.has((await restore()).items, [{ action: 'run', inPlace: true }], 'the program is still remembered')
    await until(() => runs().length === 2)
  },
)
