import { rmSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { shortHash } from '../../../../common/hash.js'
import { blockWrites } from '../../../support/block-writes.js'
import { editorOn } from '../../../support/editor.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { createMachine, withoutSshd } from '../../../support/ssh.js'
import { until } from '../../../support/until.js'
import { mirror, retired, scene } from './scene.js'

serveInProcess(t)

const skip = withoutSshd

t.test(
  'a write goes to its home, is read back at once, and leaves nothing in a local partition',
  { skip },
  async (t) => {
    const { laptop, here, there } = await scene(t)
    t.equal(here.id, there.id)
    for (let round = 0; round < 5; round++) {
      await here.save({ documents: [{ key: 'notes', draft: `round ${round}` }] })
      t.same([await here.drafts(), await there.drafts()], Array(2).fill({ notes: `round ${round}` }))
    }
    t.has((await there.send({ documents: [{ key: 'notes', draft: 'stale' }] })).body, {
      conflicts: [{ draft: 'round 4' }],
    })
    await there.read().then(() => there.save({ tabs: [{ key: 'a', label: 'theirs' }] }))
    t.has(await here.send({ tabs: [{ key: 'a', label: 'stale' }] }), {
      status: 409,
      body: { conflicts: [{ label: 'theirs' }] },
    })

    const made = await laptop.retrace.send('PUT', '/v1/partitions/ssh:devbox~app:other')
    t.has(made, { status: 201, body: { id: 'ssh:devbox~app:other', host: 'devbox', status: 'live' } })
    await laptop.retrace.post(`${here.base}/records/${here.id}/move`, { toPartition: made.body.id })
    t.has(await laptop.retrace.get(`/v1/partitions/${made.body.uid}/workspaces/${here.id}`), {
      documents: [{ draft: 'round 4' }],
    })
    t.same(
      (await laptop.retrace.get('/v1/partitions')).items.map(({ host }) => host),
      ['devbox', 'devbox'],
    )
    await laptop.retrace.send('PUT', '/v1/partitions/app:mine')
    t.has(
      await laptop.retrace.send('POST', `/v1/partitions/${made.body.id}/records/${here.id}/move`, {
        toPartition: 'app:mine',
      }),
      { status: 409 },
    )
  },
)

t.test(
  'a host that is away stays readable, refuses writes, and brings nothing closed back',
  { skip, ownProcess: true },
  async (t) => {
    const { laptop, devbox, here, there } = await scene(t)
    await here.save({ tabs: [{ key: 'a', state: 'closed' }] })
    await devbox.stopSshd()
    await laptop.sees(mirror, 'offline')
    await laptop.retrace.kill().then(() => laptop.retrace.serve())
    t.same([await here.tabs(), await here.drafts()], [['b'], { notes: 'é\ud800' }])
    t.match(await laptop.retrace.get(here.base), { status: 'offline', syncedAt: /^20/ })
    const refused = { status: 503, body: { code: 'partition_offline' } }
    t.has(await here.send({ tabs: [{ key: 'b', state: 'closed' }] }), refused)
    t.has(
      await laptop.retrace.send('DELETE', `${here.base}/records/${here.id}?baseRevision=${here.revision}`),
      refused,
    )
    t.has(await laptop.retrace.send('DELETE', here.base), { status: 409 })

    await there.save({ tabs: [{ key: 'c' }] })
    await devbox.startSshd().then(devbox.wire.mend)
    await laptop.sees(mirror, 'live', 40_000)
    t.same([await here.tabs(), await there.tabs(), await retired(laptop)], [['b', 'c'], ['b', 'c'], []])
  },
)

t.test(
  'a half-open link and a frozen server both show as offline, and fail a write that waits',
  { skip },
  async (t) => {
    const [halfOpen, frozen] = await Promise.all([scene(t), scene(t)])
    const pid = await frozen.devbox.retrace.pid()
    halfOpen.devbox.wire.freeze()
    process.kill(pid, 'SIGSTOP')
    const replies = await Promise.all(
      [halfOpen, frozen].map(({ here }) => here.send({ label: 'x' })),
    ).finally(() => process.kill(pid, 'SIGCONT'))
    t.match(replies, Array(2).fill({ status: 503, body: { detail: 'may or may not' } }))
    await halfOpen.laptop.sees(mirror, 'offline')
    t.same(await halfOpen.here.tabs(), ['a', 'b'])
    halfOpen.devbox.wire.mend()
    for (const { laptop } of [halfOpen, frozen]) t.ok(await laptop.sees(mirror, 'live', 40_000))
  },
)

t.test(
  'one key on two hosts and here is three workspaces, each with its own tabs only',
  { skip },
  async (t) => {
    const { laptop, here, there } = await scene(t)
    const build = createMachine(t)
    await Promise.all([laptop.knows(build, 'build'), build.retrace.serve()])
    await laptop.retrace.send('PUT', '/v1/hosts/build')
    const [onBuild, own] = [
      await editorOn(laptop.retrace, 'ssh:build~app:nvim'),
      await editorOn(laptop.retrace),
    ]
    await onBuild.save({ tabs: [{ key: 'c' }] })
    const [{ id }] = (await here.peek()).tabs
    // As `curl -X DELETE -d '{}'` sends it.
    const forget = ({ base }) =>
      laptop.retrace.send('DELETE', `${base}/records/${id}?baseRevision=${here.revision}`, '{}', {
        'content-length': 2,
      })
    t.has(
      [await forget(onBuild), await forget(own), await forget(here)],
      [{ status: 404 }, { status: 404 }, { status: 204 }],
    )
    const atBuild = await editorOn(build.retrace)
    t.same(await Promise.all([here, there, onBuild, atBuild, own].map(({ tabs }) => tabs())), [
      ['b'],
      ['b'],
      ['c'],
      ['c'],
      [],
    ])
  },
)

t.test('a link whose socket was cleaned away is made anew', { skip }, async (t) => {
  const { laptop, here } = await scene(t)
  const { shortSockets, home } = laptop.retrace.locations
  rmSync(join(shortSockets, `${shortHash(`${home}\ndevbox`)}.sock`))
  // More at once than there are connections that were kept open.
  const writeMany = () =>
    Promise.all([1, 2, 3, 4].map(() => here.send({ tabs: [{ key: 'a' }], label: 'project' })))
  t.ok((await writeMany()).some(({ status }) => status === 503))
  await until(async () => (await writeMany()).every(({ status }) => status === 200))
})

t.test('a mirror that cannot be written says so, and host add catches it up', { skip }, async (t) => {
  const { laptop, here } = await scene(t)
  const { uid } = await laptop.retrace.get(here.base)
  const unblock = await blockWrites(join(laptop.retrace.locations.partitions, uid, 'records.json'))
  await here.save({ tabs: [{ key: 'c' }] })
  t.match(await laptop.retrace.cli(['host', 'add', 'devbox']), { code: 1, stdout: 'not up to date' })
  t.same(await here.tabs(), ['a', 'b'])
  unblock()
  t.has(await laptop.retrace.cli(['host', 'add', 'devbox']), { code: 0 })
  t.same(await here.tabs(), ['a', 'b', 'c'])
})
