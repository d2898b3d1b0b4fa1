import { statSync } from 'node:fs'
import { connect } from 'node:net'
import t from 'tap'
import { startHerdr, quirks } from '../support/herdr/index.js'
import { until } from '../support/until.js'
import { setUp } from './setup.js'

const line = (id, method, params = {}) => `${JSON.stringify({ id, method, params })}\n`

/** Sends raw text, and collects the replies until herdr hangs up. */
function talk(herdr, text) {
  const socket = connect(herdr.socket).setEncoding('utf8')
  let output = ''
  socket.on('data', (chunk) => (output += chunk)).on('error', () => socket.destroy())
  socket.write(text)
  const replies = () =>
    output
      .split('\n')
      .filter(Boolean)
      .map((reply) => JSON.parse(reply))
  return { socket, replies, finished: () => until(() => socket.destroyed && replies(), 'herdr to hang up') }
}

t.test('a new herdr is empty, on a private socket', async (t) => {
  const { home, herdr, snapshot } = await setUp(t)
  t.equal(herdr.socket, `${home.path}/.config/herdr/herdr.sock`)
  t.equal(statSync(herdr.socket).mode & 0o777, 0o600)
  const release = { version: herdr.version, protocol: quirks.protocol }
  t.match(await herdr.call('ping'), { type: 'pong', ...release })
  const nothing = { workspaces: [], tabs: [], panes: [], layouts: [], agents: [] }
  t.strictSame(await snapshot(), { ...release, ...nothing })
  await t.rejects(herdr.call('pane.current'), { code: 'pane_not_found' })
  await t.rejects(herdr.call('tab.create'), { code: 'workspace_not_found' })
})

t.test('a connection carries one request', async (t) => {
  const { herdr } = await setUp(t)
  const replies = await talk(herdr, line('one', 'workspace.list') + line('two', 'ping')).finished()
  t.strictSame(replies, [{ id: 'one', result: { type: 'workspace_list', workspaces: [] } }])
})

t.test('bad requests', async (t) => {
  const { herdr } = await setUp(t, ['a'])
  const invalid = [{ id: /^$/, error: { code: 'invalid_request' } }]
  t.match(await talk(herdr, 'not json\n').finished(), invalid)
  const named = [{ ...invalid[0], id: quirks.echoesIdOfInvalidRequest ? /^x$/ : /^$/ }]
  t.match(await talk(herdr, line('x', 'no.such')).finished(), named)
  t.match(await talk(herdr, '{"id":"x","method":"ping"}\n').finished(), named)
  t.same(await talk(herdr, line('x', 'ping', { pad: 'x'.repeat(2 ** 20) })).finished(), [], 'oversize')

  for (const [method, params, code] of [
    ['pane.get', {}, 'invalid_request'],
    ['pane.get', { pane_id: 1 }, 'invalid_request'],
    ['pane.split', { direction: 'left' }, 'invalid_request'],
    ['pane.read', { pane_id: 'w1:p1', source: 'everything' }, 'invalid_request'],
    ['layout.apply', { root: { type: 'split' } }, 'invalid_request'],
    ['events.subscribe', { subscriptions: [{ type: 'pane_focused' }] }, 'invalid_request'],
    ['events.subscribe', { subscriptions: [{ type: 'pane.agent_status_changed' }] }, 'invalid_request'],
    ['pane.focus', { pane_id: 'w1:p9' }, 'pane_not_found'],
    ['tab.focus', { tab_id: 'w1:t9' }, 'tab_not_found'],
    ['workspace.focus', { workspace_id: 'w9' }, 'workspace_not_found'],
    ['layout.export', { tab_id: 'w1:t9' }, 'layout_not_found'],
    ['pane.send_keys', { pane_id: 'w1:p1', keys: ['bogus'] }, 'invalid_key'],
  ]) {
    await t.rejects(herdr.call(method, params), { code }, `${method} ${JSON.stringify(params)}`)
  }
  t.match(await herdr.call('tab.create', { label: null, unknown: 1 }), { tab: { label: '2' } })
})

t.test('a further byte or a half-close ends a subscription', async (t) => {
  const { herdr } = await setUp(t)
  for (const offend of [(socket) => socket.write('\n'), (socket) => socket.end()]) {
    const talking = talk(herdr, line('s', 'events.subscribe', { subscriptions: [{ type: 'tab.closed' }] }))
    await until(() => talking.replies().length > 0, 'the acknowledgement')
    offend(talking.socket)
    t.same(await talking.finished(), [{ id: 's', result: { type: 'subscription_started' } }])
  }
})

t.test('a named session has its own socket and ids', async (t) => {
  const { home } = await setUp(t, ['a'])
  const work = await startHerdr(home, { session: 'work' })
  t.equal(work.socket, `${home.path}/.config/herdr/sessions/work/herdr.sock`)
  t.match(await work.call('workspace.create'), { root_pane: { pane_id: 'w1:p1', cwd: home.path } })
})
