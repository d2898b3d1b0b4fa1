// From herdr 0.9 an exit moves the focus with no event and no hook, and each window has a tab of its own.
import t from 'tap'
import { createScene } from '../../../support/scene.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

const options = { version: '0.9.5', simulated: true, settings: 'return_after_close = true' }

t.test('the hop after an exit is seen without waiting for the next routine poll', async (t) => {
  const { herdr, visit, focused } = await createScene(t, [...'abcd'], options)
  await visit('w1', 'w3')
  // A step reads the panes of a workspace after its poll. Holding that read keeps the next routine poll away.
  const isHeld = new Promise((resolve) => herdr.intercept('pane.list', () => new Promise(resolve)))
  await isHeld
  const before = herdr.requests.length
  await herdr.hangUp(['w3:p1'])
  await until(
    () => herdr.requests.slice(before).some(({ method }) => method === 'workspace.focus'),
    'the return',
  )
  t.equal((await focused()).workspace_id, 'w1')
})

t.test('a return within a tab leaves a second window where it is', async (t) => {
  const { herdr, visit, inStep, seen } = await createScene(t, ['a', 'b'], options)
  const [first, second] = [await herdr.attach(), await herdr.attach()]
  for (const target_pane_id of ['w1:p1', 'w1:p2', 'w1:p3'])
    await herdr.call('pane.split', { target_pane_id, direction: 'right' })
  await inStep()
  await visit('w1:p1', 'w1:p4', 'w1:p3')
  await second.press('i')
  await seen()
  herdr.focusByHand('w1:p3')
  await seen()
  // With the pane before it gone too, herdr's choice is a neighbour and not the pane visited before.
  await herdr.call('pane.close', { pane_id: 'w1:p4' }).then(inStep)
  await herdr.hangUp(['w1:p3'])
  await until(() => herdr.paneOf(first) === 'w1:p1', 'the return')
  t.equal(herdr.paneOf(second), 'w2:p1')
})
