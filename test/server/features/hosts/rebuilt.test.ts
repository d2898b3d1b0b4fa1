import { cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { editorOn } from '../../../support/editor.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { withoutSshd } from '../../../support/ssh.js'
import { until } from '../../../support/until.js'
import { mirror, retired, scene, whileAway, work } from './scene.js'

serveInProcess(t)

const skip = withoutSshd

/** devbox forgets the tab `later`, which the laptop has seen, and then makes other edits. */
async function rollBack(all, edits) {
  const { devbox, here, there } = all
  const copy = join(devbox.home.path, 'copy')
  cpSync(devbox.retrace.locations.partitions, copy, { recursive: true })
  await here.save({ tabs: [{ key: 'later' }] })
  await whileAway(all, async (partitions) => {
    cpSync(copy, partitions, { recursive: true })
    await devbox.retrace.serve()
    for (const edit of edits) await there.save(edit)
  })
}

t.test('a host that comes back empty leaves a retired mirror to restore from', { skip }, async (t) => {
  const all = await scene(t)
  const { laptop, devbox, here } = all
  await whileAway(all, (partitions) => rmSync(partitions, { recursive: true }))
  const [{ uid }] = await retired(laptop)
  t.same(await here.tabs(), ['a', 'b'])
  t.has(await laptop.retrace.send('POST', `/v1/partitions/${uid}/workspaces`, { key: 'k', label: 'k' }), {
    status: 503,
  })

  const fresh = await editorOn(devbox.retrace)
  await fresh.save({ documents: [{ key: 'notes', draft: 'newer' }] })
  const body = { fromPartition: uid, directories: [{ from: '/old', to: '/new' }] }
  t.has(await laptop.retrace.post(`${here.base}/restore`, body), {
    outcome: 'done',
    workspaceIds: [fresh.id],
  })
  t.has(await fresh.peek(), {
    tabs: work.tabs,
    documents: [{ draft: 'newer' }, { draft: 'é\ud800', path: '/new/notes' }],
  })
  t.has(await laptop.retrace.post(`${here.base}/restore`, body), { outcome: 'nothing' })
  t.has(await laptop.retrace.send('DELETE', `/v1/partitions/${uid}`), { status: 204 })
  t.same(await fresh.tabs(), ['a', 'b'])
})

for (const [how, edits] of [
  ['is behind', []],
  ['has gone further another way', [{ label: 'one' }, { label: 'two' }]],
  ['has used the same ids and revisions again', [{ tabs: [{ key: 'instead' }] }]],
]) {
  t.test(`a host that was rolled back and ${how} removes nothing here`, { skip }, async (t) => {
    const all = await scene(t)
    const { laptop, here, there } = all
    await rollBack(all, edits)
    const [old] = await retired(laptop)
    t.has(await laptop.retrace.get(`/v1/partitions/${old.uid}/workspaces/${here.id}`), {
      tabs: [{}, {}, { key: 'later' }],
    })
    t.same(await here.tabs(), await there.tabs())
  })
}

t.test(
  'a crash before the old mirror was retired leaves the name to the new one',
  { skip, ownProcess: true },
  async (t) => {
    const all = await scene(t)
    const { laptop, here } = all
    await rollBack(all, [])
    const [{ uid }] = await retired(laptop)
    await laptop.retrace.kill()
    const file = join(laptop.retrace.locations.partitions, uid, 'records.json')
    renameSync(`${file}.bak`, file)
    await laptop.retrace.serve()
    t.same(await here.tabs(), ['a', 'b'])
    await laptop.sees(mirror, 'live')
    t.ok(await laptop.sees(uid, 'retired'))
  },
)

t.test(
  'a host with a new name and a new identity keeps its mirror, and a close finds its tab',
  { skip, ownProcess: true },
  async (t) => {
    const all = await scene(t)
    const { laptop, devbox, here, there } = all
    const { home } = devbox.retrace.locations
    await whileAway(all, async () => {
      renameSync(home, `${home}.old`)
      mkdirSync(home)
      renameSync(`${home}.old/partitions`, `${home}/partitions`)
      // Each life of its server is a writer of its own, and none is a rollback.
      for (const label of ['one', 'two']) {
        await devbox.retrace.serve()
        await there.save({ label })
        await devbox.retrace.kill()
      }
    })
    await laptop.knows(devbox, 'renamed')
    await laptop.retrace.cli(['host', 'remove', 'devbox'])
    await laptop.retrace.cli(['host', 'add', 'renamed'])
    await here.save({ tabs: [{ key: 'a', state: 'closed' }] })
    await laptop.retrace.kill().then(() => laptop.retrace.serve())
    await laptop.sees('ssh:renamed~app:nvim', 'live')
    t.same([await here.tabs(), await there.tabs(), await retired(laptop)], [['b'], ['b'], []])
  },
)

t.test(
  'a home with a new epoch is accepted, and one that was only unreadable is itself again',
  { skip },
  async (t) => {
    const all = await scene(t)
    const { laptop, devbox, here, there } = all
    const { uid } = await laptop.retrace.get(here.base)
    const hidden = join(devbox.home.path, 'hidden')
    await whileAway(
      all,
      (partitions) => (
        cpSync(partitions, hidden, { recursive: true }),
        rmSync(partitions, { recursive: true })
      ),
    )
    await laptop.sees(uid, 'retired')
    cpSync(hidden, devbox.retrace.locations.partitions, { recursive: true })
    await devbox.retrace.kill()
    await laptop.sees(uid, 'live', 40_000)

    await here.save({ label: 'last' })
    await whileAway(all, (partitions) => writeFileSync(join(partitions, uid, 'records.json'), '{'))
    t.has(await retired(laptop), [{ uid }])
    t.has(await here.send({ tabs: [{ key: 'c' }] }), { status: 409 })
    await here.read().then(() => here.save({ tabs: [{ key: 'c' }] }))
    await until(async () => String(await there.tabs()) === 'a,b,c')
  },
)
