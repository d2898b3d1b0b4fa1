import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import t from 'tap'
import { serveInProcess } from '../../../support/serve-in-process.js'
import {
  api,
  createOrcaScene,
  file,
  files,
  filesIn,
  keysOf,
  layout,
  linesOf,
  orcaData,
  ownedBy,
  tabs,
  terminal,
} from './scene.js'

serveInProcess(t)

// With room for one closed record and one tombstone, the store soon has no trace of the others.
const scene = await createOrcaScene(t, 'closed_limit = 1')
const { home, retrace, run, again, read, list, shown, partitions, patch, forget, reset, restart } = scene
const { conversations, baseOf } = scene
t.beforeEach(reset)

const session = {
  ...tabs('t1', 't2', 't3'),
  ...files(file('a.md', 'A'), file('b.md', 'B'), file('c.md')),
  terminalLayoutsByTabId: { t3: layout('l1', 'l2') },
  lastVisitedAtByWorktreeId: { [api]: 1000 },
}
const data = orcaData(session, { 'ssh:devbox': { tabsByWorktree: { 'x::/x': [terminal('t9')] } } })
const status = { entries: { 't3:l1': { payload: { agentType: 'claude' }, providerSession: { id: 's1' } } } }

t.test(
  'a dry run writes nothing and says what the import then does; no run touches the source',
  async (t) => {
    const dry = await run(data, status, { dryRun: true })
    const source = filesIn(`${home.path}/.config/orca`)
    t.same(await partitions(), [])
    t.same(await again(), { ...dry, dryRun: false })
    t.same(filesIn(`${home.path}/.config/orca`), source)

    const stored = filesIn(retrace.locations.partitions)
    t.has(await again(), { outcome: 'nothing' })
    t.has(await run(orcaData({ ...tabs('t4'), ...files(file('d.md', 'D')) }), {}, { dryRun: true }), {
      outcome: 'imported',
    })
    t.same(filesIn(retrace.locations.partitions), stored)
  },
)

t.test('two imports at once bring everything once', async (t) => {
  await run(data, status, { dryRun: true })
  t.same((await Promise.all([again(), again()])).map(({ outcome }) => outcome).sort(), [
    'imported',
    'nothing',
  ])
  t.same(await shown(), ['t1', 't2', 't3'])
})

t.test('an import whose drafts cannot be written stores nothing, and can be run again', async (t) => {
  const { uid } = (await retrace.send('PUT', baseOf())).body
  const obstacle = join(retrace.locations.partitions, uid, 'drafts')
  writeFileSync(obstacle, '')
  await run(data, status, { dryRun: true })
  t.has([await scene.send({}), (await list()).length], [{ status: 507 }, 0])
  rmSync(obstacle)
  await again()
  t.has((await read()).documents, [{ draft: 'A' }, { draft: 'B' }])
})

t.test('a tab that an old Orca failed to close returns once, and never again', async (t) => {
  const stale = orcaData(tabs(), { 'ssh:devbox': tabs('t1', 't2', 't3') }, ownedBy('ssh:devbox'))
  await run(stale)
  t.same(await shown('devbox'), ['t1', 't2', 't3'])
  for (const key of ['t1', 't2']) await patch('devbox', { tabs: [{ key, state: 'closed' }] })
  t.same(keysOf((await read('devbox')).tabs), ['t2', 't3'], 'the first has expired')
  await restart()
  t.has(await again(), { outcome: 'nothing' })
  t.same(await shown('devbox'), ['t3'])
})

t.test('nothing that was removed, cleared, renamed or forgotten comes back', async (t) => {
  await run(data, status)
  await forget(undefined, (await conversations())[0].id)
  await patch(undefined, {
    label: 'mine now',
    documents: [{ key: '/srv/api/a.md', clearDraft: true }],
    remove: [
      { kind: 'tab', key: 't1' },
      { kind: 'pane', key: 't3:l2' },
      { kind: 'document', key: '/srv/api/b.md' },
      { kind: 'document', key: '/srv/api/c.md' },
    ],
  })
  await forget('devbox', (await read('devbox', 'x::/x')).id)
  const other = await retrace.post(`${baseOf('devbox')}/workspaces`, { key: 'other', label: 'other' })
  await forget('devbox', other.id)
  t.same(keysOf(await list('devbox', 'forgotten')), ['other'], 'its tombstone is pruned')
  const before = await read()

  await restart()
  t.has(await again(), { outcome: 'nothing' })
  t.same([await read(), await conversations(), await list('devbox')], [before, [], []])
})

t.test('a workspace that moved to another partition is not imported again', async (t) => {
  await run(data)
  await retrace.post(`${baseOf()}/records/${(await read()).id}/move`, { toPartition: 'app:orca~devbox' })
  t.has(await again(), { outcome: 'nothing' })
  t.same(await list(), [])
})

t.test('what Orca has gained since is added, and never overwrites or reopens what is here', async (t) => {
  await run(data)
  await patch(undefined, { state: 'closed', documents: [{ key: '/srv/api/a.md', draft: 'mine' }] })
  const later = { ...tabs('t1', 't4'), ...files(file('a.md', 'A, continued'), file('c.md', 'C')) }
  const { items } = await run(orcaData(later))
  t.same(linesOf({ items: items.filter(({ code }) => !code) }), [
    'tab t4',
    'draft /srv/api/a.md (2)',
    'draft /srv/api/c.md',
  ])
  t.same(
    [await list(), (await read()).documents.map(({ draft }) => draft)],
    [[], ['mine', 'B', 'C', 'A, continued']],
  )
  await patch(undefined, { state: 'open' })
  t.same(await shown(), ['t1', 't2', 't3', 't4'])
})

t.test('whatever the hosts and the catalog say, every draft and tab arrives, and only once', async (t) => {
  const hostIds = ['local', 'ssh:a', 'ssh:b', 'runtime:a']
  const copy = fc.record({ tabIds: fc.subarray(['t1', 't2']), draft: fc.constantFrom(undefined, 'x', 'y') })
  const sample = fc.record({ copies: fc.tuple(copy, copy, copy, copy), owners: fc.subarray(hostIds) })
  const property = fc.asyncProperty(sample, async ({ copies, owners }) => {
    await reset()
    // Tab ids are made to differ by host, and drafts are left free to agree.
    const [base, ...hosts] = copies.map(({ tabIds, draft }, index) => ({
      ...tabs(...tabIds.map((id) => `${id}-${index}`)),
      ...files(file('a.md', draft)),
    }))
    const byHost = Object.fromEntries(hosts.map((host, index) => [hostIds[index + 1], host]))
    await run(orcaData(base, byHost, ownedBy(...owners)))
    t.equal((await again()).outcome, 'nothing')
    const arrived = await Promise.all((await partitions()).map((name) => read(name.split('~')[1])))
    t.same(
      arrived.flatMap((workspace) => keysOf(workspace.tabs)).sort(),
      [base, ...hosts].flatMap((each) => each.tabsByWorktree[api].map(({ id }) => id)).sort(),
    )
    const homes = hostIds.map((host) => (host === 'local' && owners.length === 1 ? owners[0] : host))
    t.same(
      arrived
        .flatMap(({ data, documents }) =>
          documents.flatMap(({ draft }) => (draft ? `${data.host} ${draft}` : [])),
        )
        .sort(),
      [...new Set(copies.flatMap(({ draft }, index) => (draft ? `${homes[index]} ${draft}` : [])))].sort(),
    )
  })
  await fc.assert(property, { seed: 8, numRuns: 20 })
})
