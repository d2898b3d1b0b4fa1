import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'
import { createTabScene } from './scene.js'

serveInProcess(t)

for (const version of ['0.8.2', '0.9.0']) {
  t.test(
    `on ${version}, a key opens once in the caller's workspace, is focused after that, and opens again when closed`,
    async (t) => {
      const { herdr, home, tool, openKey, focused, focus, shape, ranTimes, paneIds } = await createTabScene(
        t,
        { version },
      )
      const args = ['two words', '$HOME;`x`', "it's\n日本語", '']
      const request = {
        command: [tool, ...args],
        cwd: home.directory('work'),
        label: 'Review',
        herdrWorkspaceId: 'w2',
      }
      const first = await openKey('review:42', request)
      t.has(first, { key: 'review:42', outcome: 'opened', herdrTabId: 'w2:t2', persisted: true })
      t.equal((await focused()).pane_id, first.herdrPaneId)
      t.equal((await shape())[1].tabs[1].label, 'Review')
      t.same(await ranTimes(1), [{ cwd: request.cwd, argv: request.command }])

      await focus('w1')
      t.strictSame(await openKey('review:42', request), { ...first, outcome: 'focused' })
      t.equal((await focused()).pane_id, first.herdrPaneId)
      t.has(
        await openKey('review:43', request),
        { outcome: 'opened', herdrTabId: 'w2:t3' },
        'the same label is another tab',
      )

      await herdr.call('tab.close', { tab_id: first.herdrTabId })
      t.has(await openKey('review:42', request), { outcome: 'opened', herdrTabId: 'w2:t4' })
      t.equal((await paneIds()).length, 4)
    },
  )
}

t.test(
  'with nothing but a key it opens a shell named after it, even in a herdr with no workspace',
  async (t) => {
    const { openKey, shape, home, closed } = await createTabScene(t, {}, [])
    t.has(await openKey('notes', { command: undefined }), { outcome: 'opened' })
    t.has(await openKey('notes', { command: undefined }), { outcome: 'focused' })
    t.has(await shape(), [{ tabs: { length: 1, 0: { label: 'notes', root: { cwd: home.path } } } }])
    t.has(
      await openKey('notes', { command: ['bash'] }),
      { outcome: 'focused' },
      'a shell is not a dead shell',
    )
    t.same(await closed(), [])
  },
)

t.test(
  'a split halves the caller, without the focus if so asked, and its environment is not stored',
  async (t) => {
    const {
      herdr,
      home,
      retrace,
      summary,
      openKey,
      handle,
      shape,
      focused,
      split,
      observed,
      ranTimes,
      closed,
    } = await createTabScene(t)
    await split('w2:p1', 'down', 0.3)
    await herdr.call('pane.zoom', { pane_id: 'w2:p1' })
    await herdr.call('workspace.focus', { workspace_id: 'w1' }).then(observed)
    const env = { PATH: `${home.path}/bin:/usr/bin:/bin`, TOKEN: 'hush-hush' }
    t.has(
      await openKey('side', { command: ['tool'], herdrPaneId: 'w2:p1', split: 'right', focus: false, env }),
      { herdrTabId: 'w2:t1' },
    )
    t.has((await shape())[1].tabs, {
      length: 1,
      0: { root: { first: { direction: 'right', ratio: 0.5, second: { label: 'side' } } } },
    })
    t.equal((await focused()).pane_id, 'w1:p1')
    if (!herdr.ran) await ranTimes(1)
    t.has(await handle('GET', 'side'), { status: 200 })
    t.notMatch(
      readFileSync(join(retrace.locations.partitions, (await summary()).uid, 'records.json'), 'utf8'),
      'hush',
    )
    t.same(await closed(), [])
  },
)

t.test(
  'the pane closes with its command, unless it is to stay as a shell, where the command then restarts',
  async (t) => {
    const { herdr, tool, openKey, paneIds, pane, ranTimes } = await createTabScene(t)
    const interrupt = (pane_id) => herdr.call('pane.send_keys', { pane_id, keys: ['ctrl+c'] })
    const [plain, kept] = [await openKey('plain'), await openKey('kept', { keepShell: true })]
    await ranTimes(2)
    t.has(await until(async () => (await pane(kept.herdrPaneId))?.program), { argv: [tool] })
    t.has(await openKey('kept', { keepShell: true }), { outcome: 'focused' })
    for (const { herdrPaneId } of [plain, kept]) await interrupt(herdrPaneId)
    await until(async () => !(await pane(kept.herdrPaneId)).program && (await paneIds()).length === 3)
    t.has(await openKey('kept'), { outcome: 'restarted', herdrTabId: kept.herdrTabId, paneId: kept.paneId })
  },
)

t.test('any number of opens at once make one tab', async (t) => {
  const { openKey, paneIds } = await createTabScene(t)
  const replies = await Promise.all(Array.from({ length: 40 }, (_, index) => openKey(`key ${index % 2}`)))
  t.equal(replies.filter(({ outcome }) => outcome === 'opened').length, 2)
  t.equal(new Set(replies.map(({ herdrPaneId }) => herdrPaneId)).size, 2)
  t.equal((await paneIds()).length, 4)
})

t.test('bad input is named and leaves no tab', async (t) => {
  const { home, tryOpen, handle, paneIds, retrace, base, closed } = await createTabScene(t)
  for (const [status, detail, key, body] of [
    [400, 'blank', ' '],
    [400, 'longer than 512', 'k'.repeat(513)],
    [400, 'control character', 'a\u001bb'],
    [400, `${home.path}/gone`, 'k', { cwd: `${home.path}/gone` }],
    [400, '"no-such-program"', 'k', { command: ['no-such-program'] }],
    [400, '"no-such-program"', 'k', { command: ['no-such-program'], keepShell: true }],
    [400, '""', 'k', { command: [''] }],
    [400, 'command', 'k', { command: [] }],
    [400, '"A=B"', 'k', { env: { 'A=B': 'c' } }],
    [400, 'herdrPaneId', 'k', { herdrPaneId: '2' }],
    [404, 'w1:p9', 'k', { herdrPaneId: 'w1:p9' }],
    [404, 'w9', 'k', { herdrWorkspaceId: 'w9' }],
  ]) {
    t.match(await tryOpen(key, body), { status, body: { detail } })
  }
  t.match(await handle('PUT', 'k', { herdrPaneId: 'w1:p9' }), { status: 404, body: { detail: 'w1:p9' } })
  t.has(await handle('PUT', 'k', { herdrPaneId: '' }), { status: 400 })
  t.same(
    [await paneIds(), await retrace.get(`${base}/tabs`), await closed()],
    [['w1:p1', 'w2:p1'], { items: [] }, []],
  )
})

t.test('odd keys are only keys', async (t) => {
  const { openKey, retrace, base } = await createTabScene(t)
  const keys = ['2', '__proto__', 'w1:p1', 'a/b/open', 'two words?#%', 'レビュー:1', '日'.repeat(512)]
  for (const key of keys) t.has(await openKey(key), { key, outcome: 'opened' })
  t.same(
    (await retrace.get(`${base}/tabs`)).items.map(({ key }) => key),
    keys,
  )
})

t.test(
  'handles can be set, read and deleted, and deleting closes nothing',
  { ownProcess: true },
  async (t) => {
    const { herdr, retrace, handle, openKey, paneIds } = await createTabScene(t)
    const { root_pane } = await herdr.call('tab.create', { workspace_id: 'w2' })
    const expected = { key: 'mine', herdrTabId: 'w2:t2', herdrPaneId: root_pane.pane_id }
    t.has(await handle('GET', 'mine'), { status: 404, body: { code: 'key_not_found' } })
    await handle('PUT', 'mine', { herdrPaneId: 'w1:p1' })
    t.has(await handle('PUT', 'mine', { herdrPaneId: root_pane.pane_id, herdrTabId: 'w2:t2' }), {
      status: 200,
      body: expected,
    })
    await retrace.kill()
    await retrace.serve()
    t.has(await handle('GET', 'mine'), { body: expected })
    t.has(await openKey('mine', { command: undefined }), { ...expected, outcome: 'focused' })
    t.same([(await handle('DELETE', 'mine')).status, (await handle('DELETE', 'mine')).status], [204, 204])
    t.has(await handle('GET', 'mine'), { status: 404 })
    t.equal((await paneIds()).length, 3)
  },
)
