import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import t from 'tap'
import { filesHolding } from '../../../trials/usage.js'
import { dayMs, minuteMs, settableClock } from '../../support/clock.js'
import { createHome } from '../../support/home.js'
import { createRecoveryScene } from '../../support/recovery.js'
import { exchange, retraceIn } from '../../support/retrace.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { until } from '../../support/until.js'

serveInProcess(t)

const onDisk = 'keep_last_lines = "disk"\n'

/** `b` has printed a word and is closed, and so is `c`. */
async function createScene(t, settings) {
  const scene = await createRecoveryScene(t, ['a', 'b', 'c'], { settings, simulated: true })
  const { herdr, retrace, base, screenOf } = scene
  const preview = async (herdrId) =>
    (await retrace.get(`${base}/records/${(await scene.pane(herdrId)).id}/preview`)).lines
  /** A preview has the pane read, but does not wait for a slow read. */
  const print = async (herdrId, word, { isKept = true } = {}) => {
    await until(async () => (await screenOf(herdrId)).trim(), 'a prompt')
    await herdr.type(herdrId, `echo ${word}`)
    await until(async () => new RegExp(`^${word}$`, 'm').test(await screenOf(herdrId)), 'its output')
    await until(async () => (await preview(herdrId)).includes(word) || !isKept, 'retrace to have read it')
  }
  await print('w2:p1', 'walrus')
  for (const workspace_id of ['w2', 'w3'])
    await herdr.call('workspace.close', { workspace_id }).then(scene.inStep)
  const warnings = async () => (await retrace.get('/v1/status')).warnings.join('\n')
  return {
    ...scene,
    print,
    warnings,
    save: (text) => (retrace.configure(text), warnings()),
    finds: async (word) => (await retrace.get(`/v1/search?q=${word}`)).items.length > 0,
    outputFile: join(retrace.locations.search, 'output.db'),
    restartServer: () =>
      retrace
        .stop()
        .then(() => retrace.serve())
        .then(scene.inStep),
    /** Retention acts on a change of the records. */
    async countClosed() {
      await scene.open('new').then(scene.inStep)
      return (await scene.workspaces('closed')).length
    },
  }
}

t.test('a save takes effect however it is made', async (t) => {
  const home = createHome(t)
  const retrace = retraceIn(home)
  const { settings, shells } = retrace.locations
  await retrace.serve()
  const linked = join(home.directory('dotfiles'), 'retrace.toml')
  const replace = (file, text) => (writeFileSync(`${file}~`, text), renameSync(`${file}~`, file))
  const ways = {
    NEW_FOLDER: (text) => (mkdirSync(dirname(settings), { recursive: true }), writeFileSync(settings, text)),
    RENAMED: (text) => replace(settings, text),
    LINKED: (text) => (writeFileSync(linked, text), rmSync(settings), symlinkSync(linked, settings)),
    BEHIND_LINK: (text) => replace(linked, text),
    WINDOWS: (text) => writeFileSync(settings, `\ufeff# mine\r\n${text}\r\n`),
  }
  const listed = () => /(\w+)'\n/.exec(readFileSync(join(shells, 'parts/listed.sh'), 'utf8'))[1]
  for (const [name, save] of Object.entries(ways)) {
    save(`keep_env = ["${name}"]`)
    await until(() => listed() === name).catch(() => undefined)
    t.equal(listed(), name)
  }
})

t.test('the port opens and closes with its setting', { ownProcess: true }, async (t) => {
  const retrace = retraceIn(createHome(t))
  await retrace.serve()
  retrace.configure('port = 0')
  const { port } = new URL(await until(async () => (await retrace.get('/v1/status')).url))
  const authorization = `Bearer ${readFileSync(retrace.locations.token, 'utf8')}`
  const ask = () => exchange({ host: '127.0.0.1', port }, 'GET', '/v1/health', undefined, { authorization })
  t.equal((await ask()).status, 200)
  retrace.configure('# none')
  await until(async () => !(await retrace.get('/v1/status')).url)
  await t.rejects(ask(), { code: 'ECONNREFUSED' })
})

t.test('a file that is missing, empty or wrong leaves the last good settings', async (t) => {
  const { retrace, warnings, restartServer, finds, print } = await createScene(t, onDisk)
  const setClock = settableClock(t)
  const { settings, home } = retrace.locations
  const mishaps = [
    ['is missing, so the last good settings hold', () => rmSync(settings)],
    ['is empty, so the last good settings hold', () => writeFileSync(settings, '\ufeff\r\n')],
    [
      'leads nowhere. Until this is corrected, the last good',
      () => (rmSync(settings), symlinkSync('gone', settings)),
    ],
  ]
  for (const [index, [warning, cause]] of mishaps.entries()) {
    cause()
    await restartServer()
    setClock((index + 1) * 11 * minuteMs)
    t.match(await warnings(), warning)
    t.ok(await finds('walrus'))
  }
  rmSync(settings)
  retrace.configure('ignore_commands = ["[a"]')
  t.match(await warnings(), /"\[a" in ignore_commands is wrong.*last good settings hold, and no line is kept/)
  await print('w1:p1', 'narwhal', { isKept: false })
  await retrace.stop()
  t.same(filesHolding(home, 'narwhal'), [])
  t.match(filesHolding(home, 'walrus'), [/output.db/])
})

t.test('with no settings known, a missing file deletes no output', async (t) => {
  const { retrace, warnings, finds } = await createScene(t, onDisk)
  const { settings, rememberedSettings } = retrace.locations
  await retrace.stop()
  for (const file of [settings, rememberedSettings, `${rememberedSettings}.bak`])
    rmSync(file, { force: true })
  await retrace.serve()
  settableClock(t)(11 * minuteMs)
  t.same([await warnings(), await finds('walrus')], ['', true])
})

t.test('a change that deletes is announced, and waits ten minutes', async (t) => {
  const scene = await createScene(t, onDisk)
  const { herdr, retrace, save, warnings, restartServer, finds, print, countClosed, outputFile } = scene
  const setClock = settableClock(t)
  t.match(
    await save('closed_limit = 1'),
    /In 10 minutes.*beyond the newest 1\.\n.*deletes all output on disk/,
  )
  const toast = await until(() => herdr.requests.find(({ method }) => method === 'notification.show'))
  t.match(JSON.stringify(toast.params), 'closed things beyond the newest 1')
  await print('w1:p1', 'narwhal')
  t.same(
    [await finds('narwhal'), filesHolding(retrace.locations.home, 'narwhal')],
    [true, []],
    'new output stays in memory at once',
  )

  setClock(6 * minuteMs)
  await restartServer()
  t.match(await warnings(), 'In 4 minutes')
  setClock(40 * dayMs)
  await warnings()
  t.same([await countClosed(), await finds('walrus')], [2, true], 'a jump of the clock is no wait')

  setClock(11 * minuteMs)
  t.equal(await warnings(), '')
  await until(() => !existsSync(outputFile), 'the output to go')
  t.equal(await countClosed(), 1)
})

t.test('saves in the middle of an edit delete nothing', async (t) => {
  const { save, warnings, finds, countClosed } = await createScene(t, `${onDisk}closed_limit = 100`)
  const setClock = settableClock(t)
  await save('keep_last_lines = "never"\nclosed_limit = 1')
  await save('keep_last_lines = "never"\nclosed_limit = ')
  setClock(11 * minuteMs)
  await warnings()
  t.equal(await countClosed(), 2)
  t.equal(await save(`${onDisk}closed_limit = 1000`), '')
  setClock(30 * minuteMs)
  t.same([await warnings(), await countClosed(), await finds('walrus')], ['', 2, true])
})

t.test('output in memory goes to disk when that is asked for', async (t) => {
  const { save, finds, restartServer, outputFile } = await createScene(t, '')
  await save(onDisk)
  await until(async () => (await finds('walrus')) && existsSync(outputFile))
  await restartServer()
  t.ok(await finds('walrus'))
})

t.test("a partition's output outlasts a start without its folder", async (t) => {
  const { retrace, base, finds, summary, inStep, pane } = await createScene(t, onDisk)
  const folder = join(retrace.locations.partitions, (await summary()).uid)
  await retrace.stop()
  renameSync(folder, `${folder}.away`)
  await retrace.serve().then(inStep)
  const { uid, revision } = await summary()
  const forgotten = await retrace.send(
    'DELETE',
    `${base}/records/${(await pane('w1:p1')).id}?baseRevision=${revision}`,
  )
  await retrace.stop()
  rmSync(join(retrace.locations.partitions, uid), { recursive: true })
  renameSync(`${folder}.away`, folder)
  await retrace.serve()
  t.same([forgotten.status, await finds('walrus')], [204, true])
})
