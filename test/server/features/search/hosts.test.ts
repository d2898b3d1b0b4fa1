import t from 'tap'
import { createLinkedHerdrs } from '../../../support/linked-herdrs.js'
import { searchIn } from '../../../support/search.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { withoutSshd } from '../../../support/ssh.js'
import { transcriptOf } from '../../../support/transcripts.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

t.test('another host is asked, and nothing of its text is kept here', { skip: withoutSshd }, async (t) => {
  const { there, here, devbox, laptop } = await createLinkedHerdrs(t, {
    settings: 'keep_last_lines = "disk"',
  })
  await there.herdr.type('w2:p1', 'echo zebrafish')
  transcriptOf(there.home, 'claude').say('about the zebrafish')
  transcriptOf(here.home, 'pi').say('a zebrafish at home')

  const { found, ask, search, traces } = searchIn(here.retrace)
  const hit = await found('zebrafish', 'output')
  t.match(hit, { partition: 'ssh:devbox', elsewhere: 'devbox', label: 'billing › 1', action: 'focus' })
  t.match((await here.retrace.cli(['output', hit.id])).stdout, /^zebrafish$/m)
  t.match((await here.retrace.cli(['search', 'zebrafish'])).stdout, /billing › 1 · --partition ssh:devbox/)
  const agents = async (more) =>
    (await search('zebrafish', { kind: 'conversation', ...more })).map(({ agent }) => agent)
  await until(async () => (await agents({})).length === 2)
  t.same(
    [
      await agents({ scope: 'here' }),
      await agents({ scope: 'hosts' }),
      await agents({ partition: 'ssh:devbox' }),
    ],
    [['pi'], ['claude'], ['claude']],
  )
  t.match(await search('billing', { kind: 'place' }), { length: 1, 0: { partition: 'ssh:devbox' } })
  t.same(
    traces('zebrafish').filter((name) => !name.startsWith('search/transcripts')),
    [],
  )

  devbox.wire.cut()
  await laptop.sees('ssh:devbox', 'offline')
  t.match(await ask('zebrafish'), {
    items: { length: 1, 0: { agent: 'pi' } },
    notes: ['devbox was not searched. It is offline.'],
  })
})
