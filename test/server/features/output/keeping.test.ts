import { statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { encode } from '../../../../server/store/format.js'
import { filesHolding } from '../../../../trials/usage.js'
import { isReal } from '../../../support/herdr/index.js'
import { createRecoveryScene } from '../../../support/recovery.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { eventually, until } from '../../../support/until.js'

serveInProcess(t)

const readsOf = ({ requests }, herdrId) =>
  requests.filter(({ method, params }) => method === 'pane.read' && params.pane_id === herdrId)

/** A scene in which `w2:p1` has printed a secret. */
async function secretScene(t, options = {}) {
  const scene = await createRecoveryScene(t, ['a', 'b'], options)
  const { herdr, retrace, base, screenOf } = scene
  await until(async () => (await screenOf('w2:p1')).trim(), 'a prompt')
  await herdr.type('w2:p1', 'echo hunter2')
  await until(async () => /^hunter2$/m.test(await screenOf('w2:p1')), 'its output')
  const { id } = await scene.pane('w2:p1')
  const { home } = retrace.locations
  return {
    ...scene,
    id,
    lines: async () => (await retrace.get(`${base}/records/${id}/preview`)).lines,
    // SQLite's journal counts as its database.
    filesWithSecret: () => [
      ...new Set(filesHolding(home, 'hunter2').map((name) => name.replace(/-wal$/, ''))),
    ],
    async close() {
      await herdr.call('workspace.close', { workspace_id: 'w2' })
      await scene.inStep()
    },
  }
}

t.test('a pane closed while focused has its lines, in memory only', async (t) => {
  const scene = await secretScene(t, { simulated: true })
  const { herdr, close, lines, filesWithSecret, retrace, base, closed } = scene
  await scene.visit('w2')
  herdr.requests.length = 0
  await until(() => readsOf(herdr, 'w2:p1').length > 2, 'a few reads')
  await close()
  t.ok((await lines()).includes('hunter2'))
  t.same((await retrace.get(`${base}/records/${(await closed())[0].id}/preview`)).lines, await lines())
  await retrace.stop()
  t.same(filesWithSecret(), [])
  await retrace.serve()
  t.same(await lines(), [])
})

t.test('a pane is read as the focus leaves it, within bounds and with its codes spelt out', async (t) => {
  const { herdr, visit, close, lines } = await secretScene(t, { simulated: true })
  const text = `${'old\n'.repeat(100)}~\n~\n~\n\n\n\x1b[2J\x07${'x'.repeat(1000)}\n\n`
  await visit('w2')
  await until(
    () => readsOf(herdr, 'w2:p1').some(({ params }) => params.source === 'detection'),
    'a routine read',
  )
  herdr.intercept('pane.read', () => ({ type: 'pane_read', read: { text } }))
  herdr.requests.length = 0
  await visit('w1')
  await until(() => readsOf(herdr, 'w2:p1').some(({ params }) => params.format === 'ansi'), 'a last read')
  await close()
  t.same(await lines(), [...Array(37).fill('old'), '~', '', `\\x07${'x'.repeat(236)}`])
  t.ok(
    readsOf(herdr, 'w2:p1').every(({ params }) => params.source === 'detection' || params.format === 'ansi'),
    'only in ways for which herdr never scrolls an agent',
  )
})

t.test('"never" reads nothing, not even for a preview', async (t) => {
  const settings = 'keep_last_lines = "never"'
  const { herdr, lines, stay } = await secretScene(t, { settings, simulated: true })
  herdr.requests.length = 0
  await stay('w2', 'w1')
  t.same(await lines(), [])
  t.same(readsOf(herdr, 'w2:p1'), [])
})

t.test('"disk" outlasts the server in one private file, until the record is forgotten', async (t) => {
  const scene = await secretScene(t, { settings: 'keep_last_lines = "disk"' })
  const { retrace, base, id, lines, filesWithSecret } = scene
  const file = join(retrace.locations.search, 'output.db')
  const restartWith = async (settings) => {
    await retrace.stop()
    retrace.configure(settings)
    await retrace.cli(['endpoint'])
  }
  await scene.lines().then(scene.close)
  await restartWith('keep_last_lines = "disc"')
  await restartWith('keep_last_lines = "disk"')
  t.ok((await lines()).includes('hunter2'), 'a slip in the settings deletes nothing')
  t.same(filesWithSecret(), ['search/output.db'])
  t.equal(statSync(file).mode & 0o777, 0o600)

  await retrace.send('DELETE', `${base}/records/${id}?baseRevision=${(await scene.summary()).revision}`)
  await until(() => filesWithSecret().length === 0, 'the secret to leave the disk')
})

t.test('forgetting a partition drops its lines from the disk', async (t) => {
  const { lines, close, retrace, herdr, base, filesWithSecret } = await secretScene(t, {
    settings: 'keep_last_lines = "disk"',
  })
  await lines().then(close)
  await retrace.stop()
  await herdr.stop()
  await retrace.serve()
  t.same(filesWithSecret(), ['search/output.db'])
  t.equal((await retrace.send('DELETE', base)).status, 204)
  await until(() => filesWithSecret().length === 0, 'the secret to leave the disk')
})

t.test("an earlier release's last lines are moved over, and its file goes", async (t) => {
  const { retrace, id, lines, close, summary, filesWithSecret } = await secretScene(t)
  await close()
  const panes = [{ uid: (await summary()).uid, paneId: id, text: '$ echo hunter2\nhunter2\n$' }]
  await retrace.stop()
  retrace.configure('keep_last_lines = "disk"')
  // The second time is as after a kill that came before the file was removed.
  for (let round = 0; round < 2; round++) {
    writeFileSync(join(retrace.locations.home, 'last-lines.json'), encode({ migrations: {} }, { panes }))
    await retrace.serve()
    t.same(await lines(), ['$ echo hunter2', 'hunter2', '$'])
    t.match((await retrace.get('/v1/search?q=hunter2')).items, [{ kind: 'output', id }])
    await retrace.stop()
    t.same(filesWithSecret(), ['search/output.db'])
  }
})

const real = { skip: !isReal && 'needs real terminals in herdr: set HERDR_BIN' }

t.test('a reopened pane shows its lines above its offer, which Enter does not run', real, async (t) => {
  const scene = await secretScene(t)
  const { herdr, screenOf, runs } = scene
  await scene.launch('w2:p1', `${scene.standIn('deploy')} now`)
  await scene.lines().then(scene.close)
  const [{ herdrId, action }] = (await scene.reopen()).items
  t.equal(action, 'type')
  await until(async () =>
    /\nhunter2\n[^]*── end of earlier [^]*Not run: .*deploy now[^]*[$#]\s*$/.test(await screenOf(herdrId)),
  )
  await herdr.call('pane.send_keys', { pane_id: herdrId, keys: ['Enter'] })
  await herdr.type(herdrId, 'echo $((6 * 7))')
  await until(async () => /^42$/m.test(await screenOf(herdrId)))
  t.equal(runs().length, 1)
})

t.test('a plain shell shows them too, also after a loss', real, async (t) => {
  const scene = await secretScene(t)
  await scene.lines().then(scene.close)
  await scene.reopen()
  const shown = (herdrId) => eventually(t, () => scene.screenOf(herdrId), /^hunter2\n[^]*── end of earlier/m)
  await shown((await scene.focused()).pane_id)
  await scene.wipe()
  await shown((await scene.restore()).items.find(({ id }) => id === scene.id).herdrId)
})
