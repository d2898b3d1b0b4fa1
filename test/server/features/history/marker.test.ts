import t from 'tap'
import { createScene } from '../../../support/scene.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

const markedIn = async (herdr) =>
  (await herdr.call('workspace.list')).workspaces
    .filter(({ tokens }) => tokens?.retrace)
    .map(({ label }) => label)
const onlyMarked = (herdr, label) =>
  until(async () => String(await markedIn(herdr)) === label, `the token on ${label}`)

t.test('only the previous workspace carries the token, through closes and restarts', async (t) => {
  const { herdr, retrace, visit, restart, inStep } = await createScene(t, ['a', 'b', 'c', 'd'], {
    serve: false,
  })
  await herdr.call('workspace.report_metadata', {
    workspace_id: 'w4',
    source: 'retrace',
    tokens: { retrace: 'stray' },
  })
  await retrace.serve().then(inStep)
  await visit('w2', 'w3')
  t.ok(await onlyMarked(herdr, 'b'))
  await herdr.call('workspace.close', { workspace_id: 'w2' })
  t.ok(await onlyMarked(herdr, 'a'))
  await restart()
  t.ok(await onlyMarked(herdr, 'a'))

  const client = await herdr.attach()
  await until(async () => /a.*↩/.test(await client.screen()), 'the sidebar shows it')
  await retrace.stop()
  t.same(await markedIn(herdr), [], 'a stopped server leaves none behind')
})

t.test('a token that cannot be set does not stop history', async (t) => {
  const { herdr, visit, go } = await createScene(t, ['a', 'b', 'c'], { simulated: true })
  herdr.intercept('workspace.report_metadata', () =>
    Promise.reject({ code: 'metadata_token_limit', message: 'full' }),
  )
  await visit('w2', 'w3')
  t.has(await go('last'), { target: { herdrId: 'w2' } })
})
