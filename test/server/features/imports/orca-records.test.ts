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
  skipsOf,
  tabs,
  terminal,
  unified,
} from './scene.js'

serveInProcess(t)

const { run, read, list, shown, partitions, patch, restart, reset, conversations } = await createOrcaScene(t)
t.beforeEach(reset)

const onHost = (session, status?) => run(orcaData({}, { 'ssh:devbox': session }), status)
const entry = (id, more = {}) => ({
  ...{ connectionId: 'devbox', worktreeId: api, receivedAt: 5000 },
  payload: { state: 'working', agentType: 'claude', prompt: 'a secret' },
  providerSession: { key: 'session_id', id },
  ...more,
})
const identity = (sessionId, observedAt) => ({
  agent: 'claude',
  sessionId,
  connectionId: 'devbox',
  observedAt,
})

t.test('workspaces with only files, browser tabs or groups survive, drafts included', async (t) => {
  const groups = [{ id: 'g', activeTabId: null, tabOrder: [] }]
  const pages = [{ id: 'page', url: 'https://example.com/' }]
  await onHost({
    ...files(file('a.md', '昨日\r\n\ud83d'), file('b.md')),
    unifiedTabs: { [api]: [unified('/srv/api/a.md', { contentType: 'editor' })] },
    markdownFrontmatterVisible: { '/srv/api/b.md': true },
    browserTabsByWorktree: { 'repo::/web': [{ id: 'b1', title: 'Docs' }] },
    browserPagesByWorkspace: { b1: pages },
    tabGroups: { 'repo::/groups': groups },
  })
  await restart()
  t.has(await read('devbox'), {
    hadTabs: false,
    documents: [
      {
        label: 'a.md',
        draft: '昨日\r\n\ud83d',
        data: { tab: { groupId: 'g' }, file: { language: 'markdown' } },
      },
      { label: 'b.md', draftHash: undefined, data: { frontmatterVisible: true } },
    ],
  })
  t.has((await read('devbox', 'repo::/web')).tabs, [{ key: 'browser:b1', label: 'Docs', data: { pages } }])
  t.same((await read('devbox', 'repo::/groups')).data.tabGroups, groups)
})

t.test(
  "a sleeping agent and a pane's tombstone that only the host has survive an edit and a restart",
  async (t) => {
    const retiredAt = Date.now() - 60_000
    const tombstone = (leafId) => ({
      worktreeId: api,
      parentTabId: 't2',
      leafId,
      incarnationId: 'i1',
      retiredAt,
    })
    const providerSession = { key: 'session_id', id: 's1', transcriptPath: '/logs/s1.jsonl' }
    await onHost({
      ...tabs('t2'),
      terminalLayoutsByTabId: { t2: layout('gone', 'reborn') },
      terminalPtyIncarnationsByPaneKey: { 't2:reborn': 'i2' },
      terminalSurfaceTombstonesByPaneKey: { 't2:gone': tombstone('gone'), 't2:reborn': tombstone('reborn') },
      sleepingAgentSessionsByPaneKey: {
        't1:l1': { worktreeId: api, agent: 'codex', providerSession, prompt: 'a secret', updatedAt: 7000 },
      },
    })
    await patch('devbox', { label: 'edited' })
    await restart()
    const workspace = await read('devbox')
    t.has(workspace.tabs, [
      {
        key: 't2',
        panes: [{ state: 'closed', endedAt: new Date(retiredAt).toISOString() }, { state: 'open' }],
      },
      { key: 't1', state: 'open', panes: [{ key: 't1:l1', data: { sleepingAgent: { agent: 'codex' } } }] },
    ])
    t.has(await conversations('devbox'), [
      {
        agent: 'codex',
        sessionId: 's1',
        transcriptPath: '/logs/s1.jsonl',
        paneId: workspace.tabs[1].panes[0].id,
      },
    ])
    t.notMatch(JSON.stringify(workspace), 'secret')
  },
)

t.test('a tab only in the unified list brings its records, also those under another entity id', async (t) => {
  const result = await onHost({
    tabsByWorktree: { [`worktree:${api}`]: [terminal('e3', { customTitle: 'listed twice' })] },
    unifiedTabs: {
      [api]: [
        unified('t1', { sortOrder: 2 }),
        unified('t2', { entityId: 'e2', sortOrder: 1, label: 'zsh' }),
        unified('t3', { entityId: 'e3', sortOrder: 3 }),
      ],
    },
    terminalLayoutsByTabId: { t1: layout('l1'), e2: layout('l2'), t3: layout('l3') },
    remoteSessionIdsByTabId: { t1: 'r1', e2: 'r2' },
    terminalPtyIncarnationsByPaneKey: { 't1:l1': 'i1', 'e2:l2': 'i2' },
  })
  t.same(skipsOf(result), [])
  t.has((await read('devbox')).tabs, {
    length: 3,
    0: {
      label: 'zsh',
      data: { remoteSessionId: 'r2' },
      panes: [{ key: 'e2:l2', data: { ptyIncarnation: 'i2' } }],
    },
    1: {
      key: 't1',
      data: { remoteSessionId: 'r1' },
      panes: [{ key: 't1:l1', data: { ptyIncarnation: 'i1' } }],
    },
    2: { label: 'listed twice', panes: [{ key: 'e3:l3' }] },
  })
})

t.test('a pane key is split at its last colon', async (t) => {
  const session = {
    ...tabs('web', 'web:term:1'),
    terminalPtyIncarnationsByPaneKey: { 'web:term:1:leaf': 'i1' },
  }
  await onHost(session, { entries: { 'web:term:1:leaf': entry('s1') } })
  const [short, long] = (await read('devbox')).tabs
  t.has([short.panes.length, long.panes], [0, [{ key: 'web:term:1:leaf', data: { ptyIncarnation: 'i1' } }]])
  t.has(await conversations('devbox'), [{ paneId: long.panes[0].id }])
})

t.test('a tab that Orca knows to be closed comes in closed, and so does not hide the others', async (t) => {
  const closedTerminalTabTombstonesByTabId = { t1: { worktreeId: api, closedAt: Date.now() } }
  await onHost({ ...tabs('t1', 't2'), closedTerminalTabTombstonesByTabId })
  t.same([await shown('devbox'), keysOf((await read('devbox')).tabs)], [['t2'], ['t1', 't2']])
})

t.test(
  'bindings come from the status entries, with no live state, and a second load adds nothing',
  async (t) => {
    const session = { ...tabs('t1'), terminalLayoutsByTabId: { t1: layout('l1') } }
    const transcriptPath = 'C:\\Users\\me\\.claude\\s1.jsonl'
    const entries = {
      't1:l1': entry('s1', { providerSession: { id: 's1', transcriptPath } }),
      'gone:l': entry('s2', { payload: { agentType: 'antigravity' } }),
      'idle:l': entry('', { providerSession: undefined }),
    }
    t.same(skipsOf(await onHost(session, { entries })), [])
    const listed = await conversations('devbox')
    t.has(listed, {
      length: 2,
      0: { sessionId: 's1', transcriptPath, cwd: '/srv/api', current: true, running: false },
      1: { sessionId: 's2', agent: 'agy', cwd: '/srv/api', paneId: undefined },
    })
    t.has(await onHost(session, { entries }), { outcome: 'nothing' })
    t.same(await conversations('devbox'), listed)
  },
)

t.test('an entry beats the identities section unless that is newer', async (t) => {
  await onHost(tabs('tie', 'newer', 'only'), {
    entries: { 'tie:l': entry('e1'), 'newer:l': entry('e2') },
    providerSessionIdentities: {
      'tie:l': identity('i1', 5000),
      'newer:l': identity('i2', 5001),
      'only:l': identity('i3', 1),
    },
  })
  const current = (await conversations('devbox')).filter(({ current }) => current)
  t.same(current.map(({ sessionId }) => sessionId).sort(), ['e1', 'i2', 'i3'])
})

t.test('a session id that could not be resumed safely is skipped', async (t) => {
  const ids = [' ', 'x'.repeat(513), '--help', 'a\u001bb', 7, 'x'.repeat(512)]
  const entries = Object.fromEntries(ids.map((id, index) => [`t1:l${index}`, entry(id)]))
  const { items } = await onHost(tabs('t1'), { entries })
  t.match(
    items.filter(({ code }) => code).map(({ reason }) => reason),
    ['blank', '512', 'dash', 'control', 'blank'],
  )
  t.has(await conversations('devbox'), { length: 1, 0: { sessionId: ids.at(-1) } })
})

t.test("a binding goes to its own host's pane when two hosts have the same one", async (t) => {
  const sessions = { 'ssh:devbox': tabs('t1'), 'ssh:other': tabs('t1') }
  await run(orcaData(tabs('t1'), sessions), {
    entries: { 't1:l1': entry('remote'), 't1:l2': entry('local', { connectionId: null }) },
  })
  const held = async (host?) =>
    (await conversations(host)).map(({ sessionId, current }) => [sessionId, current])
  t.same(
    [await held(), await held('devbox'), await held('other')],
    [[['local', true]], [['remote', true]], []],
  )
})

t.test('what is unknown, damaged or secret is listed, and costs only itself', async (t) => {
  const result = await onHost(
    {
      tabsByWorktree: { [api]: [terminal('t1'), null, { title: 'no id' }], 'repo::/bad': 'garbage' },
      terminalLayoutsByTabId: {
        t1: { ...layout('l'), buffersByLeafId: { l: 'a secret' } },
        orphan: layout('l'),
      },
      tabGroups: 7,
      ...files(file('a.md', 7)),
      lastVisitedAtByWorktreeId: { [api]: 'today', 'repo::/gone': 1000 },
      futureField: { a: 1 },
      emptyFutureField: {},
    },
    { agentExits: { 't1:l': {} } },
  )
  t.same(skipsOf(result), [
    `field openFilesByWorktree[${api}] invalid`,
    `field tabsByWorktree[${api}] invalid`,
    'field tabsByWorktree[repo::/bad] invalid',
    `field tabsByWorktree[${api}] invalid`,
    'field tabGroups invalid',
    `field lastVisitedAtByWorktreeId[${api}] invalid`,
    'field buffersByLeafId of t1 unsupported',
    'visit repo::/gone not_open',
    'field agentExits unsupported',
    'field terminalLayoutsByTabId invalid',
    'field futureField unsupported',
  ])
  t.same([keysOf(await list('devbox')), await shown('devbox')], [[api], ['t1']])
  t.notMatch(JSON.stringify(await read('devbox')), 'secret')
})

t.test('what an edit could not hold is skipped, and all the rest can be written back', async (t) => {
  const nested = (levels) => (levels === 0 ? 1 : { in: nested(levels - 1) })
  const tenMebibytes = 'é'.repeat(5 * 1024 * 1024)
  const rows = [
    ...['k'.repeat(4096), 'k'.repeat(4097), 'a\u0007b', '__proto__'].map((id) => terminal(id)),
    terminal('long', { title: 'x'.repeat(70_000) }),
    terminal('deepest', { more: nested(30) }),
    terminal('too deep', { more: nested(31) }),
  ]
  const result = await onHost({
    tabsByWorktree: { [api]: rows },
    ...files(file('fits', tenMebibytes), file('huge', `${tenMebibytes}.`), file('line\nbreak', 'kept')),
  })
  t.match(skipsOf(result), {
    length: 5,
    ...[/^tab k+… invalid/, /^tab a.b invalid/, 'tab of long too_large', 'tab of too deep too_large'],
    4: 'draft /srv/api/huge too_large',
  })
  const { label, cwd, data, ...workspace } = await read('devbox')
  t.same(
    [workspace.tabs.length, workspace.documents.map(({ draft }) => draft?.length)],
    [5, [tenMebibytes.length, undefined, 4]],
  )
  await t.resolves(
    patch('devbox', {
      ...{ label, cwd, data },
      tabs: workspace.tabs.map(({ key, label, data }) => ({ key, label, data })),
      documents: workspace.documents.map(({ key, label, path, data, draft }) => ({
        key,
        label,
        path,
        data,
        draft,
      })),
    }),
  )
})

t.test('a session that would overfill its partition is skipped whole', async (t) => {
  const rows = Array.from({ length: 560 }, (_, index) => terminal(`t${index}`, { note: 'x'.repeat(61_000) }))
  t.same(skipsOf(await onHost({ tabsByWorktree: { [api]: rows } })), ['session app:orca~devbox too_large'])
  t.same(await partitions(), [])
})
