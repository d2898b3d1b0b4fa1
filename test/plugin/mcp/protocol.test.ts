// What the protocol's specification asks of a server over stdio.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import t from 'tap'
import { packageRoot } from '../../../common/release.js'
import { createHome } from '../../support/home.js'
import { connectAgent, mcpCommand } from '../../support/mcp.js'
import { retraceIn } from '../../support/retrace.js'
import { transcriptOf } from '../../support/transcripts.js'
import { eventually, until } from '../../support/until.js'

for (const [revision, mode] of Object.entries({ '2025-11-25': 'legacy', '2026-07-28': 'auto' }))
  t.test(
    `in revision ${revision}, three tools are listed, and the first call starts the server`,
    async (t) => {
      const home = createHome(t)
      const retrace = retraceIn(home)
      const talk = transcriptOf(home, 'claude')
      talk.say('A walrus')
      const { client, call } = await connectAgent(home, {
        cwd: talk.cwd,
        options: { versionNegotiation: { mode } },
      })
      const { tools } = await client.listTools()
      t.equal(client.getNegotiatedProtocolVersion(), revision)
      t.same(
        tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]),
        [
          ['search', true],
          ['show', true],
          ['unread', true],
        ],
      )
      t.ok(retrace.isStopped(), 'listing needs no server')
      await eventually(t, () => call('search', { query: 'walrus', file: '' }), 'user: A walrus')
      await retrace.stop()
      await eventually(t, () => call('show', { id: talk.id, last: 1, tools: true }), /\]\nA walrus\n/)
    },
  )

t.test('a wrong argument gets an error that says what is right', async (t) => {
  const home = createHome(t)
  retraceIn(home)
  const { call } = await connectAgent(home, { cwd: home.directory('project') })
  const cases = [
    ['search', { q: 'walrus' }, /no argument q\. The arguments are query, kind, /],
    ['search', { query: 'walrus', cwd: '/' }, /no argument cwd/],
    ['search', {}, /Give some words as query, or one of /],
    ['search', { query: 7 }, /query: .*expected string/],
    ['search', { kind: 'chat' }, /kind: .*"conversation"/],
    ['search', { since: 'lately' }, /since.*2h/],
    ['search', { query: 'walrus', page: 'next' }, /no page "next"/],
    ['show', {}, /id: .*expected string/],
    ['show', { id: '../../stop' }, /Nothing on this machine has the id or name "..\/..\/stop"/],
    ['show', { id: 'x', last: 0 }, /last: .*>=1/],
    ['show', { id: 'x', page: '2' }, /no page "2"/],
    ['unread', { maxBytes: 1e9 }, /maxBytes: .*100000/],
  ]
  for (const [tool, given, error] of cases)
    t.match(await call(tool, given), new RegExp(`^Error: .*${error.source}`), JSON.stringify(given))
  t.equal(await call('unread'), 'Nothing is unread in your folder.')
})

/** It takes the server's socket, and never answers. */
async function silentServerIn(home) {
  const { locations } = retraceIn({ ...home, onTeardown() {} })
  mkdirSync(locations.home, { recursive: true })
  const sockets = []
  const server = createServer((socket) => sockets.push(socket)).listen(locations.socket)
  await once(server, 'listening')
  home.onTeardown(() => (server.close(), sockets.forEach((socket) => socket.destroy())))
  return sockets
}

t.test('standard output has only replies, whatever comes in and however slow the server is', async (t) => {
  const home = createHome(t)
  const sockets = await silentServerIn(home)
  const child = spawn(mcpCommand[0], mcpCommand.slice(1), {
    cwd: home.path,
    env: home.env,
    stdio: ['pipe', 'pipe', 'ignore'],
  })
  home.onTeardown(() => child.kill())
  const lines = []
  createInterface(child.stdout).on('line', (line) => lines.push(line))
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  const replies = () => lines.map((line) => JSON.parse(line))
  const ask = (id, method, params?) => {
    send({ id, method, params })
    return until(() => replies().find((reply) => reply.id === id), `the reply to ${method}`, 60_000)
  }

  const greeting = {
    protocolVersion: '2024-11-05',
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  }
  t.has(await ask(1, 'initialize', greeting), {
    result: { protocolVersion: '2024-11-05', capabilities: { tools: {} }, serverInfo: { name: 'retrace' } },
  })
  send({ method: 'notifications/initialized' })
  child.stdin.write('not JSON\n{"jsonrpc": "1.0"}\n\n')
  t.same((await ask('two', 'ping')).result, {})
  t.has(await ask(3, 'resources/list'), { error: { code: -32601 } })
  t.has(await ask(4, 'tools/call', { name: 'forget' }), { error: { code: -32602 } })

  send({ id: 5, method: 'tools/call', params: { name: 'unread' } })
  await until(() => sockets.length === 1)
  send({ method: 'notifications/cancelled', params: { requestId: 5 } })
  t.match(await ask(6, 'tools/call', { name: 'search', arguments: { query: 'walrus' } }), {
    result: { isError: true, content: [{ text: /no reply within 8 s\nTry again later/ }] },
  })

  send({ id: 7, method: 'tools/call', params: { name: 'unread' } })
  await until(() => sockets.length === 3)
  child.stdin.end()
  t.same(await once(child, 'close'), [0, null], 'the end of its input ends it')
  t.same(
    replies().map(({ jsonrpc, id }) => `${jsonrpc} ${id}`),
    [1, 'two', 3, 4, 6].map((id) => `2.0 ${id}`),
  )
})

t.test('only the bundle of retrace mcp has the SDK', async (t) => {
  const hasSdk = (name) => readFileSync(join(packageRoot, `dist/${name}.js`), 'utf8').includes('tools/list')
  t.same(['mcp', 'retrace', 'server', 'setup', 'popup', 'client'].filter(hasSdk), ['mcp'])
})
