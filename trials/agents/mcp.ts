// `retrace mcp` with the real agents. Their stand-ins speak no MCP, so `test/plugin/mcp` uses the SDK's client.
import { deepEqual, doesNotMatch, match } from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { run } from '../../test/support/retrace.js'
import { searchIn } from '../../test/support/search.js'
import { transcriptOf } from '../../test/support/transcripts.js'
import { traitsOf } from './accounts.js'
import { createDesk, realPathOf } from './desk.js'

/** No other agent is on the PATH, so that setup runs this one alone. */
function setupWith({ retrace, home }, program, variables = {}) {
  const folder = home.directory('only')
  for (const name of [program, 'node']) symlinkSync(realPathOf(name), join(folder, name))
  const env = {
    ...variables,
    PATH: `${folder}:/usr/bin:/bin`,
    HERDR_BIN_PATH: resolve(process.env.HERDR_BIN),
  }
  return async (flag) => {
    const { code, stderr } = await retrace.cli(['setup', '--yes', flag], env)
    deepEqual([code, stderr], [0, ''])
  }
}

/** Setup adds the server to both accounts, the agent lists it, and undo takes it away. */
async function registering(t, program) {
  const desk = await createDesk(t, program)
  const { home, second, traits } = desk
  const inSecond = { [traits.accountVariable]: second }
  const listings = async () => {
    const lists = [{}, inSecond].map((more) =>
      run(program, ['mcp', 'list'], {
        cwd: home.directory('a'),
        env: { ...desk.retrace.env, PATH: `${process.env.AGENTS_PATH}:${process.env.PATH}`, ...more },
      }),
    )
    return (await Promise.all(lists)).map(({ stdout, stderr }) => stdout + stderr)
  }
  const setUp = setupWith(desk, program, inSecond)
  await setUp('--mcp')
  for (const listing of await listings()) {
    match(listing, /retrace/)
    doesNotMatch(listing, /fail|disconnected/i)
  }
  await setUp('--undo')
  for (const listing of await listings()) doesNotMatch(listing, /retrace(?!-)/)
}

const idIn = (answer, kind) => new RegExp(`\\b${kind}_\\w+`).exec(answer)?.[0] ?? `no ${kind}`

/** An agent reads another's last reply, a failed test run of a closed pane, and an earlier conversation about a file. */
async function asking(t, program) {
  const desk = await createDesk(t, program)
  const { home, herdr, retrace, write, enter, model } = desk
  for (const name of ['a', 'b']) execFileSync('git', ['init', '-q', home.directory(name)])
  write('a/src/limiter.js', '')
  write('bin/run-tests', '#!/bin/sh\necho "FAIL limiter: expected 429, got 200"\nexit 1\n', 0o755)
  const earlier = transcriptOf(home, 'claude', { cwd: home.directory('a') })
  earlier.say('Should src/limiter.js count by address or by account?')
  earlier.say('By account, since whole offices share an address.', { role: 'assistant' })
  await setupWith(desk, program)('--mcp')

  const { found } = searchIn(retrace)
  for (let count = 0; count < 2; count++) await desk.open('a')
  await enter('w3:p1', 'run-tests')
  await found('429', 'output')
  await herdr.call('workspace.close', { workspace_id: 'w3' })
  const name = async (target, name) => {
    await herdr.call('agent.rename', { target, name })
    await desk.waitFor(target, async () => (await desk.conversationIn(target)).herdrName, 'the name')
  }
  // The first Codex starts the daemon that the later ones share, and herdr drops its name at their reports.
  await desk.converse('w2:p1')
  await name('w2:p1', 'stranger')
  await enter('w1:p1', 'echo printed before the agent | rev')
  await found('detnirp', 'output')
  await desk.converse('w1:p1', `${program} ${program === 'claude' ? '--allowedTools mcp__retrace' : ''}`)
  const [reviewersWord] = await desk.converse('w4:p1')
  await name('w4:p1', 'reviewer')

  const { sessionId } = await desk.conversationIn('w1:p1')
  const word = await desk.draft('w1:p1')
  const read = {}
  function* calls() {
    read.reply = yield ['show', { id: 'reviewer', last: 1 }]
    read.output = yield ['show', { id: idIn(yield ['search', { failed: true }], 'command') }]
    read.earlier = yield ['show', { id: idIn(yield ['search', { file: 'src/limiter.js' }], 'transcript') }]
    read.above = yield ['show', { id: idIn(yield ['search', { query: 'echo printed' }], 'command') }]
    read.unread = yield ['unread', {}]
    read.own = yield ['show', { id: sessionId }]
    read.refused = yield ['show', { id: 'stranger' }]
  }
  await desk.send('w1:p1', word, { calls: calls() })
  await desk.waitFor('w1:p1', () => !model.plans.has(word), 'the model to have every answer')
  match(read.reply, /\[reviewer, .*\]\nHeard 1 words/)
  doesNotMatch(read.reply, new RegExp(`\\n${reviewersWord}`))
  match(read.output, /exit 1 · run-tests.*\nFAIL limiter: expected 429, got 200\n/)
  match(read.earlier, /whole offices share an address/)
  match(read.above, /tnega eht erofeb detnirp/, 'what its own screen covers')
  match(read.unread, /reviewer/)
  match(read.own, /your own conversation/)
  match(read.refused, /mcp_scope/)
  match((await retrace.cli(['unread'])).stdout, /reviewer/)

  await desk.ready('w1:p1')
  match((await desk.on('w1:p1', 'park')).stdout, /Parked/, 'the server is no task that keeps it awake')
}

export function mcpChecksFor(program) {
  const checks = {
    registering: traitsOf(program).mcp && registering,
    // The mock model calls tools in their protocols.
    asking: ['claude', 'codex'].includes(program) && asking,
  }
  return Object.entries(checks).filter(([, check]) => check)
}
