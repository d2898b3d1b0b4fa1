import t from 'tap'
import { createRecoveryScene } from '../../../support/recovery.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { linesOf, write } from './scene.js'

serveInProcess(t)

const handle = (workspace) => ({ tabId: `${workspace}:t1`, paneId: `${workspace}:p1` })

async function createReviewScene(t, names) {
  const scene = await createRecoveryScene(t, names)
  const { home, retrace, base, launch, standIn } = scene
  const cueloop = standIn('cueloop')
  return {
    ...scene,
    review: (paneId, id) => launch(paneId, `${cueloop} ${id}`),
    keys: async () =>
      (await retrace.get(`${base}/tabs`)).items.map(({ key, herdrPaneId }) => `${key} ${herdrPaneId}`),
    run(handles, body = {}) {
      write(home, '.cueloop/herdr-tabs.json', handles)
      return retrace.post(`${base}/imports`, { source: 'cueloop', ...body })
    },
  }
}

t.test('a pane that runs its review gets the key, whatever bad entries stand beside it', async (t) => {
  const { retrace, base, review, run, keys, focused } = await createReviewScene(t, ['a', 'b'])
  await review('w2:p1', 'ses_good')
  const handles = {
    none: null,
    partial: { tabId: 'w1:t1' },
    mistyped: { tabId: 1, paneId: 2 },
    'a\nb': handle('w2'),
    ses_good: { ...handle('w2'), mode: 'tab' },
  }
  const expected = [
    ...['none', 'partial', 'mistyped', 'a\nb'].map((id) => `key cueloop:${id} invalid`),
    'key cueloop:ses_good',
  ]
  t.same([linesOf(await run(handles, { dryRun: true })), await keys()], [expected, []])
  t.same([linesOf(await run(handles)), await keys()], [expected, ['cueloop:ses_good w2:p1']])
  t.has(await retrace.post(`${base}/tabs/cueloop:ses_good/open`), { outcome: 'focused' })
  t.equal((await focused()).pane_id, 'w2:p1')

  await retrace.send('DELETE', `${base}/tabs/cueloop:ses_good`)
  t.same([linesOf(await run(handles)).at(-1), await keys()], ['key cueloop:ses_good already_imported', []])
})

t.test("a pane that only has the handle's id is not taken for the review's", async (t) => {
  const { review, launch, standIn, run, keys } = await createReviewScene(t, ['idle', 'other', 'reader'])
  await review('w2:p1', 'ses_another')
  await launch('w3:p1', `${standIn('less')} ses_3`)
  const handles = { ses_1: handle('w1'), ses_2: handle('w2'), ses_3: handle('w3'), ses_4: handle('w4') }
  t.same(
    (await run(handles)).items.map(({ code }) => code),
    ['unproven', 'unproven', 'unproven', 'not_open'],
  )
  t.same(await keys(), [])

  await review('w1:p1', 'ses_1')
  await run(handles)
  t.same(await keys(), ['cueloop:ses_1 w1:p1'], 'what was in doubt can follow later')
})

t.test('a key that is in use stays where it is', async (t) => {
  const { retrace, base, review, run, keys } = await createReviewScene(t, ['a', 'b'])
  await review('w2:p1', 'ses_1')
  await retrace.send('PUT', `${base}/tabs/cueloop:ses_1`, { herdrPaneId: 'w1:p1' })
  t.same(
    [linesOf(await run({ ses_1: handle('w2') })), await keys()],
    [['key cueloop:ses_1 already_known'], ['cueloop:ses_1 w1:p1']],
  )
})
