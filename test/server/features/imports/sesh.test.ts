import { createHash } from 'node:crypto'
import t from 'tap'
import { startHerdr } from '../../../support/herdr/index.js'
import { createScene, viewOf } from '../../../support/scene.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'
import { filesIn, linesOf, write } from './scene.js'

serveInProcess(t)

const folder = '.local/state/herdr/plugins/fullerzz.sesh'
const unscoped = `${folder}/history.json`
const scoped = ({ socket }) =>
  `${folder}/history/${createHash('sha256').update(socket).digest('hex')}/history.json`
const importInto = ({ retrace, base }, body = {}) =>
  retrace.post(`${base}/imports`, { source: 'sesh', ...body })

t.test("sesh's history continues retrace's own, and last follows it", async (t) => {
  const scene = await createScene(t, ['a', 'b', 'c', 'd'])
  const { home, herdr, retrace, visited, visit, go, inStep } = scene
  write(home, unscoped, { workspaces: ['w2'] })
  write(home, scoped(herdr), { workspaces: ['w1', 'w4', 'w9', null, 'w4', 'w3'], revision: 17 })
  const expected = [
    'visit w1 a already_known',
    'visit w4 d',
    'visit w9 not_open',
    'visit null invalid',
    'visit w3 c',
  ]
  t.same([linesOf(await importInto(scene, { dryRun: true })), await visited()], [expected, ['w1']])
  const source = filesIn(`${home.path}/${folder}`)
  t.same([linesOf(await importInto(scene)), await visited()], [expected, ['w1', 'w4', 'w3']])
  t.same(filesIn(`${home.path}/${folder}`), source)
  const marked = async () =>
    (await herdr.call('workspace.get', { workspace_id: 'w4' })).workspace.tokens?.retrace
  await until(marked, 'the marker to follow')
  t.has(await go('last'), { target: { herdrId: 'w4' } })

  await retrace.stop().then(() => retrace.serve())
  await inStep()
  await visit('w3')
  t.has(await importInto(scene), { outcome: 'nothing' })
  t.same(await visited(), ['w3', 'w4', 'w1'])
  await importInto(scene, { path: `${home.path}/${unscoped}` })
  t.same(await visited(), ['w3', 'w4', 'w1', 'w2'])
})

t.test('a forgotten workspace does not get its visit back', async (t) => {
  const scene = await createScene(t)
  const { home, retrace, base, workspaces, summary, visited, inStep } = scene
  write(home, unscoped, { workspaces: ['w3'] })
  await importInto(scene)
  const { id } = (await workspaces())[2]
  await retrace.send('DELETE', `${base}/records/${id}?baseRevision=${(await summary()).revision}`)
  await inStep()
  t.same([linesOf(await importInto(scene)), await visited()], [['visit w3 already_imported'], ['w1']])
})

t.test('a workspace that got a used id after a restart inherits nothing', async (t) => {
  const scene = await createScene(t)
  const { home, herdr, open, restart, visited, inStep } = scene
  write(home, unscoped, { workspaces: ['w3', 'w2'] })
  await herdr.call('workspace.close', { workspace_id: 'w3' }).then(inStep)
  await restart()
  t.equal(await open('newcomer'), 'w3')
  t.same(linesOf(await importInto(scene)), ['visit w3 unproven', 'visit w2 unproven'])

  // sesh writes its file again, with the stale id still in it.
  write(home, unscoped, { workspaces: ['w3', 'w2'] })
  t.match((await importInto(scene)).items, [
    { reason: 'c had this id before newcomer' },
    { outcome: 'imported' },
  ])
  t.same(await visited(), ['w1', 'w2'])
})

t.test("a named session takes only its own file, never the unscoped one or another's", async (t) => {
  const { home, herdr, retrace } = await createScene(t, ['a'])
  const other = await startHerdr(home, { session: 'work' })
  const work = { retrace, ...viewOf(home, other, retrace, 'local~work') }
  await work.open('x', { focus: true })
  await work.open('y')
  await retrace.get(`/v1/partitions?herdrSocket=${other.socket}`)
  await work.seen()
  write(home, unscoped, { workspaces: ['w2'] })
  const path = write(home, scoped(herdr), { workspaces: ['w2'] })
  for (const body of [{}, { path }]) t.same(linesOf(await importInto(work, body)), ['visit w2 other_session'])
  write(home, scoped(other), { workspaces: ['w2'] })
  await importInto(work)
  t.same(await work.visited(), ['w1', 'w2'])
})

t.test(
  'an unset list is an empty one, another file is refused, and so is a herdr that is away',
  async (t) => {
    const { home, herdr, retrace, base, summary } = await createScene(t)
    const send = () => retrace.send('POST', `${base}/imports`, { source: 'sesh' })
    t.match(await send(), { status: 400, body: { detail: unscoped } })
    write(home, unscoped, { ses_abc: {} })
    t.match(await send(), { status: 400, body: { detail: 'is not a history of herdr-sesh' } })
    write(home, unscoped, { workspaces: null })
    t.has(await send(), { status: 200, body: { outcome: 'nothing' } })
    await herdr.stop()
    await until(async () => (await summary()).status === 'offline')
    t.has(await send(), { status: 503 })
  },
)
