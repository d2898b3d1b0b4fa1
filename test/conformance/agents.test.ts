import { writeFileSync } from 'node:fs'
import t from 'tap'
import { until } from '../support/until.js'
import { received, setUp } from './setup.js'

const session = (value) => ({ source: 'herdr:claude', agent: 'claude', kind: 'id', value })

async function setUpAgents(t, folders) {
  const world = await setUp(t, folders)
  // Waits on its terminal under the name of the agent, with its arguments in view.
  const program = '#!/bin/bash\nexec -a claude bash -c "read line" "$@"\n'
  writeFileSync(`${world.home.directory('bin')}/claude`, program, { mode: 0o755 })
  const report = async (pane_id, agent_session_id, more = {}) => {
    const params = { pane_id, source: 'herdr:claude', agent: 'claude', agent_session_id, ...more }
    t.same(await world.herdr.call('pane.report_agent_session', params), { type: 'ok' })
    return (await world.pane(pane_id)).agent_session?.value
  }
  return { ...world, report }
}

t.test('an agent is detected by name, and its session goes when it does', async (t) => {
  const { herdr, pane, report } = await setUpAgents(t, ['a'])
  const detections = await herdr.subscribe(['pane.agent_detected'])
  const detected = { type: 'pane_agent_detected', pane_id: 'w1:p1', workspace_id: 'w1', agent: 'claude' }
  await herdr.type('w1:p1', 'claude --model big')
  t.strictSame(await received(detections, 1), [detected])

  t.equal(await report('w1:p1', 'other', { source: 'herdr:codex', agent: 'codex' }), undefined)
  await report('w1:p1', 'one')
  t.has((await herdr.call('agent.list')).agents, [
    { pane_id: 'w1:p1', agent: 'claude', agent_session: session('one') },
  ])

  await herdr.call('pane.send_keys', { pane_id: 'w1:p1', keys: ['ctrl+c'] })
  t.has((await received(detections, 2))[1], { ...detected, released: true })
  t.equal((await pane('w1:p1')).agent_session, undefined)
})

t.test('a report is answered ok even when it is ignored', async (t) => {
  const { herdr, report } = await setUpAgents(t, ['a'])
  t.equal(await report('w1:p1', 'one', { source: 'retrace' }), undefined, 'not an official source')
  t.equal(await report('w1:p1', 'one', { source: 'herdr:pi', agent: 'pi' }), undefined, 'pi must be running')
  t.equal(await report('w1:p1', 'one'), 'one')
  t.same((await herdr.call('agent.list')).agents, [], 'a session does not make an agent')
  t.equal(await report('w1:p1', 'two', { session_start_source: 'startup' }), 'one')
  t.equal(await report('w1:p1', 'two', { session_start_source: 'clear', seq: 5 }), 'two')
  t.equal(await report('w1:p1', 'three', { session_start_source: 'clear', seq: 5 }), 'two', 'a stale seq')
  t.equal(await report('w1:p1', 'three', { session_start_source: 'clear' }), 'two', 'no seq after one')
})

t.test('herdr resumes a session after a restart, once and without the old flags', async (t) => {
  const { herdr, pane, processes, report } = await setUpAgents(t, ['a', 'b'])
  await herdr.type('w1:p1', 'claude --model big')
  await until(async () => (await pane('w1:p1')).agent, 'the agent')
  await report('w1:p1', 'one')
  await report('w2:p1', 'one')
  await herdr.restart()

  t.has(await pane('w1:p1'), { agent: 'claude', agent_session: session('one') }, 'before it has started')
  t.equal((await pane('w2:p1')).agent_session, undefined, 'the later pane loses a shared session')
  const resumed = await until(async () => {
    const [{ cmdline }] = (await processes('w1:p1')).foreground_processes
    return cmdline.startsWith('claude') && cmdline
  }, 'the resumed agent')
  t.match(resumed, /--resume one$/)
  t.notMatch(resumed, /--model/)
})

t.test('after a handoff, a shell with a session passes for an agent', async (t) => {
  const { herdr, pane, report } = await setUpAgents(t, ['a'])
  await report('w1:p1', 'one')
  await herdr.handoff()
  t.has(await pane('w1:p1'), { agent: 'claude', agent_status: 'idle', agent_session: session('one') })
})

t.test("an agent's name is its alone, and goes when it does", async (t) => {
  const { herdr } = await setUpAgents(t, ['a', 'b'])
  const rename = (target) => herdr.call('agent.rename', { target, name: 'reviewer' })
  const names = async () => (await herdr.call('agent.list')).agents.map(({ name }) => name)
  await t.rejects(rename('w1:p1'), { code: 'agent_not_found' })
  for (const paneId of ['w1:p1', 'w2:p1']) await herdr.type(paneId, 'claude')
  await until(async () => (await names()).length === 2)
  await rename('w1:p1')
  t.same(await names(), ['reviewer', undefined])
  await t.rejects(rename('w2:p1'), { code: 'agent_name_taken' })
  await herdr.call('pane.send_keys', { pane_id: 'w1:p1', keys: ['ctrl+c'] })
  await until(async () => (await names()).length === 1)
  await t.resolves(rename('w2:p1'))
})
