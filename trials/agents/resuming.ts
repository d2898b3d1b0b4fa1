// Each check takes a test's teardown and an agent's program, and throws if what it tries does not hold.
import { deepEqual, equal, match, ok } from 'node:assert/strict'
import { existsSync, renameSync, rmSync } from 'node:fs'
import { signal } from '../../test/support/herdr/processes.js'
import { createDesk } from './desk.js'

/** Two panes in one folder and account, and a third in a second account. */
async function threeConversations(t, program, options = {}) {
  const desk = await createDesk(t, program, options)
  const panes = ['w2:p1', await desk.split('w2:p1', 'down', 0.5, 'b')]
  panes.push(
    (await desk.herdr.call('tab.create', { workspace_id: 'w2', cwd: desk.home.directory('b') })).root_pane
      .pane_id,
  )
  await desk.inStep()
  const said = new Map()
  for (const [index, paneId] of panes.entries()) {
    const words = await desk.converse(paneId, index < 2 ? desk.agent : desk.lineInSecond)
    said.set((await desk.pane(paneId)).id, words)
  }
  const herdrIds = async () =>
    (await desk.panes()).filter(({ id }) => said.has(id)).map(({ herdrId }) => herdrId)
  const allRemember = async (when) => {
    const open = (await desk.panes()).filter(({ id }) => said.has(id))
    equal(open.length, 3, when)
    for (const { id, herdrId } of open) said.set(id, await desk.remembers(herdrId, said.get(id), when))
    equal((await desk.conversationIn(open[2].herdrId)).account, desk.second, when)
    return open.length
  }
  return { ...desk, herdrIds, allRemember }
}

export async function rightConversation(t, program) {
  const desk = await threeConversations(t, program)
  await desk.herdr.call('workspace.close', { workspace_id: 'w2' })
  deepEqual(
    (await desk.reopen()).items.map(({ action }) => action),
    ['run', 'run', 'run'],
  )
  let resumes = await desk.allRemember('after a close')

  for (const paneId of await desk.herdrIds()) {
    for (const pid of await desk.jobIn(paneId)) signal(pid, 'SIGKILL')
    await desk.ended(paneId)
    const { stdout, stderr } = await desk.on(paneId, 'resume')
    equal(stdout, `resumed in ${paneId}.\n`, stdout + stderr)
  }
  resumes += await desk.allRemember('after a kill')

  await desk.reboot()
  await desk.restore()
  return { resumes: resumes + (await desk.allRemember('after a reboot')) }
}

export async function afterHerdrsResume(t, program) {
  const desk = await threeConversations(t, program, { herdrResumes: true })
  await desk.reboot()
  // herdr resumes only while a window is attached.
  await desk.herdr.attach()
  const panes = await desk.herdrIds()
  await desk.ready(panes[0])
  const fixes = async () =>
    [...(await desk.retrace.cli(['status'])).stdout.matchAll(/retrace (resume conv.*)/g)].map(
      ([, fix]) => fix,
    )
  await desk.waitFor(
    panes[2],
    async () => (await fixes()).length > 0 || !(await desk.conversationIn(panes[2])).running,
    'status',
  )
  for (const paneId of panes) {
    const isAtRest = async () => (await desk.input(paneId)) === '' || !(await desk.isRunning(paneId))
    const isRestarted = async () =>
      (await isAtRest()) && (await desk.on(paneId, 'resume', '--restart')).code === 0
    await desk.waitFor(paneId, isRestarted, 'a restart to succeed')
  }
  deepEqual(await fixes(), [])
  return { resumes: await desk.allRemember("after herdr's resume and --restart") }
}

export async function withoutTranscript(t, program) {
  const desk = await createDesk(t, program, { settings: 'keep_transcripts = "never"' })
  await desk.begin('w1:p1')
  const [unprompted] = desk.traits.namesSessionFirst
    ? [await desk.waitFor('w1:p1', () => desk.conversationIn('w1:p1'), 'its session')]
    : []
  await desk.converse('w2:p1')
  if (unprompted) {
    const { action, herdrId } = await desk.cycle('w1')
    equal(action, 'run')
    await desk.remembers(herdrId, [], 'that was never prompted')
  }

  const { id, transcriptPath } = await desk.conversationIn('w2:p1')
  equal((await desk.on('w2:p1', 'park')).code, 0)
  ok(existsSync(transcriptPath))
  rmSync(transcriptPath)
  const { code, stderr } = await desk.retrace.cli(['resume', id])
  equal(code, 1)
  match(stderr, /its transcript is gone/)
  equal(
    (await desk.retrace.get('/v1/places')).items.find((entry) => entry.conversationId === id).note,
    'transcript missing',
  )
}

/** retrace has never seen this transcript, so it can only try. */
export async function failedResume(t, program) {
  const desk = await createDesk(t, program)
  await desk.converse('w1:p1')
  const sessionId =
    { opencode: 'ses_0123456789abcdefghijklmnop' }[program] ?? '0199aaaa-bbbb-7ccc-8ddd-eeeeffff0000'
  await desk.on('w1:p1', 'park')
  await desk.retrace.post(`${desk.base}/conversations`, {
    agent: desk.agent,
    sessionId,
    herdrPaneId: 'w2:p1',
  })
  const { code, stderr } = await desk.on('w2:p1', 'resume')
  equal(code, 1)
  match(stderr, /ended while starting: .*(found|0199aaaa|ses_)/i)
}

export async function renamedFolder(t, program) {
  const desk = await createDesk(t, program, { names: ['a', 'b', 'moved'] })
  const [old, moved] = ['b', 'moved'].map(desk.home.directory)
  await desk.converse('w2:p1')
  const { id } = await desk.conversationIn('w2:p1')
  for (const workspace_id of ['w2', 'w3']) await desk.herdr.call('workspace.close', { workspace_id })
  renameSync(old, moved)
  match((await desk.retrace.cli(['resume', id])).stderr, /is missing/)
  const { code, stderr } = await desk.retrace.cli(['resume', id, '--cwd', moved])
  const { cwd, running } = (await desk.conversations())[0]
  deepEqual(
    { code, cwd, running },
    desk.traits.needsOwnFolder
      ? { code: 1, cwd: old, running: false }
      : { code: 0, cwd: moved, running: true },
    stderr,
  )
}

export async function asLaunched(t, program) {
  const desk = await createDesk(t, program)
  const flags = desk.traits.restriction
  desk.virtualenv('venv')
  desk.write('bin/router', `#!/bin/sh\necho "$VIRTUAL_ENV $*" >>~/routed\nexec ${desk.agent} "$@"\n`, 0o755)
  await desk.enter('w2:p1', '. ~/venv/bin/activate')
  const words = await desk.converse('w2:p1', `router ${flags}`)
  const { tools } = desk.model.turns.at(-1)
  await desk.herdr.call('agent.rename', { target: 'w2:p1', name: 'reviewer' })
  await desk.waitFor('w2:p1', async () => (await desk.conversationIn('w2:p1')).herdrName, 'the name')

  const offered = await desk.cycle()
  equal(offered.action, 'type')
  match(offered.command, new RegExp(`^router .*${flags}$`))
  equal((await desk.restore({ run: ['all'], remember: true })).items[0].action, 'run')
  const later = await desk.remembers(offered.herdrId, words, 'through its router')

  const { action, herdrId } = await desk.cycle(offered.herdrId.split(':')[0])
  equal(action, 'run', 'once it is approved')
  await desk.remembers(herdrId, later, 'through its router again')
  deepEqual(desk.model.turns.at(-1).tools, tools)
  const routed = desk.read('routed').trim().split('\n')
  ok(
    routed.length === 3 &&
      routed.every((line) => line.startsWith(`${desk.home.path}/venv `) && line.endsWith(flags)),
    String(routed),
  )
  const nameNow = async () => (await desk.herdr.call('agent.list')).agents[0].name
  await desk.waitFor(herdrId, async () => (await nameNow()) === 'reviewer', 'the name to return')
  match((await desk.retrace.get('/v1/places')).items.find(({ agent }) => agent).detail, /reviewer/)
}

export async function forking(t, program) {
  const desk = await createDesk(t, program)
  const words = await desk.converse('w2:p1', desk.lineInSecond)
  const parent = await desk.conversationIn('w2:p1')
  const { code, stdout, stderr } = await desk.on('w2:p1', 'fork', '--json')
  equal(code, 0, stderr)
  const { herdrPaneId, paneId } = JSON.parse(stdout)
  match(herdrPaneId, /^w2:/)
  const forked = await desk.remembers(herdrPaneId, words, 'as a fork')
  await desk.known(herdrPaneId)
  const own = await desk.remembers('w2:p1', words, 'beside its fork')
  equal((await desk.conversationIn('w2:p1')).id, parent.id)

  await desk.herdr.call('workspace.close', { workspace_id: 'w2' })
  for (const { id, herdrId } of (await desk.reopen()).items)
    await desk.remembers(herdrId, id === paneId ? forked : own, 'after a fork and a close')
}
