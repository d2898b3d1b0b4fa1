import { appendFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { openPicker, pickerCommand } from '../plugin/picker/scene.js'
import { inTerminal } from '../support/tmux.js'
import { needs } from '../support/real-shells.js'
import { searchIn } from '../support/search.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { jsonLines } from '../support/transcripts.js'
import { eventually, until } from '../support/until.js'
import { createUnreadDesk } from '../../trials/agents/unread-desk.js'

serveInProcess(t)

const options = needs('bash')

t.test(
  'a glance reads nothing, a stay does, and a question lasts until it is answered',
  options,
  async (t) => {
    const desk = await createUnreadDesk(t, { names: ['a', 'b', 'c'] })
    const { listed, visit, lasts, retrace, herdr } = desk
    const { cursor } = await retrace.get('/v1/changes')
    await Promise.all([desk.converse('w1:p1'), desk.converse('w2:p1'), desk.begin('w3:p1')])
    await desk.ask('w3:p1', 'rm -r build')
    await until(async () => (await desk.states()).length === 3)
    t.match((await desk.unread()).slice(0, 2), [
      { state: 'waiting', line: 'Bash: rm -r build', agent: 'claude', action: 'focus' },
      { state: 'finished', line: 'Heard 1 words.', title: /^codeword/ },
    ])
    t.match((await retrace.get(`/v1/changes?cursor=${cursor}`)).items, [{ unread: 3 }])
    t.match(
      (await retrace.cli(['unread'])).stdout,
      /^waiting +\d+s +conversation_\w+ +c › 1 · claude.*\n {4}Bash: rm/,
    )

    await lasts(2100)
    await visit('w2', 'w3')
    await lasts(2300)
    await listed('c waiting', 'b finished')
    const tokens = async () =>
      (await herdr.call('workspace.list')).workspaces.map(({ tokens }) => tokens?.retrace ?? '')
    await eventually(t, tokens, ['', '↩ •1', '•1'])
    await desk.press('w3:p1', 'x')
    await visit('w2')
    await listed('c waiting')
  },
)

t.test(
  'states last through a reboot and a resume, also those of which no server heard',
  options,
  async (t) => {
    const desk = await createUnreadDesk(t, { names: ['a', 'b', 'c', 'd', 'e'] })
    const { listed, retrace, herdr } = desk
    await Promise.all(['w2:p1', 'w3:p1', 'w4:p1', 'w5:p1'].map((paneId) => desk.converse(paneId)))
    await until(async () => (await desk.states()).length === 4)
    await retrace.cli(['mark', 'w5:p1', '--read'])
    await desk.work('w3:p1')
    const finish = await desk.work('w4:p1')
    await listed('b finished')
    const { transcriptPath } = await desk.conversationIn('w2:p1')
    const content = 'Fixed the login. (turn off recaps in /config)'
    appendFileSync(transcriptPath, jsonLines([{ type: 'system', subtype: 'away_summary', content }]))
    await desk.observed()
    await herdr.saved()
    await retrace.stop()
    await finish()
    await herdr.crash()
    await herdr.start()
    const client = await herdr.attach()
    await retrace.serve()
    await listed('c cut_off', 'b finished', 'd finished')
    t.equal((await desk.unread())[1].line, 'Fixed the login.')

    await desk.restore()
    await desk.waitFor('w2:p1', async () =>
      (await client.screen()).includes('2 agents finished unseen, 1 was cut off. prefix+shift+f'),
    )
    await Promise.all(['w2:p1', 'w3:p1', 'w4:p1', 'w5:p1'].map((paneId) => desk.ready(paneId)))
    await desk.lasts(2500)
    t.same(await desk.states(), ['c cut_off', 'b finished', 'd finished'])
  },
)

t.test('a mark lasts until it is taken away or answered, and parking keeps a state', options, async (t) => {
  const desk = await createUnreadDesk(t)
  const { listed, retrace, base } = desk
  await desk.converse('w2:p1')
  await listed('b finished')
  await retrace.cli(['mark', 'w2:p1'])
  await desk.on('w2:p1', 'park')
  await until(async () => (await desk.unread())[0].action === 'read')
  const [{ id, state }] = await desk.unread()
  t.equal(state, 'finished')
  await retrace.post(`${base}/records/${id}/seen`)
  await listed('b marked')
  await desk.on('w2:p1', 'resume')
  await desk.work('w2:p1')
  await listed()

  t.match(await retrace.cli(['mark', 'w1']), { stdout: 'Marked as unread.' })
  await desk.lasts(2100)
  await listed('a marked')
  await desk.enter('w1:p1', 'true')
  await listed()
  t.match(await retrace.cli(['mark']), { code: 2, stderr: 'say what to mark' })
})

t.test('a long command that fails elsewhere is unread, also once its pane has closed', options, async (t) => {
  const desk = await createUnreadDesk(t, { names: ['a', 'b', 'c', 'd'] })
  const { herdr, retrace, base } = desk
  await desk.enter('w4:p1', 'false')
  for (const paneId of ['w1:p1', 'w2:p1']) await desk.start(paneId, `sh -c 'sleep 10.2; echo broke; exit 2'`)
  await desk.start('w3:p1', `sh -c 'sleep 10.1; kill -INT $$'`)
  await desk.lasts(9000)
  await Promise.all(['w1:p1', 'w2:p1', 'w3:p1'].map((paneId) => desk.ended(paneId)))
  await searchIn(retrace).search('')
  await desk.listed('b failed')
  await herdr.call('workspace.close', { workspace_id: 'w2' })
  await desk.inStep()
  const [item] = await desk.unread()
  t.match(item, { action: 'read', line: /^sh -c 'sleep 10.2/ })
  await searchIn(retrace).forget('local', item.commandId)
  t.same([await desk.unread(), (await retrace.get(`${base}/closed`)).items.length], [[], 1])
})

t.test(
  'the picker shows states, marks, and reads what the next key cannot go to',
  needs('bash', 'tmux'),
  async (t) => {
    const desk = await createUnreadDesk(t, { names: ['a', 'b', 'c'] })
    await desk.converse('w2:p1')
    await desk.listed('b finished')
    await desk.on('w2:p1', 'park')
    await desk.begin('w3:p1')
    await desk.ask('w3:p1', 'make')
    await desk.listed('c waiting', 'b finished')
    const picker = await openPicker(desk)
    await picker.shows(/b › 1 .* finished \d+s$/m, /c › 1 .* waiting \d+s$/m)
    await picker.press('BTab')
    await picker.shows(/^> c › 1 +claude: Bash: make .*\n {2}b › 1 +claude: Heard 1 words/m)

    const [, item] = await desk.unread()
    const env = { HERDR_SOCKET_PATH: desk.herdr.socket, RETRACE_UNREAD: JSON.stringify(item) }
    const reader = await inTerminal(desk.home, [...pickerCommand.slice(0, -1), 'reader'], { env })
    await reader.shows(/Heard 1 words/, /enter resume/)
    await desk.listed('c waiting')
    await reader.press('q')
    await reader.shows(/^exit 0$/m)
    t.notOk(await desk.isRunning('w2:p1'))

    const again = await openPicker(desk)
    await again.search('parked')
    await again.press('C-s')
    await desk.listed('c waiting', 'b marked')
  },
)

t.test('a damaged file costs only the states, and nothing old becomes unread', options, async (t) => {
  const desk = await createUnreadDesk(t)
  const { retrace } = desk
  await desk.converse('w2:p1')
  await desk.listed('b finished')
  const file = join(retrace.locations.partitions, (await desk.summary()).uid, 'unread.json')
  await retrace.stop()
  writeFileSync(file, '{"items": [')
  rmSync(`${file}.bak`)
  await retrace.serve()
  await desk.inStep()
  t.match((await retrace.get('/v1/status')).warnings.join(), 'unread.json was damaged')
  await desk.lasts(1000)
  t.same(await desk.states(), [])
  await desk.say('w2:p1')
  await desk.listed('b finished')
  await desk.on('w2:p1', 'forget')
  t.same(await desk.unread(), [])
})

t.test('a forgotten conversation that goes on does not get its first words back', options, async (t) => {
  const desk = await createUnreadDesk(t)
  const [word] = await desk.converse('w2:p1')
  await until(async () => (await desk.conversationIn('w2:p1')).title === word)
  const { sessionId } = await desk.conversationIn('w2:p1')
  await desk.on('w2:p1', 'forget')
  await desk.retrace.cli(['report', 'claude', '--session', sessionId], {
    HERDR_ENV: '1',
    HERDR_PANE_ID: 'w2:p1',
    HERDR_SOCKET_PATH: desk.herdr.socket,
  })
  await desk.say('w2:p1')
  await desk.known('w2:p1')
  t.same(desk.filesWith(word), [])
})

t.test('the next key visits each thing once, the most urgent first, and back returns', options, async (t) => {
  const desk = await createUnreadDesk(t, { names: ['a', 'b', 'c', 'd'] })
  const client = await desk.herdr.attach()
  await desk.link()
  const press = async (key, workspace) => {
    await client.press(key)
    await until(async () => (await desk.focused()).workspace_id === workspace).catch(async () => {
      throw new Error(`${key} did not go to ${workspace}:
${await client.screen()}`)
    })
    t.pass(`${key} goes to ${workspace}`)
  }
  await desk.converse('w2:p1')
  await desk.listed('b finished')
  for (const paneId of ['w4:p1', 'w3:p1']) {
    await desk.begin(paneId)
    await desk.ask(paneId, 'true')
    await until(async () => (await desk.unread()).length === (paneId === 'w4:p1' ? 2 : 3))
  }
  await desk.listed('d waiting', 'c waiting', 'b finished')
  await press('shift+f', 'w4')
  await press('left', 'w1')
  for (const workspace of ['w4', 'w3', 'w2', 'w4']) await press('shift+f', workspace)
  await press('a', 'w2')
  await desk.listed('d waiting', 'c waiting')
  // No notice stands between the two presses.
  await client.press('shift+m')
  await desk.listed('d waiting', 'c waiting', 'b marked')
  await client.press('shift+m')
  await desk.listed('d waiting', 'c waiting')
  await eventually(t, client.screen, 'Marked as')
  for (const pane_id of ['w3:p1', 'w4:p1']) await desk.press(pane_id, '\x03')
  await until(async () => (await desk.states()).every((state) => state.endsWith('cut_off')))
  for (const id of ['w3', 'w4']) await desk.retrace.cli(['mark', id, '--read'])
  await client.press('shift+f')
  await eventually(t, client.screen, 'Nothing is unread.')
})
