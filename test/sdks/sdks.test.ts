import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import t from 'tap'
import { packageRoot, version } from '../../common/release.js'
import { createHome } from '../support/home.js'
import { retraceIn, run } from '../support/retrace.js'
import { createScene } from '../support/scene.js'
import { searchIn } from '../support/search.js'
import { transcriptOf } from '../support/transcripts.js'
import { until } from '../support/until.js'
import { needs } from '../examples/tools.js'

// Where the generators are not installed yet, CI has to fetch and compile them.
const timeout = 900_000
t.setTimeout(timeout)

const example = (...path) => join(packageRoot, 'examples', ...path)
const contract = readFileSync(join(packageRoot, 'openapi.yaml'), 'utf8')
const operations = [...contract.matchAll(/^ +operationId: (\w+)$/gm)].map(([, id]) => id)
const plain = (names) => names.map((name) => name.replaceAll('_', '').toLowerCase()).sort()

/** Only someone who has run the generator has its toolchain for certain, and needs no network. */
const generated = (language, output) => ({
  timeout,
  ...needs(existsSync(example(language, output)), `run examples/${language}/generate once to test this`),
})

async function generate(t, folder) {
  const { code, stdout, stderr } = await run(join(folder, 'generate'), [], {})
  t.equal(code, 0, 'the generator succeeds', { stdout, stderr })
  t.notMatch(stdout + stderr, /warn|skip|error/i, 'with no warning')
}

async function roundTrip(t, language, start) {
  const retrace = retraceIn(createHome(t))
  const socket = (await retrace.cli(['endpoint'])).stdout.trim()
  const stdout = 'read: Main left 14 naïve 日本語 🙂\nrefused: 409 revision_conflict notes naïve 日本語 🙂\n'
  t.same(await start(socket, retrace.env), { code: 0, stdout, stderr: '' }, 'it reads back, and is refused')
  t.same(await start(socket, retrace.env), { code: 0, stdout, stderr: '' }, 'also on a workspace that exists')

  const path = `/v1/partitions/app:${language}-example/workspaces`
  const { items } = await retrace.get(path)
  t.same([items.length, (await retrace.get('/v1/health')).version], [1, version], "on today's server")
  t.has(await retrace.get(`${path}/${items[0].id}`), {
    key: 'demo',
    tabs: [{ key: 'main', label: 'Main', panes: [{ key: 'left', data: { cursor: [3, 14] } }] }],
    documents: [{ key: 'notes', draft: 'naïve 日本語 🙂, merged' }],
  })
}

/** The example waits, hears of an edit, and then finds what that has added. */
async function follow(t, [program, ...args], cwd, takesSocket = true) {
  const home = createHome(t)
  const retrace = retraceIn(home)
  const socket = (await retrace.cli(['endpoint'])).stdout.trim()
  await retrace.send('PUT', '/v1/partitions/app:other')
  const child = spawn(program, [...args, ...(takesSocket ? [socket] : []), 'zebra', 'cro'], {
    cwd,
    env: retrace.env,
  })
  home.onTeardown(() => child.kill())
  let printed = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (printed += chunk))
  const closed = once(child, 'close')
  await until(() => printed, 'the first search', 60_000)
  await retrace.post('/v1/partitions/app:other/workspaces', { key: 'k', label: 'Zebra crossing' })
  t.same(await closed, [0, null])
  t.equal(printed, 'waiting\nchanged: app:other\nfound: place Zebra crossing in app:other\n')
}

/** The example lists a marked conversation and prints it, over more than one page. */
async function read(t, [program, ...args], cwd, takesSocket = true) {
  const { home, retrace } = await createScene(t, ['a'])
  const talk = transcriptOf(home, 'claude')
  const said = Array.from({ length: 45 }, (_, index) => [index % 2 ? 'agent' : 'user', `naïve ${index}`])
  for (const [speaker, text] of said) talk.say(text, { role: speaker === 'user' ? 'user' : 'assistant' })
  const { id } = await searchIn(retrace).found('naïve', 'conversation')
  await retrace.cli(['mark', id])
  const given = [...args, ...(takesSocket ? [retrace.locations.socket] : []), talk.id]
  const stdout = [`unread: marked ${id} project`, ...said.map((each) => each.join(': ')), ''].join('\n')
  t.same(await run(program, given, { cwd, env: retrace.env }), { code: 0, stdout, stderr: '' })
}

const python = example('python/.venv/bin/python')
const tsx = [process.execPath, '--import=tsx']

/** How each round trip is started, in the folder of some release's examples. */
const roundTrips = {
  python: (cwd) => (socket, env) => run(python, ['round_trip.py', socket], { cwd, env }),
  go: (cwd) => (socket) => run('go', ['run', '.', socket], { cwd }),
  typescript: (cwd) => (_socket, env) => run(tsx[0], [tsx[1], 'round-trip.ts'], { cwd, env }),
}

t.test('a generated Python client', generated('python', 'retrace_client'), async (t) => {
  await generate(t, example('python'))
  const modules = readdirSync(example('python/retrace_client/api'), { recursive: true })
    .filter((file) => /[^_]\.py$/.test(file))
    .map((file) => basename(file, '.py'))
  t.same(plain(modules), plain(operations), 'it has every operation')
  await roundTrip(t, 'python', roundTrips.python(example('python')))
  await follow(t, [python, 'follow.py'], example('python'))
  await read(t, [python, 'read.py'], example('python'))
})

t.test('a generated Go client', generated('go', 'retrace/client.go'), async (t) => {
  await generate(t, example('go'))
  const source = readFileSync(example('go/retrace/client.go'), 'utf8')
  const parsers = [...source.matchAll(/^func Parse(\w+)Response\(/gm)].map(([, name]) => name)
  t.same(plain(parsers), plain(operations), 'it has every operation')
  await roundTrip(t, 'go', roundTrips.go(example('go')))
  const built = createHome(t).path
  execFileSync('go', ['build', '-o', built, './follow', './read'], { cwd: example('go') })
  await follow(t, [join(built, 'follow')], example('go'))
  await read(t, [join(built, 'read')], example('go'))
})

t.test("the package's TypeScript client", async (t) => {
  await roundTrip(t, 'typescript', roundTrips.typescript(example('typescript')))
  await follow(t, [...tsx, 'follow.ts'], example('typescript'), false)
  await read(t, [...tsx, 'read.ts'], example('typescript'), false)
})
