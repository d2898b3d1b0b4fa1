import t from 'tap'
import { createUnreadDesk } from '../../trials/agents/unread-desk.js'
import { startHerdr } from '../support/herdr/index.js'
import { createLinkedHerdrs } from '../support/linked-herdrs.js'
import { needs } from '../support/real-shells.js'
import { keysConfig, viewOf } from '../support/scene.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { withoutSshd } from '../support/ssh.js'
import { eventually, until } from '../support/until.js'

serveInProcess(t)

t.test("another session's agents are listed, and cut off when its herdr dies", needs('bash'), async (t) => {
  const desk = await createUnreadDesk(t, { names: ['a', 'b', 'c'] })
  const { home, retrace } = desk
  const herdr = await startHerdr(home, { session: 'work', config: keysConfig, simulated: true })
  const work = viewOf(home, herdr, retrace, 'local~work')
  await work.open('mine', { focus: true })
  await work.inStep()
  await Promise.all([desk.converse('w2:p1'), desk.begin('w3:p1')])
  await desk.ask('w3:p1', 'make')
  await desk.listed('c waiting', 'b finished')
  const listedIn = async ({ socket }) => (await retrace.get(`/v1/unread?herdrSocket=${socket}`)).items
  t.same(
    (await listedIn(desk.herdr)).map(({ elsewhere }) => elsewhere),
    [undefined, undefined],
  )
  t.match(await listedIn(herdr), [
    { partition: 'local', elsewhere: /default/, line: 'Bash: make' },
    { elsewhere: /default/ },
  ])

  await desk.herdr.crash()
  await eventually(t, desk.states, ['c cut_off', 'b finished'])
  const [{ id, action }] = await listedIn(herdr)
  t.equal(action, 'read')
  await retrace.cli(['mark', id, '--read'], herdr.paneEnv)
  await eventually(t, desk.states, ['b finished'])
})

t.test(
  'another host is asked, and is named while it is away',
  { skip: withoutSshd, ownProcess: true },
  async (t) => {
    const { here, there, devbox, laptop } = await createLinkedHerdrs(t)
    await there.retrace.cli(['mark', 'w2'])
    await here.inStep()
    await here.retrace.cli(['mark', 'w1'])
    const { items } = await here.retrace.get('/v1/unread')
    t.match(items, [{ label: /^billing/, partition: 'ssh:devbox', elsewhere: 'devbox' }, { label: /^mine/ }])

    devbox.wire.cut()
    await laptop.sees('ssh:devbox', 'offline')
    const { code, stdout, stderr } = await here.retrace.cli(['unread'])
    t.match(
      { code, stdout, stderr },
      { code: 0, stdout: /^marked .* mine.*\n$/, stderr: 'devbox was not asked. It is offline.' },
    )

    devbox.wire.mend()
    await here.retrace.send('PUT', '/v1/hosts/devbox')
    await until(async () => (await here.retrace.get('/v1/unread')).items.length === 2)
    t.equal(
      (await here.retrace.send('DELETE', `/v1/partitions/ssh:devbox/records/${items[0].id}/mark`)).status,
      204,
    )
    t.same((await there.retrace.get('/v1/unread')).items, [])
  },
)
