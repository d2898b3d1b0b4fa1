import { appendFileSync } from 'node:fs'
import { dirname } from 'node:path'
import t from 'tap'
import { createDesk } from '../../trials/agents/desk.js'
import { openPicker } from '../plugin/picker/scene.js'
import { needs } from '../support/real-shells.js'
import { jsonLines } from '../support/transcripts.js'
import { until } from '../support/until.js'

const options = needs('bash', 'tmux')

t.test(
  'the clock parks an idle agent, and spares a focused one and one with unsent text',
  options,
  async (t) => {
    const desk = await createDesk(t, 'claude', { names: ['a', 'b', 'c'] })
    for (const paneId of ['w1:p1', 'w2:p1', 'w3:p1']) await desk.converse(paneId)
    await desk.draft('w2:p1')
    desk.retrace.configure('park_after_minutes = 0.02')
    await desk.retrace.stop().then(() => desk.retrace.serve())
    const parked = (paneId) =>
      until(async () => (await desk.offers()).find(({ herdrPaneId }) => herdrPaneId === paneId))
    await parked('w3:p1')
    // A second parking of the same agent shows that the clock has come round again for the others.
    const resuming = desk.on('w3:p1', 'resume')
    // The resume takes the focus, and may last long enough for the clock to park the agent that had it.
    await until(async () => (await desk.focused()).pane_id === 'w3:p1', 'the resume to take the focus')
    await desk.visit('w1:p1')
    await resuming
    await parked('w3:p1')
    t.same([await desk.isRunning('w1:p1'), await desk.isRunning('w2:p1')], [true, true])
  },
)

t.test('an agent that was parked just before a shutdown is no loss', options, async (t) => {
  const desk = await createDesk(t, 'claude')
  await desk.converse('w2:p1')
  const startedBy = Date.now()
  await until(() => Date.now() - startedBy > 6000, 'it to have run as long as a server')
  await desk.on('w2:p1', 'park')
  await desk.shows('w2:p1', /Parked: claude.*\nprefix\+d wakes it/)
  await desk.restart()
  t.same([await desk.losses(), (await desk.offers()).map(({ parked }) => parked)], [[], [true]])
})

t.test('while ps gives no answer, parking says so and leaves the agent running', options, async (t) => {
  const desk = await createDesk(t, 'claude')
  await desk.converse('w2:p1')
  const tools = dirname(desk.write('stuck/ps', '#!/bin/sh\nexec sleep 1000\n', 0o755))
  await desk.retrace.stop()
  await desk.retrace.serve([], ['env', `PATH=${tools}:${desk.home.env.PATH}`])
  await desk.inStep().then(() => desk.known('w2:p1'))
  t.match(await desk.on('w2:p1', 'park'), { code: 1, stderr: 'ps did not answer within 2 s. Try again.' })
  t.same([await desk.isRunning('w2:p1'), await desk.offers()], [true, []])
})

t.test('an agent with a scheduled task is left running until that is cancelled', options, async (t) => {
  const desk = await createDesk(t, 'claude')
  await desk.converse('w2:p1')
  const { transcriptPath } = await desk.conversationIn('w2:p1')
  const answer = (content, toolUseResult) => {
    const message = { role: 'user', content: [{ type: 'tool_result', content }] }
    appendFileSync(
      transcriptPath,
      jsonLines([{ type: 'user', message, toolUseResult, timestamp: new Date() }]),
    )
  }
  answer('Scheduled recurring job j1.', { id: 'j1', humanSchedule: 'Every minute', recurring: true })
  t.match(await desk.on('w2:p1', 'park'), { code: 1, stderr: /left running: it has a scheduled task/ })
  answer('Cancelled job j1.', { id: 'j1' })
  t.has(await desk.on('w2:p1', 'park'), { code: 0 })
})

t.test('an agent whose line goes on, or whose pane would close, is not parked', options, async (t) => {
  const desk = await createDesk(t, 'claude')
  await desk.converse('w1:p1', 'claude; touch deployed')
  t.match(await desk.on('w1:p1', 'park'), { code: 1, stderr: /would go on with another command/ })
  await desk.converse('w2:p1', 'exec claude')
  t.match(await desk.on('w2:p1', 'park'), { code: 1, stderr: /pane would close/ })
})

t.test(
  'the actions fork and park the focused pane, and forgetting a conversation drops its offer',
  options,
  async (t) => {
    const desk = await createDesk(t, 'claude')
    const words = await desk.converse('w1:p1')
    await desk.link()
    const invoke = (action_id) => desk.herdr.call('plugin.action.invoke', { plugin_id: 'retrace', action_id })
    await invoke('park')
    const [offer] = await until(async () => (await desk.offers()).length > 0 && desk.offers())
    t.has(
      JSON.parse((await desk.on('w1:p1', 'park', '--json')).stdout),
      { offerId: offer.id },
      'twice is once',
    )
    await invoke('fork')
    await until(() => desk.isRunning('w1:p2'))
    await desk.remembers('w1:p2', words, 'as a fork of a parked one')
    await desk.on('w1:p1', 'forget')
    t.same(await desk.offers(), [])
  },
)

t.test('the picker shows memory, and parks, wakes and forks', options, async (t) => {
  const desk = await createDesk(t, 'claude')
  const words = await desk.converse('w2:p1')
  await until(async () => (await desk.retrace.get('/v1/unread')).items[0])
  await desk.retrace.cli(['mark', 'w2:p1', '--read'])
  const picker = await openPicker(desk)
  await picker.search('claude')
  await picker.shows(/^> b .*claude.* \d+ MB/m, /\^z park +\^o fork/)
  await picker.press('C-z')
  await picker.shows(/^> .*parked · claude/m, /enter wake/)
  t.notOk(await desk.isRunning('w2:p1'))
  await picker.press('Enter')
  await picker.ended()
  const later = await desk.remembers('w2:p1', words, 'woken from the picker')

  const again = await openPicker(desk)
  await again.search('claude')
  await again.press('C-o')
  await again.ended()
  await desk.remembers('w2:p2', later, 'forked from the picker')
})
