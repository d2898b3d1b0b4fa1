import { appendFileSync, chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../common/release.js'
import { createDesk } from '../../trials/agents/desk.js'
import { needs } from '../support/real-shells.js'
import { eventually, until } from '../support/until.js'

const options = needs('bash', 'tmux')
const line = (entry) => `${JSON.stringify(entry)}\n`

t.test('a restriction that cannot be stored makes an offer, and no prompt is stored', options, async (t) => {
  const desk = await createDesk(t, 'claude')
  const words = await desk.converse(
    'w2:p1',
    `claude --append-system-prompt 'never touch PRIVATE' 'a PRIVATE prompt'`,
  )
  t.match(await desk.on('w2:p1', 'park'), { code: 1, stderr: /--append-system-prompt was not stored/ })
  const { action, reason, herdrId } = await desk.cycle()
  t.match([action, reason], ['type', /--append-system-prompt was not stored/])
  const { code, stderr } = await desk.on(herdrId, 'resume')
  t.same([code, await desk.isRunning(herdrId), desk.filesWith('PRIVATE')], [1, false, []])
  t.equal((await desk.retrace.cli(['resume', /offer_\w+/.exec(stderr)[0]])).code, 0)
  await desk.remembers(herdrId, words, 'once its offer is picked')
})

t.test(
  'a variable that is not listed returns with the agent, and a secret one keeps it from running',
  options,
  async (t) => {
    const desk = await createDesk(t, 'claude')
    await desk.converse('w1:p1', 'ROUTE=local claude')
    await desk.converse('w2:p1', 'ANTHROPIC_AUTH_TOKEN=hunter2hunter2 claude')
    t.match(await desk.cycle('w1'), { action: 'run', command: /^ROUTE=local claude --resume / })
    const masked = await desk.cycle('w2')
    t.match(masked, { action: 'type', reason: /a secret in it was not stored/ })
    t.match(await desk.on(masked.herdrId, 'resume'), { code: 1, stderr: /Complete this line yourself/ })
    t.same(desk.filesWith('hunter2'), [])
  },
)

t.test(
  'without the hook, a script that sets up the agent is offered and never left out',
  options,
  async (t) => {
    const desk = await createDesk(t, 'claude', { hook: false })
    desk.write('bin/router', '#!/bin/sh\nexport ROUTE=local\nsleep 0.5\nclaude "$@"\n', 0o755)
    await desk.converse('w2:p1', 'router --model opus')
    t.match(await desk.cycle(), { action: 'type', command: /bin\/router --resume \S+ --model opus$/ })
  },
)

t.test("a script that is given the agent's name is offered with all its arguments", options, async (t) => {
  const desk = await createDesk(t, 'claude')
  const script = desk.write('reset.sh', '"$1"\nexit\n')
  await desk.converse('w2:p1', `bash ${script} claude --dry-run`)
  t.match(await desk.cycle(), { action: 'type', command: /reset\.sh claude --dry-run --resume \S+$/ })
})

t.test('an agent that has moved into a worktree is resumed where it started', options, async (t) => {
  const desk = await createDesk(t, 'claude')
  await desk.converse('w2:p1')
  const { sessionId } = await desk.conversationIn('w2:p1')
  const report = { agent: 'claude', sessionId, herdrPaneId: 'w2:p1', cwd: desk.home.directory('worktree') }
  await desk.retrace.post(`${desk.base}/conversations`, report)
  t.has(await desk.cycle(), { action: 'run', cwd: `${desk.home.path}/b` })
})

t.test("a run that the agent starts is listed, and is not the pane's conversation", options, async (t) => {
  const desk = await createDesk(t, 'claude')
  await desk.converse('w2:p1')
  const { id } = await desk.conversationIn('w2:p1')
  const reporting = (session) =>
    `${process.execPath} ${join(packageRoot, 'dist/retrace.js')} report claude --session ${session}`
  const run = async (command, session) => {
    await desk.say('w2:p1', { command })
    await desk.reaches('w2:p1', /blocked/)
    await desk.press('w2:p1', '\r')
    return until(async () => (await desk.conversations()).find(({ sessionId }) => sessionId === session))
  }
  const inner = desk.write('inner/claude', `#!/bin/sh\n${reporting('nested')}\nexit\n`, 0o755)
  t.has(await run(inner, 'nested'), { current: false })
  t.has(await desk.conversationIn('w2:p1'), { id, running: true })
  t.has(await run(reporting('own'), 'own'), { current: true }, "the agent's own hook is believed")
})

t.test(
  "a fork that reports its parent's id leaves the parent alone, and says that its own is unknown",
  options,
  async (t) => {
    const desk = await createDesk(t, 'codex')
    await desk.converse('w1:p1')
    const { id, sessionId } = await desk.conversationIn('w1:p1')
    await desk.begin('w2:p1', `codex fork ${sessionId}`)
    await desk.retrace.post(`${desk.base}/conversations`, { agent: 'codex', sessionId, herdrPaneId: 'w2:p1' })
    t.has(await desk.conversations(), { length: 1, 0: { id, herdrPaneId: 'w1:p1', running: true } })
    t.match(await desk.cycle(), { action: 'type', reason: /a fork, and its own id is not known/ })
  },
)

t.test('two Codex panes that were told the same each get their own session', options, async (t) => {
  const desk = await createDesk(t, 'codex')
  const panes = ['w2:p1', await desk.split('w2:p1', 'down', 0.5, 'b')]
  for (const paneId of panes) await desk.begin(paneId)
  await Promise.all(panes.map((paneId) => desk.press(paneId, 'codeword0\r')))
  await until(() => desk.model.turns.length === 2)
  const said = []
  for (const paneId of panes) said.push((await desk.say(paneId)).words)
  for (const [index, paneId] of panes.entries()) {
    const transcript = async () => readFileSync((await desk.conversationIn(paneId)).transcriptPath, 'utf8')
    await eventually(t, transcript, said[index][1])
  }
})

t.test("the prompt in an agent's line does not come back as its title", options, async (t) => {
  const desk = await createDesk(t, 'claude')
  const [first] = await desk.converse('w2:p1', 'claude "some prompt"')
  t.not((await desk.conversationIn('w2:p1')).title, first)
})

t.test('the title comes from the transcript, and a bad transcript costs only that', options, async (t) => {
  const desk = await createDesk(t, 'claude')
  const [first] = await desk.converse('w2:p1')
  const { transcriptPath, title } = await desk.conversationIn('w2:p1')
  t.equal(title, first)
  const titleAfter = async (text, title) => {
    appendFileSync(transcriptPath, text)
    await desk.say('w2:p1')
    return until(async () => (await desk.conversationIn('w2:p1')).title === title)
  }
  t.ok(await titleAfter(line({ type: 'ai-title', aiTitle: 'Fix login' }), 'Fix login'))
  const huge = `${line({ type: 'other', padding: 'x'.repeat(30_000_000) })}\xff\0[1]\nnull\n{"type":"ai-ti\n`
  t.ok(await titleAfter(huge + line({ type: 'custom-title', customTitle: 'Mine' }), 'Mine'))

  await desk.on('w2:p1', 'park')
  writeFileSync(transcriptPath, '{"cut')
  chmodSync(transcriptPath, 0o400)
  t.equal((await desk.on('w2:p1', 'resume')).code, 0)
})

t.test("status and doctor give the command that installs an account's integration", options, async (t) => {
  const desk = await createDesk(t, 'claude')
  await desk.begin('w1:p1')
  await desk.begin('w2:p1', `${desk.inSecond} claude`)
  t.same((await desk.retrace.get('/v1/status')).warnings, [])
  rmSync(`${desk.second}/hooks`, { recursive: true })
  for (const command of ['status', 'doctor'])
    t.match((await desk.retrace.cli([command])).stdout, `${desk.inSecond} herdr integration install claude`)
})
