import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { untilGone } from '../../../support/herdr/processes.js'
import { createRecoveryScene } from '../../../support/recovery.js'
import { eventually, until } from '../../../support/until.js'
import { createMount, helpersOf, withoutFuse as skip } from '../../platform/hung-mount.js'

/** The workspace `far` was closed on a mount that now hangs, after `near`. The server has a process of its own. */
async function hungScene(t) {
  const scene = await createRecoveryScene(t, ['a', 'b', 'near'])
  const { home, herdr, open, visit, inStep } = scene
  const mount = await createMount(home)
  const cwd = mount.directory('far')
  writeFileSync(join(mount.source, 'history.json'), '{}')
  await visit(await open('far', { cwd }), 'w3', 'w2', 'w1')
  for (const workspace_id of ['w3', 'w4']) await herdr.call('workspace.close', { workspace_id }).then(inStep)
  await mount.hang()
  return { ...scene, mount, cwd, labels: async () => (await scene.shape()).map(({ label }) => label) }
}

t.test('the picker calls a hung folder unknown, and everything else answers', { skip }, async (t) => {
  const { retrace, mount, go, observed } = await hungScene(t)
  const closed = async () =>
    (await retrace.get('/v1/places')).items.filter(({ section }) => section === 'closed')
  for (const entries of await Promise.all(Array.from({ length: 10 }, closed)))
    t.match(entries, [{ label: 'far', folder: 'unknown', note: 'folder unknown' }, { folder: undefined }])
  t.has(await go('last'), { target: { herdrId: 'w2' } })
  await observed()
  // A helper that was only slow is set aside too, until it answers.
  await eventually(t, async () => helpersOf(await retrace.pid()).length <= 2, true)

  mount.revive()
  await until(async () => (await closed())[0].folder === undefined, 'the folder to be known again')
})

t.test('nothing is opened or read on a hung mount, however often it is asked for', { skip }, async (t) => {
  const { retrace, base, mount, cwd, labels, observed, paneIds } = await hungScene(t)
  const requests = [
    [`${base}/tabs/k/open`, { cwd }],
    [`${base}/tabs/k/open`, { command: [join(cwd, 'tool')] }],
    [`${base}/reopen`, { cwd }],
    [`${base}/imports`, { source: 'sesh', path: join(mount.path, 'history.json') }],
  ]
  const sent = [...requests, ...requests].map(([path, body]) => retrace.send('POST', path, body))
  for (const reply of await Promise.all(sent)) t.has(reply, { status: 503, body: { code: 'folder_unknown' } })
  // A write needs Node's thread pool, which that many stuck calls would have filled.
  await observed()
  t.same(
    [await labels(), await paneIds()],
    [
      ['a', 'b'],
      ['w1:p1', 'w2:p1'],
    ],
  )
})

t.test('a pane on a hung mount is skipped, and stays to be reopened', { skip }, async (t) => {
  const { mount, cwd, reopen, labels, home } = await hungScene(t)
  const skipped = { outcome: 'incomplete', items: [{ action: 'skip', code: 'folder_unknown', cwd }] }
  t.has(await reopen(), skipped)
  t.has(await reopen({ cwd: home.path }), skipped, 'a stand-in is for a folder that is known to be gone')
  t.same(await labels(), ['a', 'b'])
  mount.revive()
  await until(async () => (await reopen()).outcome === 'done', 'the reopen')
  t.same(await labels(), ['a', 'b', 'far'])
})

t.test('the server stops while a mount hangs, and leaves no helper', { skip }, async (t) => {
  const { retrace } = await hungScene(t)
  await retrace.get('/v1/places')
  let helpers
  await eventually(t, async () => (helpers = helpersOf(await retrace.pid())).length, 2)
  await retrace.stop()
  await untilGone(helpers)
})
