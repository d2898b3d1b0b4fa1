import { deepStrictEqual, equal, ok } from 'node:assert'
import { delay, seededPicker } from '../bench/support.js'
import { editorOn } from '../test/support/editor.js'
import { createScene } from '../test/support/scene.js'

const homes = ['app:a', 'app:b']
const draftFor = (number) => `${number} `.repeat(1 + (number % 7) * 500)

/** Writes a counter to a tab and a draft in one edit, so that half an edit would show. */
function counter(editor) {
  let [acknowledged, sent] = [0, 0]
  return {
    async write() {
      const number = ++sent
      await editor.save({
        tabs: [{ key: 't', data: { number } }],
        documents: [{ key: 'd', draft: draftFor(number) }],
      })
      acknowledged = number
    },
    async check() {
      const { tabs, documents } = await editor.read()
      const number = tabs[0]?.data.number ?? 0
      ok(
        number === acknowledged || number === sent,
        `${acknowledged} was acknowledged, and ${number} is stored`,
      )
      equal(documents[0]?.draft, number ? draftFor(number) : undefined)
      acknowledged = sent = number
    },
  }
}

/** Moves a workspace with a draft to and fro. */
async function mover(retrace) {
  const editor = await editorOn(retrace, homes[0], 'moving')
  await editor.save({ documents: [{ key: 'd', draft: 'carried' }] })
  let [at, isUnderWay] = [0, false]
  return {
    async write() {
      isUnderWay = true
      await retrace.post(`/v1/partitions/${homes[at]}/records/${editor.id}/move`, {
        toPartition: homes[1 - at],
      })
      ;[at, isUnderWay] = [1 - at, false]
    },
    async check() {
      const replies = await Promise.all(
        homes.map((name) => retrace.send('GET', `/v1/partitions/${name}/workspaces/${editor.id}`)),
      )
      deepStrictEqual(
        replies.flatMap(({ body }) => body.documents?.[0].draft ?? []),
        ['carried'],
      )
      const found = replies.findIndex(({ status }) => status === 200)
      ok(isUnderWay || found === at, 'an acknowledged move was undone')
      ;[at, isUnderWay] = [found, false]
    },
  }
}

/** Closes one tab and reopens another in each edit, so that exactly one of enough for several pages is open. */
async function switcher(retrace) {
  const editor = await editorOn(retrace, 'app:e')
  const keys = Array.from({ length: 50 }, (_, index) => `tab ${index}`)
  const openAt = (number) => keys[(number * 17) % keys.length]
  const stateAt = (number) => (key) => ({ key, state: key === openAt(number) ? 'open' : 'closed' })
  await editor.save({
    data: { number: 0 },
    tabs: keys.map(stateAt(0)),
    panes: keys.map((key) => ({ ...stateAt(0)(key), parentKey: key })),
  })
  let [acknowledged, sent] = [0, 0]
  return {
    async write() {
      const number = ++sent
      await editor.save({ data: { number }, tabs: [openAt(number - 1), openAt(number)].map(stateAt(number)) })
      acknowledged = number
    },
    async check() {
      const { number } = (await editor.read()).data
      ok(
        number === acknowledged || number === sent,
        `switch ${acknowledged} was acknowledged, and ${number} is stored`,
      )
      const { tabs } = await editor.peek('?include=closed')
      deepStrictEqual(
        new Set(tabs.map(({ key, state, panes }) => [key, state, ...panes.map(({ state }) => state)].join())),
        new Set(keys.map(stateAt(number)).map(({ key, state }) => [key, state, state].join())),
      )
      acknowledged = sent = number
    },
  }
}

/** Closes a tab in herdr and reopens it. Whenever the server dies, that tab keeps its one record. */
async function reopener({ herdr, retrace, base, inStep, workspaces, summary }) {
  const create = async (label) => (await herdr.call('tab.create', { workspace_id: 'w1', label })).tab.tab_id
  const [old] = [await create('old'), await create('again')]
  await inStep()
  await herdr.call('tab.close', { tab_id: old })
  const findTab = async () => (await workspaces())[0].tabs.find(({ label }) => label === 'again')
  const { id } = await findTab()
  const reopen = () => retrace.post(`${base}/reopen`, { id })
  return {
    async write() {
      await herdr.call('tab.close', { tab_id: (await findTab()).herdrId })
      equal((await reopen()).outcome, 'done')
    },
    async check() {
      await inStep().then(reopen)
      equal((await findTab()).id, id)
      const { open, closed, lost } = await summary()
      deepStrictEqual([open.tabs, closed.tabs, lost.tabs], [2, 1, 0])
    },
  }
}

export async function kills(t, { size, seed }) {
  const scene = await createScene(t, ['a'], { serve: false, simulated: true })
  const { retrace } = scene
  const pick = seededPicker(seed)
  let server = await retrace.serve()
  const writers = []
  for (const [index, name] of ['app:c', 'app:c', 'app:c', 'app:d'].entries())
    writers.push(counter(await editorOn(retrace, name, `writer ${index}`)))
  await retrace.send('PUT', `/v1/partitions/${homes[1]}`)
  await scene.inStep()
  writers.push(await mover(retrace), await switcher(retrace), await reopener(scene))
  const epochs = async () =>
    (await retrace.get('/v1/partitions')).items.map(({ revision }) => revision.split('.')[0])
  const firstEpochs = await epochs()

  let acknowledged = 0
  for (let kill = 0; kill < size; kill++) {
    let isKilled = false
    const keepWriting = async ({ write }) => {
      try {
        for (; ; acknowledged++) await write()
      } catch (error) {
        // Only a broken connection has a code. A refusal is a fault.
        if (!isKilled || !error.code) throw error
      }
    }
    const before = acknowledged
    const killing = async () => {
      while (acknowledged === before) await delay(2)
      await delay(pick(40))
      isKilled = server.child.kill('SIGKILL')
    }
    await Promise.all([killing(), ...writers.map(keepWriting), server.exited])
    server = await retrace.serve()
    for (const { check } of writers) await check()
    deepStrictEqual([(await retrace.get('/v1/status')).warnings, await epochs()], [[], firstEpochs])
  }
  const summary = `${size} kills; all ${acknowledged} acknowledged writes were there, and no start needed a backup.`
  return { acknowledged, summary }
}
