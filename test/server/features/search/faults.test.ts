import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'libsql'
import t from 'tap'
import { packageRoot } from '../../../../common/release.js'
import { createHome } from '../../../support/home.js'
import { createShellScene, needs } from '../../../support/real-shells.js'
import { retraceIn, run } from '../../../support/retrace.js'
import { searchIn, workersIn } from '../../../support/search.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { transcriptOf } from '../../../support/transcripts.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

/** A scene in which `echo first` has been run. */
async function createScene(t) {
  const scene = await createShellScene(t, { settings: 'keep_last_lines = "disk"' })
  const search = searchIn(scene.retrace)
  const see = async (word) => {
    await scene.enter('w2:p1', `echo ${word}`)
    await Promise.all([search.found(word, 'command'), search.found(word, 'output')])
  }
  await see('first')
  const warnings = async () => (await scene.retrace.get('/v1/status')).warnings
  return { ...scene, ...search, see, warnings, folder: scene.retrace.locations.search }
}

t.test('bad questions are refused with their cause, and no text is syntax', async (t) => {
  const retrace = retraceIn(createHome(t))
  await retrace.serve()
  const refusals = {
    [`q=${'a'.repeat(1001)}`]: /1000/,
    [`q=${'a+'.repeat(65)}`]: /64 words at most/,
    'q=a&kind=file': /kind/,
    'q=a&limit=0': /limit/,
    'q=a&since=last+week': /since must be like 30m.*not "last week"/,
    'q=a&until=2026-02-30': /until must be like/,
  }
  for (const [query, detail] of Object.entries(refusals))
    t.match(await retrace.send('GET', `/v1/search?${query}`), {
      status: 400,
      body: { code: 'invalid_request', detail },
    })
  t.same(await searchIn(retrace).ask('*** ""'), { items: [], notes: ['A search needs a letter or a digit.'] })
  t.match(await retrace.cli(['search', 'a', '--kind', 'file']), {
    code: 2,
    stderr: /The kinds are place, command/,
  })
  t.match(await retrace.cli(['output', 'pane_none']), {
    code: 1,
    stderr: /Nothing is known by .* "pane_none"/,
  })
})

t.test('damaged commands and output are set aside, and new ones are kept', needs('bash'), async (t) => {
  const { retrace, folder, see, warnings, forget, pane, observed } = await createScene(t)
  await retrace.stop()
  for (const name of ['commands.db', 'output.db']) {
    rmSync(join(folder, `${name}-wal`), { force: true })
    writeFileSync(join(folder, name), `damaged ${name}`.repeat(1000))
  }
  await retrace.serve()
  await see('second')
  const aside = readdirSync(folder).filter((name) => /damaged-\d+$/.test(name))
  t.match(
    aside.map((name) => readFileSync(join(folder, name), 'utf8')),
    [/^damaged commands/, /^damaged output/],
  )
  t.match(await warnings(), [/commands.db.damaged-\d+ was set aside/, /output.db.damaged-\d+ was set aside/])
  await observed()
  t.same(
    (await forget('local', (await pane('w2:p1')).id)).keptInDamagedFiles,
    aside.map((name) => join(folder, name)),
  )
})

t.test("a newer release's file is left alone", needs('bash'), async (t) => {
  const { retrace, folder, ask } = await createScene(t)
  await retrace.stop()
  new Database(join(folder, 'commands.db')).exec('PRAGMA user_version = 99')
  await retrace.serve()
  t.match(await ask('first'), {
    items: [{ kind: 'output' }],
    notes: [/^Commands could not be searched.*A newer retrace wrote it/],
  })
  t.notOk(readdirSync(folder).some((name) => name.includes('damaged')))
})

t.test(
  'what cannot be written waits, and a killed worker is replaced',
  // A quick retry would clear one warning before the other comes.
  { ...needs('bash', 'prlimit'), realPaces: true },
  async (t) => {
    const { home, enter, ask, found, warnings, retrace, base, pane } = await createScene(t)
    // From now on no worker can add to a file, as on a full disk.
    const limit = async () => {
      for (const pid of await workersIn(home)) await run('prlimit', [`--pid=${pid}`, '--fsize=1'], {})
    }
    await limit()
    await enter('w2:p1', 'echo second')
    await until(async () => (await warnings()).length === 2, 'both writes to fail')
    t.match(await warnings(), [/Could not use .*commands.db/, /Could not use .*output.db/])
    t.ok((await retrace.get(`${base}/records/${(await pane('w2:p1')).id}/output`)).lines.includes('second'))
    t.ok((await found('second', 'command')) && (await found('second', 'output')))
    t.same(await warnings(), [])

    for (const pid of await workersIn(home)) process.kill(pid, 'SIGKILL')
    const snippets = async () => (await ask('first')).items.map(({ snippet }) => snippet).sort()
    await until(async () => (await ask('first')).notes.length === 0, 'new workers')
    t.same(await snippets(), ['echo first', 'first'], 'and not the echo of the command')
    await retrace.stop()
    t.same(await workersIn(home), [])
  },
)

t.test('without SQLite, search says so and the rest works', async (t) => {
  const home = createHome(t)
  const root = home.directory('installed')
  for (const name of ['dist', 'package.json'])
    cpSync(join(packageRoot, name), join(root, name), { recursive: true })
  symlinkSync(
    join(packageRoot, 'node_modules/fs-native-extensions'),
    join(home.directory('installed/node_modules'), 'fs-native-extensions'),
  )
  transcriptOf(home, 'claude').say('hello')
  const retrace = retraceIn(home, { root })
  await retrace.serve()
  await retrace.send('PUT', '/v1/partitions/app:editor')
  await retrace.post('/v1/partitions/app:editor/workspaces', { key: 'hello', label: 'hello' })
  const answer = await until(async () => {
    const reply = await searchIn(retrace).ask('hello')
    return !reply.stillIndexing && reply
  }, 'the worker to fail')
  t.match(answer, {
    items: [{ kind: 'place' }],
    notes: [/^Conversations could not be searched.*libsql/],
  })
})
