import { readFileSync, writeFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { transcriptOf } from '../../../support/transcripts.js'
import { until } from '../../../support/until.js'
import { createAgentScene } from './scene.js'

serveInProcess(t)

const recordsFile = async ({ retrace, summary }) =>
  join(retrace.locations.partitions, (await summary()).uid, 'records.json')

t.test(
  'a binding keeps its flags but no prompt, and outlives the agent, a move and both restarts',
  { ownProcess: true },
  async (t) => {
    const scene = await createAgentScene(t)
    const { herdr, home, retrace, startAgent, quitAgent, find, inStep, restart, summary } = scene
    const { id, paneId } = await startAgent('w2:p1', 's1', '--model opus --api-key SECRET "a SECRET prompt"')
    const binding = {
      id,
      paneId,
      agent: 'claude',
      sessionKind: 'id',
      cwd: home.directory('b'),
      flags: ['--model', 'opus'],
      current: true,
    }
    t.has(await find('s1'), binding)
    t.notMatch(readFileSync(await recordsFile(scene), 'utf8'), 'SECRET')

    await herdr
      .call('pane.move', { pane_id: 'w2:p1', destination: { type: 'tab', tab_id: 'w1:t1', split: 'down' } })
      .then(inStep)
    t.has(await find('s1'), { ...binding, herdrPaneId: 'w1:p2', running: true })
    await quitAgent('w1:p2')
    t.has(await find('s1'), { ...binding, running: false })
    await restart()
    await retrace.kill().then(() => retrace.serve())
    await herdr.stop()
    await until(async () => (await summary()).status === 'offline')
    t.has(await find('s1'), { ...binding, running: false })
  },
)

t.test('while herdr is away nothing shows as running', async (t) => {
  const { herdr, startAgent, find } = await createAgentScene(t)
  await startAgent('w1:p1', 's1')
  await herdr.crash()
  t.has(await until(async () => !(await find('s1')).running && find('s1')), { current: true })
})

t.test('a new session becomes current, also when only a direct report tells of it', async (t) => {
  const { startAgent, tellHerdr, report, conversations, observed, find } = await createAgentScene(t)
  const { paneId } = await startAgent('w1:p1', 's1', '--model opus')
  await tellHerdr('w1:p1', 's2', 'clear')
  await until(() => find('s2'))
  const transcriptPath = 'C:\\Users\\me\\.claude\\s3.jsonl'
  const reported = await report({ paneId, sessionId: 's3', transcriptPath, title: 'Fix login' })
  t.has(reported, {
    status: 200,
    body: { transcriptPath, title: 'Fix login', running: true, flags: ['--model', 'opus'] },
  })
  t.equal((await report({ herdrPaneId: 'w1:p1' })).status, 204)
  await observed()
  const listed = await conversations(`?paneId=${paneId}`)
  t.same(
    listed.map(({ sessionId, current, running }) => [sessionId, current, running]),
    [
      ['s3', true, true],
      ['s2', false, false],
      ['s1', false, false],
    ],
  )
  t.has(listed[0], { id: reported.body.id, transcriptPath })
})

t.test('a fresh agent in the same pane is not taken for the remembered one', async (t) => {
  const { herdr, launch, startAgent, quitAgent, find, reopen, observed } = await createAgentScene(t)
  await startAgent('w2:p1', 's1')
  await quitAgent('w2:p1')
  await launch('w2:p1', 'claude').then(observed)
  t.has(await find('s1'), { current: true, running: false })
  await herdr.call('workspace.close', { workspace_id: 'w2' })
  t.match((await reopen()).items, [{ action: 'type', reason: 'its conversation is not known' }])
})

t.test(
  'an agent that had a subcommand or a prompt, and no conversation, is never started bare',
  async (t) => {
    const { herdr, launch, reopen, observed, retrace, base } = await createAgentScene(t)
    for (const [workspace_id, line, reason] of [
      ['w2', 'claude mcp serve', /subcommand in it was not stored/],
      ['w3', 'claude -p hello', /prompt in it was not stored/],
    ]) {
      await launch(`${workspace_id}:p1`, line).then(observed)
      await herdr.call('workspace.close', { workspace_id })
      t.match((await reopen()).items, [{ action: 'type', reason }], line)
    }
    const { items } = await retrace.post(`${base}/restore`, { run: ['all'] })
    t.notOk(items.some(({ action }) => action === 'run'))
  },
)

t.test('a closed pane keeps its conversation, which outlasts the record until its own limit', async (t) => {
  const settings = 'closed_limit = 1\nconversation_limit = 1'
  const { herdr, retrace, base, report, inStep, conversations } = await createAgentScene(
    t,
    ['a', 'b', 'c', 'd', 'e'],
    { settings },
  )
  await report({ herdrPaneId: 'w2:p1', sessionId: 'saved' })
  await retrace.send('PUT', `${base}/saves/kept`)
  for (const [index, sessionId] of ['oldest', 'older', 'newest'].entries())
    await report({ herdrPaneId: `w${index + 3}:p1`, sessionId })
  for (const workspace_id of ['w2', 'w3', 'w4', 'w5'])
    await herdr.call('workspace.close', { workspace_id }).then(inStep)
  const listed = await conversations()
  t.same(
    listed.map(({ sessionId, current, paneId }) => [sessionId, current, Boolean(paneId)]),
    [
      ['newest', false, true],
      ['older', false, false],
      ['saved', false, false],
    ],
  )
})

t.test('a conversation that has only its kept copy does not expire', async (t) => {
  const settings = 'closed_limit = 1\nconversation_limit = 0'
  const scene = await createAgentScene(t, ['a', 'b', 'c', 'd'], { settings })
  const { home, herdr, retrace, base, report, inStep, conversations } = scene
  const talk = transcriptOf(home, 'claude')
  talk.say('Keep me')
  await report({ herdrPaneId: 'w2:p1', sessionId: talk.id })
  await retrace.send('PUT', `${base}/saves/kept`)
  await until(async () => (await retrace.get('/v1/status')).keptTranscripts?.conversations)
  rmSync(talk.path)
  await retrace.send('DELETE', `${base}/saves/kept`)
  await report({ herdrPaneId: 'w3:p1', sessionId: 'uncopied' })
  for (const workspace_id of ['w2', 'w3', 'w4'])
    await herdr.call('workspace.close', { workspace_id }).then(inStep)
  const listed = await conversations()
  t.same(
    listed.map(({ sessionId, paneId }) => [sessionId, paneId]),
    [[talk.id, undefined]],
  )
  t.match((await retrace.cli(['show', listed[0].id])).stdout, 'Keep me')
})

t.test('a bad session id is refused, when reported and when loaded', async (t) => {
  const scene = await createAgentScene(t)
  const { retrace, report, conversations } = scene
  for (const [sessionId, detail] of [
    [' ', 'blank'],
    ['x'.repeat(513), '512'],
    ['--help', 'dash'],
    ['a\nb', 'control'],
  ]) {
    t.match(await report({ herdrPaneId: 'w1:p1', sessionId }), { status: 400, body: { detail } })
  }
  t.match(await report({ herdrPaneId: 'w1:p7', sessionId: 's' }), { status: 404, body: { detail: 'w1:p7' } })
  t.has(await report({ sessionId: 's' }), { status: 400 })
  for (const sessionId of ['good', 'edited']) await report({ herdrPaneId: 'w1:p1', sessionId })
  const file = await recordsFile(scene)
  await retrace.stop()
  writeFileSync(
    file,
    readFileSync(file, 'utf8')
      .replace(/"checksum":"\w+",/, '')
      .replace('"edited"', '"--yolo"'),
  )
  await retrace.serve()
  t.same(
    (await conversations()).map(({ sessionId }) => sessionId),
    ['good'],
  )
})
