import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../common/release.js'
import { createHome } from '../support/home.js'
import { retraceIn, run } from '../support/retrace.js'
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

async function generate(t, language) {
  const { code, stdout, stderr } = await run(example(language, 'generate'), [], {})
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
  t.equal(items.length, 1)
  t.has(await retrace.get(`${path}/${items[0].id}`), {
    key: 'demo',
    tabs: [{ key: 'main', label: 'Main', panes: [{ key: 'left', data: { cursor: [3, 14] } }] }],
    documents: [{ key: 'notes', draft: 'naïve 日本語 🙂, merged' }],
  })
}

t.test('a generated Python client', generated('python', 'retrace_client'), async (t) => {
  await generate(t, 'python')
  const modules = readdirSync(example('python/retrace_client/api'), { recursive: true })
    .filter((file) => /[^_]\.py$/.test(file))
    .map((file) => basename(file, '.py'))
  t.same(plain(modules), plain(operations), 'it has every operation')
  await roundTrip(t, 'python', (socket, env) =>
    run(example('python/.venv/bin/python'), ['round_trip.py', socket], { cwd: example('python'), env }),
  )
})

t.test('a generated Go client', generated('go', 'retrace/client.go'), async (t) => {
  await generate(t, 'go')
  const source = readFileSync(example('go/retrace/client.go'), 'utf8')
  const parsers = [...source.matchAll(/^func Parse(\w+)Response\(/gm)].map(([, name]) => name)
  t.same(plain(parsers), plain(operations), 'it has every operation')
  await roundTrip(t, 'go', (socket) => run('go', ['run', '.', socket], { cwd: example('go') }))
})

t.test("the package's TypeScript client", async (t) => {
  await roundTrip(t, 'typescript', (_socket, env) =>
    run(process.execPath, ['--import=tsx', 'round-trip.ts'], { cwd: example('typescript'), env }),
  )
})
