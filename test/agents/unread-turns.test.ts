import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { isAlive } from '../../server/platform/processes.js'
import { createUnreadDesk } from '../../trials/agents/unread-desk.js'
import { needs } from '../support/real-shells.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { answerIn } from '../support/transcripts.js'
import { eventually, until } from '../support/until.js'

serveInProcess(t)

const options = needs('bash')

t.test('parking by the clock keeps the state, and so does a resume that herdr types', options, async (t) => {
  const desk = await createUnreadDesk(t)
  await desk.converse('w2:p1')
  answerIn(
    await desk.conversationIn('w2:p1'),
    '## Done\n\nNow **all 12** pass:\n- `a/**/*.ts` is [fixed](http://x)',
  )
  await desk.listed('b finished')
  desk.retrace.configure('park_after_minutes = 0.02')
  await until(async () => (await desk.offers()).length > 0 && !(await desk.isRunning('w2:p1')), 'the parking')
  t.match(await desk.unread(), [
    { state: 'finished', action: 'read', line: 'Done Now all 12 pass: a/**/*.ts is fixed' },
  ])

  desk.retrace.configure('park_after_minutes = 0')
  await desk.shows('w2:p1', /Parked: /)
  await desk.start('w2:p1', `claude --resume ${(await desk.conversationIn('w2:p1')).sessionId}`)
  t.same(await desk.states(), ['b finished'])
})

t.test('a turn of which herdr and the screen show nothing is in the list', options, async (t) => {
  const desk = await createUnreadDesk(t, { settings: 'keep_last_lines = "never"' })
  await desk.converse('w2:p1')
  await desk.listed('b finished')
  await desk.retrace.cli(['mark', 'w2:p1', '--read'])
  // Past the looks that follow an agent's start.
  await desk.lasts(10_500)
  answerIn(await desk.conversationIn('w2:p1'), 'One more thing.')
  await eventually(t, async () => (await desk.unread()).map(({ line }) => line), ['One more thing.'])
})

t.test('an agent with no adapter gets its state from herdr, and no line', options, async (t) => {
  const desk = await createUnreadDesk(t)
  desk.write('bin/cline', '#!/bin/sh\nwhile read -r line; do clear; echo "$line"; done\n', 0o755)
  const shows = (text, status) => desk.herdr.type('w2:p1', text).then(() => desk.reaches('w2:p1', status))
  await desk.start('w2:p1', 'cline')
  await shows('Do you want to proceed?', /blocked/)
  await desk.listed('b waiting')
  await desk.lasts(2100)
  await shows('esc to interrupt', /working/)
  await desk.listed()
  await shows('Done.', /idle|done/)
  await desk.listed('b finished')
  t.match(
    (await desk.unread()).map(({ agent, line }) => `${agent} ${line}`),
    ['cline undefined'],
  )
  await shows('esc to interrupt', /working/)
  await desk.listed()
  await desk.herdr.call('pane.close', { pane_id: 'w2:p1' })
  await eventually(t, desk.states, ['b cut_off'])
})

t.test("a server's first answer has what happened while none ran", options, async (t) => {
  const desk = await createUnreadDesk(t, { names: ['a', 'b', 'c'] })
  await Promise.all([desk.converse('w2:p1'), desk.converse('w3:p1')])
  const finish = await desk.work('w2:p1')
  await desk.listed('c finished')
  await desk.retrace.stop()
  await finish()
  await desk.ask('w3:p1', 'make')
  await desk.retrace.serve()
  t.same(await desk.states(), ['c waiting', 'b finished'])
})

t.test(
  "a reply is read where herdr's start has put the user, and an older one is not",
  options,
  async (t) => {
    const desk = await createUnreadDesk(t)
    await desk.converse('w1:p1')
    await desk.listed('a finished')
    await desk.reboot()
    await desk.seen()
    await desk.lasts(2100)
    await desk.visit('w2')
    t.same(await desk.states(), ['a finished'])
    const [older] = await desk.unread()

    await desk.visit('w1')
    await desk.reboot()
    await desk.on('w1:p1', 'resume')
    await desk.say('w1:p1')
    // The older state shows the new line too.
    const isNew = ({ since, line }) => since > older.since && line === 'Heard 2 words.'
    await until(async () => (await desk.unread()).some(isNew), 'the new reply to be unread')
    await desk.lasts(2100)
    await desk.visit('w2')
    await eventually(t, desk.states, [])
  },
)

t.test(
  'a turn is found after a power cut, though its agent was only on record, and only once',
  options,
  async (t) => {
    const desk = await createUnreadDesk(t)
    const { retrace } = desk
    await desk.converse('w2:p1')
    const file = join(retrace.locations.partitions, (await desk.summary()).uid, 'unread.json')
    await retrace.stop()
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), items: [], turns: [] }))
    await desk.say('w2:p1')
    const job = await desk.jobIn('w2:p1')
    await desk.herdr.crash()
    await until(() => !job.some(isAlive), 'the agent to have gone')
    await retrace.serve()
    await eventually(t, desk.states, ['b finished'])
    await retrace.cli(['mark', (await desk.unread())[0].id, '--read'])
    await retrace.stop()
    await retrace.serve()
    t.same(await desk.states(), [])
  },
)

t.test('the next key goes on from the reader', options, async (t) => {
  const desk = await createUnreadDesk(t, { names: ['a', 'b', 'c', 'd'] })
  const client = await desk.herdr.attach()
  await desk.link()
  for (const [index, paneId] of ['w2:p1', 'w3:p1', 'w4:p1'].entries()) {
    await desk.converse(paneId)
    await until(async () => (await desk.unread()).length > index)
  }
  for (const pane_id of ['w2:p1', 'w3:p1']) await desk.herdr.call('pane.close', { pane_id })
  await desk.inStep()
  for (const [word, left] of [
    ['codeword1', 2],
    ['codeword2', 1],
  ]) {
    await client.press('shift+f')
    await eventually(t, client.screen, new RegExp(`${word}[^]*prefix\\+shift\\+f next`))
    await until(async () => (await desk.unread()).length === left)
  }
  await client.press('shift+f')
  await eventually(t, async () => (await desk.focused()).pane_id, 'w4:p1')
  t.notMatch(await client.screen(), 'esc back')
})
