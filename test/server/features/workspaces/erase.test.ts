import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../../../common/release.js'
import { filesHolding } from '../../../../trials/usage.js'
import { editorOn } from '../../../support/editor.js'
import { createHome } from '../../../support/home.js'
import { openInProcess } from '../../../support/in-process.js'
import { createRecoveryScene } from '../../../support/recovery.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

const nothingKept = { keptInSaves: [], keptInDamagedFiles: [], keptInTranscripts: [], keptElsewhere: [] }

async function forget(server, base, ...ids) {
  return server.send('POST', `${base}/forget`, { ids, baseRevision: (await server.get(base)).revision })
}

t.test('a forgotten pane leaves no trace but in a save, and the reply names that', async (t) => {
  const scene = await createRecoveryScene(t, ['a', 'b'], { settings: 'keep_last_lines = "disk"' })
  const { retrace, herdr, base, launch, pane, inStep } = scene
  const holders = (text) => filesHolding(retrace.locations.home, text).map((file) => file.split('/').at(-1))
  await launch('w2:p1', 'sleep 987654')
  const { id } = await pane('w2:p1')
  await retrace.post(`${base}/conversations`, {
    paneId: id,
    agent: 'codex',
    sessionId: 'hush',
    transcriptPath: '/t/hush',
  })
  // A request does not wait for the first read while the workers start.
  await until(async () => (await retrace.get(`${base}/records/${id}/output`)).lines.join().includes('987654'))
  await retrace.send('PUT', `${base}/saves/with`)
  await herdr.call('workspace.close', { workspace_id: 'w2' }).then(inStep)
  await retrace.send('PUT', `${base}/saves/without`)
  await retrace.stop()
  t.ok(holders('987654').some((name) => name.startsWith('output.db')))
  await retrace.serve().then(inStep)

  t.same((await forget(retrace, base, id)).body, {
    keptInSaves: ['with'],
    keptInDamagedFiles: [],
    keptInTranscripts: [{ agent: 'codex', sessionId: 'hush', transcriptPath: '/t/hush' }],
    keptElsewhere: [],
  })
  for (const text of ['987654', 'hush']) t.same(holders(text).sort(), ['saves.json', 'saves.json.bak'])
  await retrace.send('DELETE', `${base}/saves/with`)
  t.same([holders('987654'), holders('hush')], [[], []])
})

t.test('forgetting removes the migration copy, and leaves a backup that can be used', async (t) => {
  const home = createHome(t)
  const folder = home.path
  cpSync(join(packageRoot, 'test/fixtures/stores/format-1/data/partitions'), join(folder, 'partitions'), {
    recursive: true,
  })
  const server = await openInProcess(folder)
  home.onTeardown(server.close)
  const own = join(folder, 'partitions', server.catalog.find('app:nvim').uid)
  const editor = await editorOn(server)
  const [document] = (await editor.read()).documents
  t.same(filesHolding(own, '/src/d').sort(), ['records.json', 'records.json.bak', 'records.json.format-1'])
  t.has(
    await server.send('DELETE', `${editor.base}/records/${document.id}?baseRevision=${editor.revision}`),
    { status: 204 },
  )
  t.same([filesHolding(own, '/src/d'), filesHolding(own, 'unsaved')], [[], []])

  const tabs = await editor.tabs()
  writeFileSync(join(own, 'records.json'), readFileSync(join(own, 'records.json')).subarray(0, 100))
  const recovered = await openInProcess(folder)
  home.onTeardown(recovered.close)
  const after = await (await editorOn(recovered)).read()
  t.same([after.documents, after.tabs.map(({ key }) => key)], [[], tabs])
  t.match((await forget(recovered, editor.base, after.tabs[0].id)).body.keptInDamagedFiles, [
    /records\.json\.damaged-/,
  ])
})

t.test('a workspace that has moved is erased in its former partition too', async (t) => {
  const home = createHome(t)
  const folder = home.path
  const server = await openInProcess(folder)
  home.onTeardown(server.close)
  const editor = await editorOn(server, 'app:a')
  await editor.save({ label: 'hush', documents: [{ key: 'd', draft: 'hush' }] })
  await server.send('PUT', '/v1/partitions/app:b')
  await server.post(`${editor.base}/records/${editor.id}/move`, { toPartition: 'app:b' })
  t.same((await forget(server, '/v1/partitions/app:b', editor.id)).body, nothingKept)
  t.same(filesHolding(folder, 'hush'), [])
})

t.test('one id that cannot be forgotten leaves all the others', async (t) => {
  const home = createHome(t)
  const server = await openInProcess(home.path)
  home.onTeardown(server.close)
  const editor = await editorOn(server)
  const { tabs } = await editor.save({ tabs: [{ key: 'a' }] })
  t.has(await forget(server, editor.base, tabs[0].id, 'nothing'), {
    status: 404,
    body: { code: 'record_not_found' },
  })
  t.has(await forget(server, editor.base), { status: 400 })
  t.same(await editor.tabs(), ['a'])
})

t.test('forgetting a loss takes what it lost, and leaves other losses, closed tabs and drafts', async (t) => {
  const { retrace, herdr, base, open, inStep, wipe, losses, closed, workspaces, restore, caughtUp } =
    await createRecoveryScene(t, ['older'])
  await wipe()
  const [, mixed, edited] = [await open('hush', { focus: true }), await open('mixed'), await open('edited')]
  const { tab } = await herdr.call('tab.create', { workspace_id: mixed, label: 'closed before' })
  await inStep()
  await herdr.call('tab.close', { tab_id: tab.tab_id })
  // Only its event shows that the tab was closed, and not lost with herdr.
  await caughtUp()
  await until(async () => (await closed()).length === 1)
  const { id, revision } = (await workspaces()).find(({ herdrId }) => herdrId === edited)
  await retrace.send('PATCH', `${base}/workspaces/${id}`, {
    baseRevision: revision,
    documents: [{ key: 'd', draft: 'unsaved' }],
  })
  await wipe()

  const [newer, older] = await losses()
  const stale = await retrace.send('POST', `${base}/forget`, { ids: [newer.id], baseRevision: revision })
  t.has(stale, { status: 409, body: { code: 'revision_conflict' } })
  t.has(await retrace.cli(['forget', newer.id]), { code: 0, stdout: `Forgot ${newer.id}.\n` })
  t.same(await losses(), [older])
  t.same(filesHolding(retrace.locations.partitions, 'hush'), [])
  t.match(await closed(), [{ label: 'closed before' }])
  t.has(await retrace.get(`${base}/workspaces/${id}`), { documents: [{ draft: 'unsaved' }] })
  t.has(await restore(), { outcome: 'done', items: [{ workspaceLabel: 'older' }] })
})

t.test('forgetting a loss leaves an interrupted pane open, without what it lacked', async (t) => {
  const { retrace, base, launch, restart, losses, pane } = await createRecoveryScene(t)
  await launch('w2:p1', 'sleep 987654').then(() => restart())
  const [{ id }, [loss]] = [await pane('w2:p1'), await losses()]
  t.has(
    (await retrace.get('/v1/places')).items.find(({ kind }) => kind === 'loss'),
    { id: loss.id, forgettable: true },
  )
  t.same((await forget(retrace, base, loss.id)).body, {
    ...nothingKept,
    keptElsewhere: [`The output of b › 1 may show it: retrace forget ${id}`],
  })
  t.same([await losses(), (await pane('w2:p1')).id], [[], id])
  t.same(filesHolding(retrace.locations.partitions, '987654'), [])
})
