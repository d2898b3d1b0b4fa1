import { rmSync } from 'node:fs'
import t from 'tap'
import { startHerdr } from '../../../support/herdr/index.js'
import { shapeOf } from '../../../support/recovery.js'
import { viewOf } from '../../../support/scene.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { createHostScene, createMachine, withoutSshd } from '../../../support/ssh.js'
import { until } from '../../../support/until.js'
import { createAgentScene } from '../conversations/scene.js'

serveInProcess(t)

const skip = withoutSshd
const base = '/v1/partitions/ssh:devbox'

async function herdrOn({ home, retrace }, names) {
  const herdr = await startHerdr(home)
  const view = viewOf(home, herdr, retrace)
  for (const name of names) await view.open(name, { focus: true })
  await retrace.get(`/v1/partitions?herdrSocket=${herdr.socket}`)
  await view.inStep()
  return { herdr, ...view }
}

const scene = (t) => createHostScene(t, async (devbox) => ({ there: await herdrOn(devbox, ['api', 'web']) }))
const labels = async (herdr) => (await shapeOf(herdr)).map(({ label }) => label)

t.test('actions reach the herdr there, and forgetting closes nothing', { skip }, async (t) => {
  const { laptop, there } = await scene(t)
  const { retrace } = laptop
  await there.visit('w2', 'w1')
  t.match(await retrace.cli(['last', '--partition', 'ssh:devbox']), { code: 0, stdout: 'Focused web.' })
  t.has(await there.focused(), { workspace_id: 'w2' })
  await there.herdr.call('workspace.close', { workspace_id: 'w1' })
  await until(async () => (await retrace.get(`${base}/closed`)).items.length === 1)
  t.has(await retrace.post(`${base}/reopen`), { outcome: 'done' })
  t.has(await retrace.post(`${base}/tabs/tool%3A..%2F1/open`), { key: 'tool:../1', outcome: 'opened' })

  // The new tab may reach the records between the read and the delete, which is a conflict.
  await until(async () => {
    const [{ id, revision }] = (await retrace.get(`${base}/workspaces`)).items
    return (await retrace.send('DELETE', `${base}/records/${id}?baseRevision=${revision}`)).status === 204
  })
  await retrace.cli(['host', 'remove', 'devbox', '--forget'])
  t.same(await labels(there.herdr), ['api', 'web'])
})

t.test(
  'a conversation outlasts a lost link and its agent, and a restore leaves it on its own host',
  { skip },
  async (t) => {
    const there = await createAgentScene(t, ['api', 'web'])
    const [devbox, laptop] = [createMachine(t, there), createMachine(t)]
    await laptop.knows(devbox, 'devbox')
    await laptop.retrace.cli(['host', 'add', 'devbox'])
    const here = await herdrOn(laptop, ['mine'])
    await there.startAgent('w1:p1', 'chat-1')
    const listed = async () => (await laptop.retrace.get(`${base}/conversations`)).items[0]
    const { id } = await until(async () => (await listed())?.running && listed())

    devbox.wire.cut()
    await laptop.sees('ssh:devbox', 'offline')
    t.has(await listed(), { sessionId: 'chat-1', running: false })
    t.has(await laptop.retrace.send('POST', `${base}/conversations/${id}/resume`), { status: 503 })
    t.has(await laptop.retrace.send('POST', `${here.base}/conversations/${id}/resume`), { status: 404 })

    const directories = [{ from: devbox.home.path, to: laptop.home.path }]
    laptop.home.directory('api')
    const first = await laptop.retrace.post(`${here.base}/restore`, {
      fromPartition: 'ssh:devbox',
      directories,
    })
    t.match(first.items, [
      {
        cwd: laptop.home.directory('api'),
        action: 'shell',
        reason: 'is on devbox. To bring it: retrace resume chat-1 --here',
      },
      { workspaceLabel: 'web', code: 'directory_missing' },
    ])
    laptop.home.directory('web')
    await laptop.retrace.post(`${here.base}/restore`, { fromPartition: 'ssh:devbox', directories })
    t.same(
      (await labels(here.herdr)).sort(),
      ['api', 'mine', 'web'],
      'what had no folder is tried again, the rest not',
    )
    t.same((await laptop.retrace.get(`${here.base}/conversations`)).items, [])

    await there.quitAgent('w1:p1')
    devbox.wire.mend()
    await laptop.retrace.send('PUT', '/v1/hosts/devbox')
    t.has(await laptop.retrace.post(`${base}/conversations/${id}/resume`), {
      outcome: 'resumed',
      partition: 'ssh:devbox',
    })
  },
)

t.test(
  'a rebuilt host gets its session back from the retired mirror, and nothing that still runs is doubled',
  { skip },
  async (t) => {
    const { laptop, devbox, there } = await scene(t)
    await there.herdr.call('pane.split', { target_pane_id: 'w1:p1', direction: 'down', ratio: 0.3 })
    await until(async () => (await laptop.retrace.get(base)).open.panes === 3)
    const before = await shapeOf(there.herdr)
    const { uid } = await laptop.retrace.get(base)
    const rebuild = async (change) => {
      devbox.wire.cut()
      await Promise.all([devbox.retrace.kill(), laptop.sees('ssh:devbox', 'offline')])
      rmSync(devbox.retrace.locations.partitions, { recursive: true })
      await change()
      await devbox.retrace.serve().then(there.inStep).then(devbox.wire.mend)
      await laptop.retrace.send('PUT', '/v1/hosts/devbox')
      return laptop.retrace.post(`${base}/restore`, { fromPartition: uid })
    }
    t.has(await rebuild(() => {}), { outcome: 'nothing' })
    t.match(await rebuild(() => there.herdr.restart()), {
      outcome: 'nothing',
      items: Array(3).fill({ code: 'ambiguous' }),
    })
    t.has(await rebuild(() => there.herdr.stop().then(there.herdr.forgetSession).then(there.herdr.start)), {
      outcome: 'done',
    })
    t.same(await shapeOf(there.herdr), before)
    t.has(await laptop.retrace.post(`${base}/restore`, { fromPartition: uid }), { outcome: 'nothing' })
  },
)
