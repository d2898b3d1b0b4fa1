import t from 'tap'
import { createDesk } from '../../../trials/agents/desk.js'
import { createShellScene, needs } from '../../support/real-shells.js'
import { searchIn } from '../../support/search.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { answerIn, transcriptOf } from '../../support/transcripts.js'
import { until } from '../../support/until.js'
import { openPicker } from './scene.js'

serveInProcess(t)

const options = needs('bash', 'tmux')

t.test('a conversation is read at its match, moved through, and resumed', options, async (t) => {
  const desk = await createDesk(t, 'claude')
  const talk = transcriptOf(desk.home, 'claude', { cwd: desk.home.directory('b') })
  const at = new Date(2026, 2, 14, 9, 30).getTime()
  const call = (command) => ({
    type: 'assistant',
    message: {
      role: 'assistant',
      content: [{ type: 'tool_use', id: command, name: 'Bash', input: { command } }],
    },
    timestamp: new Date(at).toISOString(),
  })
  talk.say('Begin with codeword77', { at })
  for (let turn = 1; turn <= 150; turn++) {
    talk.say(turn === 10 ? 'A first walrus' : `Question ${turn}`, { at })
    if (turn === 70) talk.append([call('npm test'), call('git diff')])
    const answer = turn === 70 ? 'The **walrus** has tusks \x1b]2;owned\x07' : `Answer ${turn}`
    talk.say(answer, { role: 'assistant', at })
  }
  await searchIn(desk.retrace).found('tusks', 'conversation')
  const picker = await openPicker(desk)
  await picker.type('walrus tusks')
  await picker.shows(/enter resume +\^r read/, /^ {2}The walrus has tusks$/m)
  await picker.press('C-r')
  t.match(
    await picker.shows(/^Begin with codeword77 · claude · ~\/b$/m),
    /^You {2}2026-03-14 09:30\n┃ Question 70\n\nclaude .*\n {2}▸ 2 tool calls: Bash\n\n {2}The walrus has tusks$/m,
  )
  t.not(await picker.format('pane_title'), 'owned')
  await picker.press('t')
  await picker.shows(/▾ Bash npm test\n {2}▾ Bash git diff/)
  await picker.press('n', 'n')
  await picker.shows(/No match below/)
  await picker.press('N')
  await picker.shows(/┃ A first walrus/)
  await picker.press('G')
  await picker.shows(/Answer 150\nenter resume/)
  await picker.press('Up')
  t.notMatch(await picker.shows(/↑↓ more/), 'Answer 150')
  await picker.type('/question 33')
  await picker.press('Enter')
  await picker.shows(/┃ Question 33/)
  await picker.press('g')
  await picker.shows(/^─+ ↓ more\nYou .*\n┃ Begin/m)
  await picker.press('Escape')
  await picker.shows(/^\/ walrus tusks/)
  await picker.press('C-r')
  await picker.shows(/esc back/)
  await picker.press('Enter')
  await picker.ended()
  await desk.remembers((await desk.focused()).pane_id, ['codeword77'], 'from the reader')
})

t.test("the same key reads a command's own output, and a pane's at the hit", options, async (t) => {
  const scene = await createShellScene(t)
  scene.write('bin/check', '#!/bin/sh\nseq 100\necho "FAIL login"\nseq 200 300\n', 0o755)
  for (const [line, end] of [
    ['check', /300\n\$/],
    ['echo after$$', /after\d+\n\$/],
  ]) {
    await scene.prompt('w2:p1')
    await scene.herdr.type('w2:p1', line)
    await scene.shows('w2:p1', end)
  }
  await searchIn(scene.retrace).found('FAIL', 'output')
  const picker = await openPicker(scene)
  await picker.type('check')
  await picker.shows(/^> .*\$ check/m, / {2}299\n {2}300\nenter go there/)
  await picker.press('S-Up')
  await picker.shows(/^> .*\$ check/m, / {2}298\n {2}299\nenter/)
  await picker.press('C-r')
  await picker.shows(/^check · exit 0/, /line 1 of 202/)
  await picker.press('End')
  await picker.shows(/^300\nenter/m)
  await picker.press('q', 'C-u')
  await picker.type('FAIL')
  await picker.shows(/^> .*FAIL login/m)
  await picker.press('C-r')
  t.match(await picker.shows(/esc back/), /^b › 1[^]*^100\nFAIL login\n200$/m)
})

t.test('a conversation has one row, with its last exchange as the preview', options, async (t) => {
  const desk = await createDesk(t, 'claude', { names: ['a', 'b', 'c'] })
  const [word] = await desk.converse('w2:p1')
  const { title } = await until(async () => {
    const conversation = await desk.conversationIn('w2:p1')
    return conversation.title && conversation
  })
  answerIn(await desk.conversationIn('w2:p1'), 'Heard 1 words')
  await searchIn(desk.retrace).found(word, 'conversation')
  const rowsFor = async (...patterns) => {
    const picker = await openPicker(desk)
    await picker.type(word)
    const screen = await picker.shows(
      new RegExp(`^ {2}You +${word}\n {2}claude +Heard 1 words`, 'm'),
      ...patterns,
    )
    return {
      picker,
      rows: screen
        .split('\n──')[0]
        .split('\n')
        .slice(1)
        .filter((row) => row.includes(title)),
    }
  }
  const running = await rowsFor(/enter go/)
  t.equal(running.rows.length, 1)
  await running.picker.press('BTab', 'BTab')
  await running.picker.shows(/\[text\] unread\nTEXT.*\n> /, /enter go /)

  await desk.on('w2:p1', 'park')
  const { picker, rows } = await rowsFor(/enter wake/)
  t.match(rows.join('\n'), /^> .*parked · claude.*$/)
  await picker.press('Enter')
  await picker.ended()
  await desk.known('w2:p1')

  await desk.herdr.call('workspace.close', { workspace_id: 'w2' })
  await desk.inStep()
  t.equal((await rowsFor(/enter reopen/)).rows.length, 1)
})

t.test('a fork says whose it is', options, async (t) => {
  const desk = await createDesk(t, 'claude')
  await desk.converse('w2:p1')
  const { herdrPaneId } = JSON.parse((await desk.on('w2:p1', 'fork', '--json')).stdout)
  await desk.ready(herdrPaneId)
  t.match((await desk.retrace.cli(['show', herdrPaneId])).stderr, 'Nothing has been said in this fork yet')
  await desk.say(herdrPaneId)
  await desk.known(herdrPaneId)
  const { id, title } = await until(async () => {
    const conversation = await desk.conversationIn('w2:p1')
    return conversation.title && conversation
  })
  t.match((await desk.retrace.cli(['conversations'])).stdout, `(fork of ${id})`)
  const picker = await openPicker(desk)
  const screen = await picker.shows(/fork of/)
  t.match(screen, `claude fork of "${title}"`)
  t.match(screen, `claude "${title}"`)
  t.match((await desk.on(herdrPaneId, 'show')).stdout, `claude · fork of "${title}"`)
})
