import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import '../../../../server/features/workspaces/edit-schemas.js'
import { namedSchemas } from '../../../../server/http/schemas.js'
import { createEditorScene } from '../../../support/editor.js'
import { createScene } from '../../../support/scene.js'
import { serveInProcess } from '../../../support/serve-in-process.js'

serveInProcess(t)

const conflict = { status: 409, body: { code: 'revision_conflict' } }

t.test('every field that can be written is read back after a kill', { ownProcess: true }, async (t) => {
  const { editor, restart, retrace } = await createEditorScene(t)
  const nvim = await editor()
  const data = JSON.parse('{"__proto__":{"a":[1.5,null,{"":"\\u0000"}]},"toJSON":false}')
  const own = { label: 'Проект', cwd: 'C:\\src', data }
  const tab = { key: 'a:b:c', label: 'one', order: 2, data }
  const pane = { key: 'a:b:c:d', label: 'left', cwd: '~/x', order: -1.5, data }
  const document = {
    key: '../a',
    label: 'A',
    path: '/a',
    order: 1,
    data,
    draft: '',
    terminalPaneId: 'pane_1',
  }
  const edit = {
    ...own,
    tabs: [tab, { key: 'first', order: 1 }],
    panes: [{ ...pane, parentKey: tab.key }],
    documents: [document],
  }
  const paneId = (await nvim.save(edit)).tabs[1].panes[0].id
  await retrace.post(`${nvim.base}/conversations`, { paneId, agent: 'claude', sessionId: 's1' })
  await retrace.post(`${nvim.base}/history`, { id: paneId })
  await restart()

  const read = await nvim.peek()
  t.hasStrict(read, { ...own, tabs: [{ key: 'first' }, { ...tab, panes: [pane] }], documents: [document] })
  t.equal(JSON.stringify(read.data), JSON.stringify(data))
  t.has(await retrace.get(`${nvim.base}/conversations?paneId=${paneId}`), {
    items: [{ sessionId: 's1', current: true }],
  })
  t.has(await retrace.get(`${nvim.base}/history?scope=tab`), { items: [{ label: 'one' }] })
  t.notMatch(JSON.stringify([read, await retrace.get(`${nvim.base}/conversations`)]), 'herdr')

  const unwritten = (name, written, ...others) =>
    Object.keys(namedSchemas.find(({ $id }) => $id === name).properties).filter(
      (field) => !(field in written) && !['state', 'unchangedSince', ...others].includes(field),
    )
  t.same(
    [
      unwritten('WorkspaceEdit', edit, 'baseRevision', 'remove'),
      unwritten('TabEdit', tab),
      unwritten('PaneEdit', pane, 'parentKey'),
      unwritten('DocumentEdit', document, 'clearDraft'),
    ].flat(),
    [],
    'a new field needs its place in this test',
  )
})

t.test(
  'an empty list or a missing entry removes nothing, and saving over and over adds nothing',
  { ownProcess: true },
  async (t) => {
    const { editor, restart } = await createEditorScene(t)
    const [nvim, sibling] = [await editor(), await editor('app:nvim', 'sibling')]
    const all = {
      tabs: [{ key: 'a' }, { key: 'b' }],
      panes: [{ key: 'p', parentKey: 'b' }],
      documents: [{ key: 'd', draft: 'text' }],
    }
    await nvim.save(all)
    const before = await nvim.peek()
    for (const edit of [
      { tabs: [], panes: [], documents: [], remove: [] },
      { tabs: [{ key: 'a' }] },
      { documents: [{ key: 'd' }] },
      all,
    ]) {
      await nvim.save(edit)
      await sibling.save({ label: JSON.stringify(edit) })
      t.same(await nvim.peek(), before)
    }
    await restart()
    t.same(await nvim.peek(), before)
  },
)

t.test(
  'one key in two partitions is two workspaces, whatever order they load in',
  { ownProcess: true },
  async (t) => {
    const { editor, restart, retrace } = await createEditorScene(t)
    const names = ['app:orca', 'app:orca~devbox', 'app:orca~runtime']
    const editors = []
    for (const name of names) editors.push(await editor(name, 'folder:1'))
    for (const each of editors) await each.save({ tabs: [{ key: each.base }] })
    const [local, devbox, runtime] = editors
    t.has(await retrace.send('GET', `${local.base}/workspaces/${devbox.id}`), { status: 404 })
    t.has(await retrace.send('DELETE', `${local.base}/records/${local.id}?baseRevision=${local.revision}`), {
      status: 204,
    })
    await runtime.save({ label: 'saved beside it' })
    await restart()
    t.same(
      (await retrace.get('/v1/partitions')).items.map(({ id, open }) => [id, open.tabs]),
      [
        [names[0], 0],
        [names[1], 1],
        [names[2], 1],
      ],
    )
    t.same([await devbox.tabs(), await runtime.tabs()], [[devbox.base], [runtime.base]])
    t.has(await local.send({ tabs: [{ key: 'late' }] }), { status: 404 })
    t.has(await retrace.get(`${local.base}/workspaces?state=forgotten`), { items: [{ key: 'folder:1' }] })

    const writers = await Promise.all(
      [1, 2, 3].map(() => retrace.send('POST', `${devbox.base}/workspaces`, { key: 'new', label: 'x' })),
    )
    t.same(
      [writers.map(({ status }) => status).sort(), new Set(writers.map(({ body }) => body.id)).size],
      [[200, 200, 201], 1],
    )
  },
)

t.test(
  '"all tabs closed" outlasts its tabs, and a workspace with only documents is whole',
  { ownProcess: true },
  async (t) => {
    const { editor, restart } = await createEditorScene(t, 'closed_limit = 1')
    const [used, unused] = [await editor(), await editor('app:nvim', 'unused')]
    await unused.save({ documents: [{ key: 'd', draft: 'text' }] })
    await used.save({ tabs: [{ key: 'a' }, { key: 'b' }] })
    await used.save({ tabs: [{ key: 'a', state: 'closed' }] })
    await used.save({
      remove: [
        { kind: 'tab', key: 'b' },
        { kind: 'tab', key: 'a' },
      ],
    })
    await restart()
    t.hasStrict(await used.peek('?include=closed'), { state: 'open', hadTabs: true })
    t.same(await used.tabs(), [])
    t.hasStrict(await unused.peek(), { state: 'open', hadTabs: false, documents: [{ draft: 'text' }] })
  },
)

t.test(
  'a client that slept cannot bring back what another closed or removed, even after a restart',
  { ownProcess: true },
  async (t) => {
    const { editor, restart, retrace } = await createEditorScene(t)
    const awake = await editor()
    const everything = {
      tabs: [{ key: 'agent', state: 'open' }],
      panes: [{ key: 'p', parentKey: 'agent' }],
      documents: [{ key: 'd' }],
    }
    const { tabs } = await awake.save(everything)
    const asleep = await editor()
    await retrace.post(`${awake.base}/conversations`, {
      paneId: tabs[0].panes[0].id,
      agent: 'claude',
      sessionId: 's',
    })
    t.has(await asleep.send({ remove: [{ kind: 'tab', key: 'agent' }] }), {
      body: { conflicts: [{ kind: 'conversation' }] },
    })
    await awake.save({ tabs: [{ key: 'agent', state: 'closed' }], remove: [{ kind: 'document', key: 'd' }] })
    await restart()
    const before = await awake.peek('?include=closed')

    const { body } = await asleep.send({ ...everything, label: 'all or nothing' })
    t.same(
      body.conflicts.map(({ key, state }) => `${key} ${state}`),
      ['agent closed', 'p closed', 'd forgotten'],
    )
    t.same(await awake.peek('?include=closed'), before)
    t.has(await asleep.send({ tabs: [{ key: 'other' }] }), { status: 200 })
    t.hasStrict(await retrace.get(`${awake.base}/conversations`), {
      items: [{ current: false, running: false }],
    })

    t.has(await retrace.get(`${awake.base}/closed`), { items: [{ kind: 'tab', key: 'agent', panes: 1 }] })
    t.has(await retrace.post(`${awake.base}/reopen`), { outcome: 'done', workspaceIds: [awake.id] })
    t.has(await awake.peek(), { tabs: [{ id: tabs[0].id, panes: [{ state: 'open' }] }, {}] })
    t.has(await retrace.post(`${awake.base}/reopen`), { outcome: 'nothing' })
  },
)

t.test(
  'a draft that the caller has not seen stops a forget, and keeps a closed workspace from expiring',
  async (t) => {
    const { editor, retrace } = await createEditorScene(t, 'closed_limit = 1')
    const [one, other] = [await editor(), await editor()]
    await other.save({ documents: [{ key: 'd', draft: 'unsaved' }] })
    const refused = await retrace.send('DELETE', `${one.base}/records/${one.id}?baseRevision=${one.revision}`)
    t.has(refused, { status: 409, body: { conflicts: [{ kind: 'document', draft: 'unsaved' }] } })
    await other.save({ state: 'closed' })
    for (const key of ['x', 'y']) await (await editor('app:nvim', key)).save({ state: 'closed' })
    t.same(
      (await retrace.get(`${one.base}/workspaces?state=closed`)).items.map(({ key }) => key),
      ['project', 'y'],
    )
    t.has(await one.read(), { documents: [{ state: 'closed', draft: 'unsaved' }] })
    t.has(await one.send({ documents: [{ key: 'd', clearDraft: true }] }), { status: 200 })
  },
)

t.test(
  'an unreadable partition stops no other, is not saved as empty, and can be restored from',
  { ownProcess: true },
  async (t) => {
    const { editor, restart, retrace } = await createEditorScene(t)
    const [hurt, fine] = [await editor(), await editor('app:other')]
    await hurt.save({ documents: [{ key: 'd', draft: 'text' }] })
    const { uid } = await retrace.get(hurt.base)
    const file = join(retrace.locations.partitions, uid, 'records.json')
    const content = readFileSync(file)
    await restart(() => (rmSync(file), mkdirSync(file)))
    await fine.save({ label: 'still writable' })
    const standIn = await editor()
    t.has(await standIn.send({ baseRevision: hurt.revision }), conflict)
    await restart(() => (rmSync(file, { recursive: true }), writeFileSync(file, content)))
    await retrace.post(`${hurt.base}/restore`, { fromPartition: uid })
    t.same(await standIn.drafts(), { d: 'text' })
  },
)

t.test(
  'documents hang on a herdr workspace through its close, while what herdr owns is read-only',
  async (t) => {
    const { retrace, herdr, base, workspaces, inStep, visit, open } = await createScene(t, ['a', 'b'], {
      settings: 'closed_limit = 1',
    })
    const { id, revision: baseRevision } = (await workspaces())[1]
    const path = `${base}/workspaces/${id}`
    await herdr
      .call('tab.create', { workspace_id: 'w2' })
      .then(inStep)
      .then(() => visit('w2', 'w1'))
    for (const edit of [
      { label: 'x' },
      { state: 'closed' },
      { tabs: [{ key: 't' }] },
      { remove: [{ kind: 'pane', key: 'p' }] },
    ])
      t.has(await retrace.send('PATCH', path, { baseRevision, ...edit }), {
        status: 409,
        body: { code: 'read_only' },
      })
    t.has(await retrace.send('POST', `${base}/workspaces`, { key: 'k', label: 'k' }), {
      body: { code: 'read_only' },
    })
    const edit = { data: { a: 1 }, documents: [{ key: 'd', draft: 'text' }] }
    t.has(await retrace.send('PATCH', path, { baseRevision, ...edit }), { status: 200 })

    await herdr.call('workspace.close', { workspace_id: 'w2' }).then(inStep)
    await herdr.call('workspace.close', { workspace_id: await open('c').finally(inStep) }).then(inStep)
    t.has(await retrace.get(path), { state: 'closed', documents: [{ state: 'closed', draft: 'text' }] })
    await retrace.post(`${base}/reopen`, { id })
    t.has(await retrace.get(path), { state: 'open', ...edit, tabs: [{}, {}] })
  },
)

t.test('a pane is not put in a tab that only has the key of the one that its client meant', async (t) => {
  const { editor } = await createEditorScene(t)
  const awake = await editor()
  await awake.save({ tabs: [{ key: 't' }] })
  const asleep = await editor()
  const edit = { panes: [{ key: 'p', parentKey: 't' }] }
  await awake.save({ remove: [{ kind: 'tab', key: 't' }] })
  t.has(await asleep.send(edit), { status: 404 })
  await awake.save({ tabs: [{ key: 't' }] })
  t.has(await asleep.send(edit), conflict)
})

t.test("unchangedSince guards an entry that another's change reached only in a reply", async (t) => {
  const { editor } = await createEditorScene(t)
  const one = await editor()
  const [{ revision: unchangedSince }] = (await one.save({ documents: [{ key: 'd', draft: 'mine' }] }))
    .documents
  const other = await editor()
  const [{ revision }] = (await other.save({ documents: [{ key: 'd', draft: 'theirs' }] })).documents
  await one.save({ label: 'unrelated' })
  t.has(await one.send({ documents: [{ key: 'd', unchangedSince, draft: 'x' }] }), conflict)
  t.has(await one.send({ remove: [{ kind: 'document', key: 'd', unchangedSince }] }), conflict)
  t.match(await one.peek('?omit=drafts'), { documents: [{ revision, draft: undefined }] })
  await one.save({ remove: [{ kind: 'document', key: 'd', unchangedSince: revision }] })
  t.has(await one.send({ documents: [{ key: 'd', unchangedSince: revision }] }), {
    status: 409,
    body: { conflicts: [{ key: 'd', state: 'forgotten' }] },
  })
})

t.test('last names the place that an application should go to, and toggles', async (t) => {
  const { editor, retrace } = await createEditorScene(t)
  const nvim = await editor()
  const { tabs } = await nvim.save({ tabs: [{ key: 'a' }, { key: 'b' }, { key: 'c' }] })
  for (const { id } of tabs) await retrace.post(`${nvim.base}/history`, { id })
  await nvim.save({ tabs: [{ key: 'b', state: 'closed' }] })
  const last = async () => (await retrace.post(`${nvim.base}/history/last`, { scope: 'tab' })).target
  t.match([await last(), await last()], [{ label: 'a', herdrId: undefined }, { label: 'c' }])
})
