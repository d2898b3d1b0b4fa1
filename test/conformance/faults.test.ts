// The controls that only the simulator has.
import { once } from 'node:events'
import { connect } from 'node:net'
import t from 'tap'
import { until } from '../support/until.js'
import { leaf, setUp } from './setup.js'

const simulate = (t) => setUp(t, ['a'], { simulated: true })

t.test('an interceptor can refuse, replace or wrap a request, until it is undone', async (t) => {
  const { herdr, list } = await simulate(t)
  const undo = herdr.intercept('tab.create', async (params, proceed) => {
    await proceed({ ...params, label: 'changed' })
    throw { code: 'timeout', message: 'made, but not confirmed' }
  })
  await t.rejects(herdr.call('tab.create'), { code: 'timeout' })
  undo()
  await herdr.call('tab.create')
  t.same(await list('tabs', 'label'), ['1', 'changed', '3'])

  herdr.intercept('ping', async (_, proceed) => ({ ...(await proceed()), version: '9.9.9' }))
  t.has(await herdr.call('ping'), { type: 'pong', version: '9.9.9' })
  herdr.intercept('events.subscribe', () => Promise.reject({ code: 'server_unavailable', message: 'no' }))
  await t.rejects(herdr.subscribe(['pane.focused']), { code: 'server_unavailable' })
  t.equal(herdr.subscribers, 0)
})

t.test('a stall holds all but ping, and a crash drops what it held', async (t) => {
  const { herdr, list } = await simulate(t)
  const arrived = (label) => until(() => herdr.requests.some(({ params }) => params.label === label), label)
  let resume = herdr.stall()
  let answered = false
  const held = herdr.call('tab.create', { label: 'held' }).then(() => (answered = true))
  await arrived('held')
  await herdr.call('ping')
  t.notOk(answered)
  resume()
  await held
  await herdr.saved()

  resume = herdr.stall()
  const refused = t.rejects(herdr.call('tab.create', { label: 'dropped' }), { code: 'no_reply' })
  await arrived('dropped')
  await herdr.crash()
  await refused
  await herdr.start()
  resume()
  t.same(await list('tabs', 'label'), ['1', 'held'])
})

t.test('subscribers are counted, written to and dropped', async (t) => {
  const { herdr } = await simulate(t)
  const before = herdr.connections
  const socket = connect(herdr.socket).setEncoding('utf8')
  socket.write('{"id":"s","method":"events.subscribe","params":{"subscriptions":[{"type":"tab.closed"}]}}\n')
  await once(socket, 'data')
  t.same([herdr.subscribers, herdr.connections], [1, before + 1])
  herdr.sendToSubscribers('not json\n')
  t.same(await once(socket, 'data'), ['not json\n'])
  herdr.dropSubscribers()
  await once(socket, 'close')
  t.equal(herdr.subscribers, 0)
})

t.test('what ran is remembered across restarts, and what was only typed did not run', async (t) => {
  const { home, herdr } = await simulate(t)
  const cwd = home.directory('a')
  await herdr.call('pane.send_input', { pane_id: 'w1:p1', text: './deploy production' })
  t.equal(herdr.typed('w1:p1'), './deploy production')
  await herdr.call('layout.apply', { root: leaf({ command: ['sleep', '600'] }) })
  await herdr.restart()
  await herdr.type('w1:p1', "cd . && touch 'a b'")
  t.same(herdr.ran, [
    { paneId: 'w1:p2', argv: ['sleep', '600'], cwd },
    { paneId: 'w1:p1', argv: ['touch', 'a b'], cwd },
  ])
})
