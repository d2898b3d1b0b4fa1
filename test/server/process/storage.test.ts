import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../../common/release.js'
import { exactSearch } from '../../fixtures/replies.js'
import { blockWrites } from '../../support/block-writes.js'
import { createScene } from '../../support/scene.js'
import { createMachine } from '../../support/ssh.js'
import { until } from '../../support/until.js'

async function stoppedScene(t) {
  const scene = await createScene(t)
  await scene.visit('w3', 'w2')
  await scene.open('d')
  await scene.inStep()
  const before = { ...(await scene.summary()), workspaces: await scene.workspaces() }
  await scene.retrace.stop()
  return { ...scene, before, file: join(scene.retrace.locations.partitions, before.uid, 'records.json') }
}

t.test('a damaged file is set aside, its backup used, and status says so until it is deleted', async (t) => {
  const { retrace, file, before, summary, workspaces, go } = await stoppedScene(t)
  writeFileSync(file, readFileSync(file).subarray(0, 100))
  t.match((await retrace.cli(['status'])).stdout, /records.json was damaged.*\n.*recovered from its backup/)
  t.equal((await workspaces())[0].id, before.workspaces[0].id)
  t.not((await summary()).revision.split('.')[0], before.revision.split('.')[0], 'earlier revisions are void')
  t.has(await go('last'), { target: { herdrId: 'w3' } })

  await retrace.stop()
  rmSync(/Warning: (.*) was set aside/.exec((await retrace.cli(['status'])).stdout)[1])
  t.notMatch((await retrace.cli(['status'])).stdout, 'Warning')
})

t.test('a store from a newer version is refused and untouched', async (t) => {
  const { retrace, file } = await stoppedScene(t)
  writeFileSync(file, '{"formatVersion":99}')
  t.match(await retrace.cli(['status']), { code: 1, stderr: /records.json has format 99.*Upgrade retrace/ })
  t.equal(readFileSync(file, 'utf8'), '{"formatVersion":99}')
})

t.test('a partition that cannot be read is left as it is, and is there again when it can', async (t) => {
  const { retrace, file, before } = await stoppedScene(t)
  const content = readFileSync(file)
  rmSync(file)
  mkdirSync(file)
  t.match((await retrace.cli(['status'])).stdout, /local +live.*\nWarning: .* could not be read/)
  await retrace.stop()
  rmSync(file, { recursive: true })
  writeFileSync(file, content)
  await retrace.serve()
  t.has((await retrace.get('/v1/partitions')).items, [
    { uid: before.uid, status: 'retired' },
    { id: 'local', status: 'live' },
  ])
})

t.test('a write that the disk cuts short fails the request and loses nothing stored', async (t) => {
  const { retrace, file, base, before, open, focused, workspaces } = await stoppedScene(t)
  const content = readFileSync(file, 'utf8')
  // Files may grow to 1 kB, so the first write of the records succeeds in part, as on a full disk.
  await retrace.serve([], ['bash', '-c', 'ulimit -f 1; exec "$@"', 'bash'])
  await open('e', { focus: true })
  t.match(await retrace.send('POST', `${base}/history/last`), {
    status: 507,
    body: { code: 'storage_failed', detail: file },
  })
  t.equal((await focused()).workspace_id, 'w5', 'it does not jump on records that are behind')
  t.same(await workspaces(), before.workspaces)
  t.match((await retrace.get('/v1/status')).warnings, [/Could not write/])
  t.equal(readFileSync(file, 'utf8'), content)
})

t.test('visits wait in memory while their file cannot be written', async (t) => {
  const { retrace, summary, visit, go, visited, open } = await createScene(t)
  await go('last')
  const file = join(retrace.locations.partitions, (await summary()).uid, 'visits.json')
  await until(() => readFileSync(file))
  const unblock = await blockWrites(file)
  await visit('w3', 'w2')
  t.has(await go('last'), { target: { herdrId: 'w3' } })
  unblock()
  await open('d')
  await until(() => JSON.parse(readFileSync(file, 'utf8')).recent.workspace.length === 3)
  t.same(await visited(), ['w3', 'w2', 'w1'])
})

/** The migration masks the secrets that a release missed, and what it masked or had cut can no longer run. */
function migrated(_name, value) {
  if (typeof value === 'string') return value.replace(/hunter2\w*/g, '<secret>')
  if (/<secret>|deploy.sh hermes/.test(value?.command ?? value?.snippet))
    for (const name of ['runnable', 'reason', 'matches']) delete value[name]
  return value
}

for (const format of readdirSync(join(packageRoot, 'test/fixtures/stores'))) {
  t.test(`a store of ${format} opens whole`, async (t) => {
    const fixture = join(packageRoot, 'test/fixtures/stores', format)
    const { home, retrace, program } = createMachine(t)
    program(join(home.path, 'bin/ssh'), 'false')
    cpSync(join(fixture, 'data'), retrace.locations.home, { recursive: true })
    // The fixtures grow older, and nothing in them is to expire.
    retrace.configure('keep_last_lines = "disk"\nclosed_days = 100000\nconversation_days = 100000')
    await retrace.serve()
    t.same((await retrace.get('/v1/status')).warnings, [])
    // The first answer does not wait for a slow reader of transcripts.
    await until(async () => (await retrace.get('/v1/unread')).items.every(({ line }) => line))
    for (const [path, reply] of Object.entries(
      JSON.parse(readFileSync(join(fixture, 'replies.json'), 'utf8'), migrated),
    )) {
      // The changelog's step for a program that needs the former search.
      t.has(await retrace.get(path.replace('/v1/search?q=', `${exactSearch}q=`)), reply, path)
    }
    const hasZebra = readFileSync(join(fixture, 'replies.json'), 'utf8').includes('zebra')
    const { corrections = [] } = await retrace.get('/v1/search?q=zerba&scope=here')
    t.same(corrections, hasZebra ? [{ from: 'zerba', to: 'zebra' }] : [], 'its words correct a typo')
  })
}
