import t from 'tap'
import { createHome } from '../../../support/home.js'
import { retraceIn } from '../../../support/retrace.js'
import { serveInProcess } from '../../../support/serve-in-process.js'

serveInProcess(t)

t.test("back and forward walk an editor's tabs as a browser does", async (t) => {
  const retrace = retraceIn(createHome(t))
  const base = '/v1/partitions/app:editor'
  await retrace.serve()
  await retrace.send('PUT', base)
  const notes = await retrace.post(`${base}/workspaces`, { key: 'notes', label: 'notes' })
  let workspace = await retrace.post(`${base}/workspaces`, { key: 'code', label: 'code' })
  const edit = async (tabs) =>
    (workspace = (
      await retrace.send('PATCH', `${base}/workspaces/${workspace.id}`, {
        baseRevision: workspace.revision,
        tabs,
      })
    ).body)
  const { tabs } = await edit([...'abcd'].map((key) => ({ key, label: key })))
  const visit = async (...keys) => {
    for (const key of keys)
      await retrace.post(`${base}/history`, { id: tabs.find((tab) => tab.key === key)?.id ?? notes.id })
  }
  const walk = async (...directions) => {
    const labels = []
    for (const direction of directions)
      labels.push((await retrace.post(`${base}/history/${direction}`)).target?.label)
    return labels
  }

  t.same(await walk('back'), [undefined])
  await visit('a', 'notes', 'b', 'c')
  t.same(await walk('forward', 'back', 'back', 'back', 'back', 'forward'), [
    undefined,
    'b',
    'notes',
    'a',
    undefined,
    'notes',
  ])
  await visit('notes')
  await retrace.stop()
  await retrace.serve()
  t.same(await walk('forward'), ['b'], 'a report of the arrival keeps the way forward, and so does a restart')
  t.equal((await retrace.get(`${base}/history?scope=tab`)).items[0].label, 'b')
  await visit('d')
  await edit([{ key: 'b', state: 'closed' }])
  t.same(
    await walk('forward', 'back'),
    [undefined, 'notes'],
    'a new visit drops what lay ahead, and a closed tab is skipped',
  )
})
