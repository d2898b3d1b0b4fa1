import { rmSync, writeFileSync } from 'node:fs'
import t from 'tap'
import { isReal, startHerdr } from '../../../support/herdr/index.js'
import { viewOf } from '../../../support/scene.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'
import { createAgentScene } from './scene.js'

serveInProcess(t)

const bypass = '--dangerously-skip-permissions'

t.test('resume runs once in the same pane and its recorded directory, with the safe flags', async (t) => {
  const { herdr, home, startAgent, quitAgent, resume, resumedRuns, find, focused } = await createAgentScene(t)
  await startAgent('w2:p1', 's1', `--model opus ${bypass} --permission-mode plan "fix it"`)
  await quitAgent('w2:p1')
  await herdr.type('w2:p1', 'cd /')
  await until(async () => (await herdr.call('pane.get', { pane_id: 'w2:p1' })).pane.cwd === '/')
  const replies = await Promise.all([resume('s1'), resume('s1')])
  t.same(replies.map(({ body }) => `${body.outcome} ${body.herdrPaneId}`).sort(), [
    'focused w2:p1',
    'resumed w2:p1',
  ])
  t.same(await resumedRuns(1), [
    { cwd: home.directory('b'), line: 'claude --resume s1 --model opus --permission-mode plan' },
  ])
  t.has(await find('s1'), { running: true })
  t.equal((await focused()).pane_id, 'w2:p1')
})

t.test('an agent that has only just ended is resumed, though herdr still lists it', async (t) => {
  const { herdr, startAgent, resume, resumedRuns, pane } = await createAgentScene(t)
  await startAgent('w2:p1', 's1')
  const { pid } = (await pane('w2:p1')).program
  herdr.keepListingAgent?.('w2:p1')
  await herdr.call('pane.send_keys', { pane_id: 'w2:p1', keys: ['ctrl+c'] })
  await until(async () => {
    const { process_info } = await herdr.call('pane.process_info', { pane_id: 'w2:p1' })
    return process_info.foreground_processes.every((each) => each.pid !== pid)
  }, 'the agent to end')
  t.has((await resume('s1')).body, { outcome: 'resumed', herdrPaneId: 'w2:p1' })
  t.has(await resumedRuns(1), [{ line: 'claude --resume s1' }])
})

t.test('a busy pane is left alone for a new one, and bypasses are replayed if opted in', async (t) => {
  const { startAgent, quitAgent, launch, resume, resumedRuns, conversations } = await createAgentScene(
    t,
    ['a'],
    { settings: 'resume_bypass_flags = true' },
  )
  await startAgent('w1:p1', 's1', bypass)
  await quitAgent('w1:p1')
  await launch('w1:p1', 'sleep 1000')
  t.has((await resume('s1')).body, { outcome: 'resumed', herdrPaneId: 'w1:p2' })
  t.has(await resumedRuns(1), [{ line: `claude --resume s1 ${bypass}` }])
  t.has(await conversations(), { length: 1, 0: { herdrPaneId: 'w1:p2', running: true } })
})

t.test('a conversation that runs in another session is focused there', async (t) => {
  const { home, retrace, report, resume, runs } = await createAgentScene(t)
  await report({ herdrPaneId: 'w1:p1', sessionId: 's1' })
  const other = await startHerdr(home, { session: 'work' })
  const work = viewOf(home, other, retrace, 'local~work')
  await work.open('x').then(work.inStep)
  await other.type('w1:p1', 'claude')
  await until(async () => (await work.pane('w1:p1')).program)
  await retrace.post(`${work.base}/conversations`, { agent: 'claude', sessionId: 's1', herdrPaneId: 'w1:p1' })
  t.has((await resume('s1')).body, { outcome: 'focused', partition: 'local~work' })
  t.notMatch(JSON.stringify(runs()), 'resume')
})

t.test('an agent from the settings resumes, and an unknown one says what to add', async (t) => {
  const settings =
    '[agents.mine]\nprogram = "my-agent"\nresume = ["resume", "--id={session}"]\nvalue_flags = ["--level"]'
  const { standIn, launch, report, resume, resumedRuns, quitAgent } = await createAgentScene(t, ['a', 'b'], {
    settings,
  })
  await launch('w1:p1', `${standIn('my-agent')} --level 3 SECRET`)
  await report({ agent: 'mine', herdrPaneId: 'w1:p1', sessionId: "it's $(this)" })
  await quitAgent('w1:p1')
  await resume("it's $(this)")
  t.has(await resumedRuns(1), [{ line: "my-agent resume --id=it's $(this) --level 3" }])
  await report({ agent: 'stranger', herdrPaneId: 'w2:p1', sessionId: 's2' })
  t.match(await resume('s2'), { status: 409, body: { detail: '[agents.stranger]' } })
})

t.test('a missing directory is named, and the binding stays for another try', async (t) => {
  const { home, report, resume, runs, resumedRuns, find } = await createAgentScene(t)
  await report({ herdrPaneId: 'w1:p1', sessionId: 's1', cwd: `${home.path}/gone` })
  t.match(await resume('s1'), {
    status: 400,
    body: { code: 'directory_missing', detail: `${home.path}/gone` },
  })
  t.same(runs(), [])
  await resume('s1', { cwd: home.directory('other') })
  t.has(await resumedRuns(1), [{ cwd: `${home.path}/other` }])
  t.has(await find('s1'), { cwd: `${home.path}/other` })
})

t.test(
  'a missing or failing agent is named, and the binding stays',
  { skip: !isReal && 'needs real shells: set HERDR_BIN' },
  async (t) => {
    const { home, report, resume, standIn, find } = await createAgentScene(t)
    await report({ herdrPaneId: 'w1:p1', sessionId: 's1' })
    writeFileSync(
      `${home.path}/bin/claude`,
      '#!/bin/sh\nsleep 0.1; echo "No conversation with that id"; exit 1\n',
    )
    t.match(await resume('s1'), {
      status: 409,
      body: { code: 'resume_failed', detail: 'No conversation with that id' },
    })
    await report({ agent: 'hermes', herdrPaneId: 'w2:p1', sessionId: 's2' })
    t.match(await resume('s2'), { status: 400, body: { code: 'program_not_found', detail: 'hermes' } })
    t.has(await find('s2'), { current: true, running: false })
    rmSync(`${home.path}/bin/claude`)
    standIn('claude')
    t.has((await resume('s1')).body, { outcome: 'resumed' })
  },
)

t.test(
  'a suspended agent is focused, not started again, and keeps its own directory',
  { skip: !isReal && 'needs real shells: set HERDR_BIN' },
  async (t) => {
    const { herdr, home, launch, report, pane, resume } = await createAgentScene(t)
    const cwd = home.directory('b/project')
    await launch('w2:p1', '(cd project && claude)')
    t.has((await report({ herdrPaneId: 'w2:p1', sessionId: 's1' })).body, { cwd })
    await herdr.call('pane.send_keys', { pane_id: 'w2:p1', keys: ['ctrl+z'] })
    await until(async () => !(await pane('w2:p1')).program)
    t.has((await resume('s1')).body, { outcome: 'focused', herdrPaneId: 'w2:p1' })
  },
)
