import t from 'tap'
import { serveInProcess } from '../../../support/serve-in-process.js'
import {
  api,
  createOrcaScene,
  file,
  files,
  keysOf,
  layout,
  orcaData,
  ownedBy,
  skipsOf,
  tabs,
  terminal,
  unified,
} from './scene.js'

serveInProcess(t)

const { run, read, list, shown, partitions, patch, restart, reset, retrace, baseOf } =
  await createOrcaScene(t)
t.beforeEach(reset)

const states = (entries) => entries.map(({ key, state }) => `${key} ${state}`)
const draftsOf = ({ documents }) => documents.map(({ key, path, draft }) => [key, path, draft])
const history = async (host?) => (await retrace.get(`${baseOf(host)}/history`)).items
const visited = (times) => ({ lastVisitedAtByWorktreeId: times })

t.test(
  "an empty local list does not hide a host's tabs, whether or not a repository names the host",
  async (t) => {
    const host = {
      ...tabs('t1'),
      terminalLayoutsByTabId: { t1: { ...layout('l1', 'l2'), titlesByLeafId: { l2: 'logs' } } },
      remoteSessionIdsByTabId: { t1: 'relay-7' },
      activeTabIdByWorktree: { [api]: 't1' },
    }
    for (const catalog of [{ repos: [{ id: 'repo', connectionId: 'devbox' }] }, {}]) {
      t.same(skipsOf(await run(orcaData(tabs(), { 'ssh:devbox': host }, catalog))), [])
      t.same(await partitions(), ['app:orca~devbox'])
      t.has(await read('devbox'), {
        ...{ label: 'api', cwd: '/srv/api', state: 'open', data: { activeTabId: 't1' } },
        tabs: [
          {
            ...{ key: 't1', state: 'open', data: { remoteSessionId: 'relay-7', layout: layout('l1', 'l2') } },
            panes: [
              { key: 't1:l1', cwd: '/srv/api' },
              { key: 't1:l2', label: 'logs' },
            ],
          },
        ],
      })
      await reset()
    }
  },
)

t.test('with no word from the catalog, local tabs are left alone beside those of a host', async (t) => {
  await run(orcaData(tabs('mine'), { 'ssh:devbox': tabs('theirs') }))
  t.same([await shown(), await shown('devbox')], [['mine'], ['theirs']])
})

t.test('local terminals count also when only the unified list has them', async (t) => {
  const [base, hosts] = [
    { ...tabs(), unifiedTabs: { [api]: [unified('mine')] } },
    { 'ssh:devbox': tabs('stale') },
  ]
  await run(orcaData(base, hosts))
  t.same([await shown(), await shown('devbox')], [['mine'], ['stale']])
  await reset()
  await run(orcaData(base, hosts, ownedBy('local')))
  t.same([await shown(), await shown('devbox')], [['mine'], []])
})

t.test('the host that the catalog names wins over stray local tabs, which come in closed', async (t) => {
  const result = await run(
    orcaData(tabs('stray', 'real'), { 'ssh:devbox': tabs('real') }, ownedBy('ssh:devbox')),
  )
  t.same([await partitions(), await shown('devbox')], [['app:orca~devbox'], ['real']])
  t.same(states((await read('devbox')).tabs), ['real open', 'stray closed'])
  t.match(
    result.items.find(({ name }) => name === 'stray'),
    { outcome: 'imported', reason: 'left in the local session' },
  )
})

t.test('tabs that an older Orca kept locally go, open, to a host that has none', async (t) => {
  await run(orcaData(tabs('t1'), { 'ssh:devbox': tabs() }, ownedBy('ssh:devbox')))
  t.same([await partitions(), await shown('devbox')], [['app:orca~devbox'], ['t1']])
})

t.test("a local draft stays when the host's row is empty", async (t) => {
  const host = { ...tabs(), ...files() }
  await run(orcaData(files(file('a.md', 'unsaved')), { 'ssh:devbox': host }, ownedBy('ssh:devbox')))
  t.same(draftsOf(await read('devbox')), [['/srv/api/a.md', '/srv/api/a.md', 'unsaved']])
})

t.test('a local draft is carried over to the host, and two different drafts are both kept', async (t) => {
  const base = files(file('clean', 'L1'), file('both', 'L2'), file('same', 'S'), file('only', ''))
  const host = {
    ...tabs('t1'),
    ...files(file('clean'), file('both', 'H2'), file('same', 'S'), file('other')),
  }
  await run(orcaData(base, { 'ssh:devbox': host }, ownedBy('ssh:devbox')))
  await restart()
  t.same(draftsOf(await read('devbox')), [
    ['/srv/api/clean', '/srv/api/clean', 'L1'],
    ['/srv/api/both', '/srv/api/both', 'H2'],
    ['/srv/api/same', '/srv/api/same', 'S'],
    ['/srv/api/other', '/srv/api/other', undefined],
    ['/srv/api/both (2)', '/srv/api/both', 'L2'],
    ['/srv/api/only', '/srv/api/only', ''],
  ])
})

t.test('one id on two hosts is two workspaces, even with the same tab and file', async (t) => {
  const session = (name) => ({
    ...{ ...tabs('t1'), ...files(file('a.md', name)) },
    terminalLayoutsByTabId: { t1: layout(name) },
  })
  await run(orcaData(session('here'), { 'ssh:devbox': session('there') }, ownedBy('local', 'ssh:devbox')))
  for (const [host, name] of [
    [undefined, 'here'],
    ['devbox', 'there'],
  ]) {
    const { tabs, documents, state } = await read(host)
    t.same(
      [state, keysOf(tabs[0].panes), documents.map(({ draft }) => draft)],
      ['open', [`t1:${name}`], [name]],
    )
  }
})

t.test('two SSH hosts that name one id give the same result in either order', async (t) => {
  const hosts = Object.entries({ 'ssh:a': tabs('ta'), 'ssh:b': tabs('tb') })
  for (const catalog of [{}, ownedBy('ssh:a', 'ssh:b')]) {
    const results = []
    for (const order of [hosts, hosts.toReversed()]) {
      results.push(await run(orcaData(tabs(), Object.fromEntries(order), catalog)))
      t.same(
        [await partitions(), await shown('a'), await shown('b')],
        [['app:orca~a', 'app:orca~b'], ['ta'], ['tb']],
      )
      await reset()
    }
    t.same(results[0], results[1])
  }
})

t.test("a contested id's empty local list neither blocks the host's tabs nor takes them", async (t) => {
  await run(orcaData(tabs(), { 'ssh:devbox': tabs('theirs') }, ownedBy('local', 'ssh:devbox')))
  t.same(await shown('devbox'), ['theirs'])
  t.has(await read(), { state: 'open', hadTabs: true, tabs: { length: 0 } })
})

t.test('a local tab that names its host goes there', async (t) => {
  const rows = [
    unified('mine', { executionHostId: 'local' }),
    unified('theirs', { executionHostId: 'ssh:devbox' }),
  ]
  const base = {
    ...tabs('mine', 'theirs'),
    unifiedTabs: { [api]: rows },
    terminalLayoutsByTabId: { theirs: layout('l') },
  }
  await run(orcaData(base, {}, ownedBy('local', 'ssh:devbox')))
  t.same([await shown(), await shown('devbox')], [['mine'], ['theirs']])
  t.same(keysOf((await read('devbox')).tabs[0].panes), ['theirs:l'])
})

t.test("the owner's rows are shown, and leftovers elsewhere are kept whole but closed", async (t) => {
  const leftovers = { ...tabs('old'), ...files(file('a.md', 'old text')) }
  await run(orcaData({}, { 'ssh:a': leftovers, 'ssh:b': tabs('new') }, ownedBy('ssh:b')))
  t.same([await list('a'), await shown('b'), (await read('b')).documents], [[], ['new'], []])
  t.has(await read('a'), { state: 'closed', documents: [{ draft: 'old text' }] })
  await patch('a', { state: 'open' })
  t.same(await shown('a'), ['old'])
})

t.test("after a move from SSH to a managed runtime, the runtime's rows win", async (t) => {
  const repos = [{ id: 'repo', connectionId: 'devbox', executionHostId: 'runtime:devbox' }]
  await run(orcaData({}, { 'ssh:devbox': tabs('old'), 'runtime:devbox': tabs('new') }, { repos }))
  t.same([await shown('devbox'), await shown('devbox@runtime')], [[], ['new']])
})

t.test('a folder goes to the host of its connection or its group, and is no repository', async (t) => {
  const catalog = {
    repos: [{ id: 'folder:f1', connectionId: 'wrong' }],
    projectGroups: [{ id: 'g', connectionId: 'b' }],
    folderWorkspaces: [
      { id: 'f1', name: 'Notes', folderPath: '/srv/notes', connectionId: 'a' },
      { id: 'f2', name: 'Plans', folderPath: '/srv/plans', projectGroupId: 'g' },
    ],
  }
  await run(
    orcaData(
      { tabsByWorktree: { 'folder:f1': [terminal('t1')], 'folder:f2': [terminal('t2')] } },
      {},
      catalog,
    ),
  )
  t.same(await partitions(), ['app:orca~a', 'app:orca~b'])
  t.has(await list('a'), [{ key: 'folder:f1', label: 'Notes', cwd: '/srv/notes' }])
})

t.test('no two hosts share a partition, however they are spelt', async (t) => {
  const targets = [
    'a b',
    'a/b',
    'a-b',
    'a@runtime',
    'A-b',
    '開発',
    '本番',
    'x'.repeat(200),
    'x'.repeat(201),
    '%',
  ]
  const hostIds = [
    ...targets.map((target) => `ssh:${encodeURIComponent(target)}`),
    'runtime:a',
    'ssh:a',
    'wsl:a',
  ]
  await run(orcaData({}, Object.fromEntries(hostIds.map((id, index) => [id, tabs(`t${index}`)]))))
  const names = await partitions()
  const contents = await Promise.all(names.map(async (name) => String(await shown(name.split('~')[1]))))
  t.same(contents.sort(), hostIds.map((_, index) => `t${index}`).sort())
  for (const name of names) t.equal((await retrace.send('PUT', `/v1/partitions/${name}`)).status, 200)
})

t.test('a connection and its encoded host id are one host', async (t) => {
  await run(
    orcaData(
      tabs('stray'),
      { 'ssh:dev%20box': tabs('real') },
      { repos: [{ id: 'repo', connectionId: 'dev box' }] },
    ),
  )
  const [name, ...others] = await partitions()
  t.same([await shown(name.split('~')[1]), others], [['real'], []])
})

t.test('a visit under a key that names its host is restored there, and makes no workspace', async (t) => {
  const web = 'repo::/srv/web'
  const times = { [`ssh:devbox|${api}`]: 1000, [`ssh:devbox|${web}`]: 2000, 'ssh:devbox|repo::/gone': 3000 }
  const host = { tabsByWorktree: { [api]: [terminal('t1')], [web]: [terminal('t2')] } }
  await run(orcaData({ ...tabs('mine'), ...visited({ ...times, 'ssh:c|x::/y': 1 }) }, { 'ssh:devbox': host }))
  t.has(await history('devbox'), {
    length: 2,
    0: { label: 'web', visitedAt: new Date(2000).toISOString() },
    1: { label: 'api', visitedAt: new Date(1000).toISOString() },
  })
  t.same([await history(), await partitions()], [[], ['app:orca', 'app:orca~devbox']])
})

t.test("of two visits under a bare key, the local session's stays", async (t) => {
  const host = { ...tabs('t1'), ...visited({ [api]: 9000 }) }
  await run(orcaData(visited({ [api]: 1000 }), { 'ssh:devbox': host }, ownedBy('ssh:devbox')))
  t.has(await history('devbox'), [{ visitedAt: new Date(1000).toISOString() }])
})

t.test('an unreadable host is reported and not stored as empty, and the others load', async (t) => {
  const other = { tabsByWorktree: { 'other::/x': [terminal('fine')] } }
  for (const [base, catalog] of [
    [tabs('stray'), ownedBy('ssh:devbox')],
    [tabs(), {}],
  ]) {
    const result = await run(orcaData(base, { 'ssh:devbox': 'garbage', 'ssh:other': other }, catalog))
    t.has([result.outcome, skipsOf(result)], ['incomplete', ['session ssh:devbox unreadable']])
    t.same([await partitions(), await shown('other')], [['app:orca~other'], ['fine']])
    await run(orcaData(base, { 'ssh:devbox': tabs('real'), 'ssh:other': other }, catalog))
    t.same([await shown('devbox'), await shown('other')], [['real'], ['fine']])
    await reset()
  }
})
