import { rmSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../common/release.js'
import { createDesk } from '../../trials/agents/desk.js'
import { createHome } from '../support/home.js'
import { createLinkedHerdrs } from '../support/linked-herdrs.js'
import { createShellScene, needs } from '../support/real-shells.js'
import { retraceIn } from '../support/retrace.js'
import { searchIn } from '../support/search.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { withoutSshd } from '../support/ssh.js'
import { inTerminal } from '../support/tmux.js'
import { answerIn, transcriptOf } from '../support/transcripts.js'
import { eventually, until } from '../support/until.js'

serveInProcess(t)

const options = needs('bash', 'tmux')
const at = new Date(2026, 2, 14, 9, 30).getTime()

async function withoutHerdr(t) {
  const home = createHome(t)
  const talk = transcriptOf(home, 'claude')
  const retrace = retraceIn(home)
  return { home, talk, retrace, show: (...args) => retrace.cli(['show', talk.id, ...args]) }
}

t.test('into a pipe a conversation is Markdown, masked and without codes', async (t) => {
  const { talk, show, retrace } = await withoutHerdr(t)
  const call = { type: 'tool_use', id: 'toolu_1', name: 'Bash', input: { command: 'cd api\nnpm test' } }
  const calling = { role: 'assistant', content: [call] }
  talk.say('Why does it fail?', { at })
  talk.append([{ type: 'assistant', message: calling, timestamp: new Date(at).toISOString() }])
  talk.tool('a result')
  talk.say('It has \x1b]2;owned\x07 and\n\tAPI_TOKEN=f3a9c1d7e5b2a8c4', { role: 'assistant', at })
  await retrace.serve()

  // Until its worker has started, the command says that the conversation is still being indexed.
  const stdout = await until(async () => (await show()).stdout)
  t.match(
    stdout,
    /^# Why does it fail\?\n\nclaude · ~\/project\n\n## You · 2026-03-14 09:30\n\nWhy does it fail\?\n/,
  )
  t.match(stdout, '\n## claude · 2026-03-14 09:30\n\nIt has  and\n\tAPI_TOKEN=<secret>')
  t.notMatch(stdout, /f3a9c1d7|npm test/)
  t.match((await show('--tools')).stdout, /09:30\n\n- Bash `cd api ⏎ npm test`\n\nIt has/)
  t.match(JSON.parse((await show('--last', '1', '--json')).stdout).items, [
    { speaker: 'agent', at: new Date(at).toISOString() },
  ])

  t.match(await show('--last', '0'), { code: 2, stderr: 'whole number' })
  t.match(await retrace.cli(['show', 'nobody']), {
    code: 1,
    stderr: 'Nothing is known by the id or name "nobody"',
  })
})

t.test('a long conversation comes whole, page by page', async (t) => {
  const { talk, show, retrace } = await withoutHerdr(t)
  const said = Array.from({ length: 450 }, (_, index) => `message ${index}`)
  for (const text of said) talk.say(text)
  await retrace.serve()
  await searchIn(retrace).found('message', 'conversation')
  const textsOf = async (...args) =>
    JSON.parse((await show('--json', ...args)).stdout).items.map(({ text }) => text)
  t.same(await textsOf(), said)
  t.same(await textsOf('--last', '300'), said.slice(-300))
  const both = await retrace.send('GET', `/v1/partitions/local/records/${talk.id}/text?before=5&from=0`)
  t.match(both, { status: 400, body: { detail: 'only one' } })
})

t.test('a conversation in an ignored folder is not shown', options, async (t) => {
  const desk = await createDesk(t, 'claude')
  await desk.converse('w2:p1')
  const { id } = await desk.conversationIn('w2:p1')
  desk.retrace.configure('ignore_folders = ["~/b"]')
  const refusal = await until(async () => (await desk.retrace.cli(['show', id])).stderr)
  t.match(refusal, 'ignored folder')
})

t.test("on a terminal it goes to the user's pager", options, async (t) => {
  const { home, talk, retrace } = await withoutHerdr(t)
  talk.say('Hello', { at })
  talk.say('A **bold** answer', { role: 'assistant', at })
  await retrace.serve()
  await searchIn(retrace).found('hello', 'conversation')
  const shownWith = async (PAGER, ...patterns) => {
    const command = [
      'sh',
      '-c',
      '"$@"; echo "exit $?"; read _',
      'sh',
      process.execPath,
      join(packageRoot, 'dist/retrace.js'),
    ]
    return (await inTerminal(home, [...command, 'show', talk.id], { env: { PAGER } })).shows(...patterns)
  }
  t.match(
    await shownWith('cat -v | sed "s/^/paged /"', /exit 0/),
    /^paged claude {2}2026-03-14 09:30\npaged {3}A bold answer$/m,
  )
  t.match(await shownWith('no-such-pager', /exit 1/), 'The pager in PAGER did not start')
})

t.test('every id that is printed for a conversation shows it, and no other', options, async (t) => {
  const desk = await createDesk(t, 'claude')
  const { retrace, herdr, conversationIn } = desk
  const talk = transcriptOf(desk.home, 'claude')
  talk.say('Said before')
  const report = { agent: 'claude', sessionId: talk.id, transcriptPath: talk.path, herdrPaneId: 'w2:p1' }
  const earlier = await retrace.post(`${desk.base}/conversations`, report)
  const [word] = await desk.converse('w2:p1')
  await herdr.call('agent.rename', { target: 'w2:p1', name: 'reviewer' })
  // The reported conversation stays the pane's until retrace hears of the new one.
  const current = await until(async () => {
    const known = await conversationIn('w2:p1')
    return known.id !== earlier.id && known.herdrName && known.transcriptPath && known
  })
  const { id, sessionId, paneId } = current
  answerIn(current, 'Heard 1 words')
  const hit = await searchIn(retrace).found(word, 'conversation')
  const printed = async (...args) => (await retrace.cli(args)).stdout

  for (const each of [id, sessionId, paneId, hit.id, 'w2:p1', 'w2:t1', 'reviewer'])
    t.match(
      await printed('show', each),
      new RegExp(`^## You .*\n\n${word}\n\n## claude .*\n\nHeard 1 words`, 'm'),
      each,
    )
  t.notMatch(await printed('show', 'reviewer', '--last', '1'), '## You')
  t.match(await printed('output', 'w2:p1'), word)
  const first = await printed('output', earlier.id)
  t.same([first.includes('Said before'), first.includes(word)], [true, false])

  t.match(await printed('park', 'reviewer'), 'Parked in w2:p1')
  t.match(await printed('show', 'reviewer', '--last', '1'), 'Heard 1 words')
  t.match(await printed('resume', 'reviewer'), 'resumed in w2:p1')
  await desk.remembers('w2:p1', [word], 'by its name')

  rmSync(earlier.transcriptPath)
  t.match(await retrace.cli(['show', earlier.id]), { code: 1, stderr: 'has no transcript' })
})

t.test('a conversation with no title of its own is listed by its first message', options, async (t) => {
  const desk = await createDesk(t, 'pi')
  const [word] = await desk.converse('w2:p1')
  const listed = async () => (await desk.retrace.cli(['conversations'])).stdout
  await eventually(t, listed, new RegExp(` pi +running .* ${word} `))
})

for (const shell of ['bash', 'zsh', 'fish'])
  t.test(
    `in ${shell}, a command shows its own output, and a pane all of it`,
    needs(shell, 'tmux'),
    async (t) => {
      const scene = await createShellScene(t, { shell })
      const { retrace, enter, write } = scene
      write(
        'bin/tally',
        '#!/bin/sh\necho x >>~/runs\necho "run $(grep -c x ~/runs)"\nexit $(grep -c x ~/runs)\n',
        0o755,
      )
      for (const line of ['tally', 'echo between', 'tally']) await enter('w2:p1', line)
      const hits = await until(async () => {
        const hits = await searchIn(retrace).search('tally', { kind: 'command' })
        return hits.length === 2 && hits.every(({ exitStatus }) => exitStatus) && hits
      })
      const printed = async (...args) => (await retrace.cli(['show', ...args])).stdout
      for (const { id, exitStatus } of hits) t.equal(await printed(id), `run ${exitStatus}\n`)
      t.match(await printed('w2:p1'), /\$ tally\nrun 1\n\$ echo between\nbetween\n\$ tally\nrun 2\n/)
      t.equal(await printed('w2:p1', '--last', '2'), 'run 2\n$\n')
    },
  )

t.test(
  "another host's things are shown by their ids, and never by herdr's",
  { skip: withoutSshd },
  async (t) => {
    const { there, here } = await createLinkedHerdrs(t)
    await there.herdr.type('w2:p1', 'echo from afar')
    const { id } = await there.pane('w2:p1')
    const talk = transcriptOf(there.home, 'claude')
    talk.say('Said over there')
    await searchIn(there.retrace).found('said', 'conversation')
    const show = (...args) => here.retrace.cli(['show', ...args], { HERDR_SOCKET_PATH: here.herdr.socket })
    await eventually(t, async () => (await show(id)).stdout, 'from afar')
    t.match((await show(talk.id)).stdout, 'Said over there')
    t.match(await show('w2:p1'), { code: 1, stderr: 'Nothing is known' })
    t.match((await show('w2:p1', '--partition', 'ssh:devbox')).stdout, 'from afar')
  },
)
