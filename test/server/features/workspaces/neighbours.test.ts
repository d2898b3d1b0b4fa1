import { rmSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { createEditorScene } from '../../../support/editor.js'
import { serveInProcess } from '../../../support/serve-in-process.js'

serveInProcess(t)

const everything = {
  tabs: [{ key: 'a' }, { key: 'b' }],
  panes: [
    { key: 'p', parentKey: 'a' },
    { key: 'q', parentKey: 'b' },
  ],
  documents: [{ key: 'd', draft: 'text' }, { key: 'clean' }],
}

async function scene(t) {
  const scene = await createEditorScene(t)
  const nvim = await scene.editor()
  const [p, q] = (await nvim.save(everything)).tabs.map(({ panes }) => panes[0].id)
  const report = (paneId) =>
    scene.retrace.post(`${nvim.base}/conversations`, { paneId, agent: 'claude', sessionId: 's' })
  const conversations = async () => (await scene.retrace.get(`${nvim.base}/conversations`)).items
  await report(p)
  return { ...scene, nvim, p, q, report, conversations }
}

t.test(
  'saving a sibling neither drops what a closed workspace holds nor brings back a forgotten one',
  { ownProcess: true },
  async (t) => {
    const { nvim, editor, restart, retrace, conversations } = await scene(t)
    const sibling = await editor('app:nvim', 'sibling')
    await nvim.read().then(() => nvim.save({ state: 'closed' }))
    const before = [await nvim.peek(), await conversations()]
    t.has(before, [{ tabs: [{ panes: [{}] }, {}], documents: everything.documents }, [{ sessionId: 's' }]])
    await sibling.save({ label: 'one' }).then(() => restart())
    t.same([await nvim.peek(), await conversations()], before)

    await retrace.send('DELETE', `${nvim.base}/records/${nvim.id}?baseRevision=${nvim.revision}`)
    await sibling.save({ label: 'two' }).then(() => restart())
    t.has(await retrace.send('GET', nvim.path), { status: 404 })
    t.same(await conversations(), [])
  },
)

t.test('an edit of one tab changes the revision of that tab alone', async (t) => {
  const { nvim } = await scene(t)
  const before = await nvim.read()
  const { revision } = await nvim.save({ tabs: [{ key: 'b', label: 'new' }] })
  const [a, b] = before.tabs
  t.same(await nvim.peek(), { ...before, revision, tabs: [a, { ...b, revision, label: 'new' }] })
})

t.test('a conversation that turns up in another tab is listed once, and both tabs stay', async (t) => {
  const { nvim, q, report, conversations } = await scene(t)
  await report(q)
  t.same(
    (await conversations()).filter(({ current }) => current).map(({ paneId }) => paneId),
    [q],
  )
  t.same(await nvim.tabs(), ['a', 'b'])
})

t.test(
  'a visit after a restart opens no closed tab or file, and resumes nothing',
  { ownProcess: true },
  async (t) => {
    const { nvim, restart, retrace, conversations } = await scene(t)
    await nvim.read()
    await nvim.save({ tabs: [{ key: 'a', state: 'closed' }], documents: [{ key: 'clean', state: 'closed' }] })
    await restart()
    await retrace.post(`${nvim.base}/history`, { id: nvim.id })
    t.same([await nvim.tabs(), await nvim.drafts()], [['b'], { d: 'text' }])
    t.hasStrict(await conversations(), [{ current: false, running: false }])
  },
)

t.test('records deleted under a running server are written again', { ownProcess: true }, async (t) => {
  const { nvim, restart, retrace } = await scene(t)
  const { uid } = await retrace.get(nvim.base)
  rmSync(join(retrace.locations.partitions, uid, 'records.json'))
  await nvim.save({ label: 'later' }).then(() => restart())
  t.has(await nvim.peek(), { label: 'later', documents: everything.documents })
})
