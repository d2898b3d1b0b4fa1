import t from 'tap'
import { createScene } from '../../../support/scene.js'
import { serveInProcess } from '../../../support/serve-in-process.js'

serveInProcess(t)

const walk = async (go, ...steps) => {
  const landings = []
  for (const step of steps) landings.push((await go(step)).target?.herdrId)
  return landings
}

t.test('back and forward walk the tabs like a browser', async (t) => {
  const { stay, go, focused } = await createScene(t, ['a', 'b', 'c', 'd'])
  await stay('w1', 'w2', 'w3')
  t.same(await walk(go, 'forward', 'back', 'back', 'back', 'forward'), [
    undefined,
    'w2:t1',
    'w1:t1',
    undefined,
    'w2:t1',
  ])
  t.equal((await focused()).tab_id, 'w2:t1')
  await stay('w4')
  t.same(await walk(go, 'forward', 'back', 'forward', 'forward'), [undefined, 'w2:t1', 'w4:t1', undefined])
})

t.test('hops between panes, and tabs passed through, leave no steps', async (t) => {
  const { herdr, stay, focus, go, focused } = await createScene(t, ['a', 'b', 'c'], { version: '0.9.2' })
  await herdr.call('pane.split', { target_pane_id: 'w3:p1', direction: 'right' })
  await stay('w1')
  await focus('w2')
  await stay('w3:p1', 'w3:p2')
  t.same(await walk(go, 'back', 'back', 'forward'), ['w1:t1', undefined, 'w3:t1'])
  t.equal((await focused()).pane_id, 'w3:p2')
})

t.test('closed tabs drop out, and the trail outlasts the server', async (t) => {
  const { herdr, retrace, stay, go, inStep } = await createScene(t)
  await stay('w1', 'w2', 'w1', 'w3')
  await herdr.call('workspace.close', { workspace_id: 'w2' })
  await inStep()
  t.same(await walk(go, 'back', 'back'), ['w1:t1', undefined])
  await retrace.stop()
  await retrace.serve()
  t.same(await walk(go, 'forward'), ['w3:t1'])
})
