import t from 'tap'
import { createAccount } from '../../../support/reader.js'

const now = Date.now()
const line = (type, content, more = {}) => ({
  type,
  message: { role: type, content },
  timestamp: new Date(now).toISOString(),
  cwd: '/work',
  sessionId: 's1',
  ...more,
})
const user = (content, more?) => line('user', content, more)
const text = (text) => ({ type: 'text', text })
const agent = (part, more?) => line('assistant', [part], more)
const call = (name, input) => agent({ type: 'tool_use', name, input })
const result = (content, toolUseResult) =>
  user([{ tool_use_id: 't1', type: 'tool_result', content }], { toolUseResult })
const attached = (attachment) => ({ type: 'attachment', attachment, timestamp: new Date(now).toISOString() })
const command = (name, words = '') =>
  user(
    `<command-name>/${name}</command-name>\n<command-message>${name}</command-message>\n<command-args>${words}</command-args>`,
  )
const notice = (id, more) =>
  user(`<task-notification>\n<task-id>${id}</task-id>\n${more}\n</task-notification>`)

function read(t, lines) {
  const account = createAccount(t, 'claude')
  account.write('projects/-work/s1.jsonl', lines)
  return { ...account.readAll()[0], found: account.find('s1'), reader: account.reader }
}

t.test("the user's words count wherever they are filed", async (t) => {
  const { said } = read(t, [
    user([
      text('<ide_opened_file>a.ts</ide_opened_file>'),
      text('fix it<system-reminder>Be brief.</system-reminder>'),
    ]),
    attached({ type: 'queued_command', prompt: 'not that one', commandMode: 'prompt' }),
    attached({ type: 'queued_command', prompt: [{ type: 'image' }, text('this one')] }),
    result(
      "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nuse pnpm",
      'Error',
    ),
    call('AskUserQuestion', { questions: [{ question: 'Which port?' }] }),
    result('User has answered your questions: "Which port?"="8080"', { answers: { 'Which port?': '8080' } }),
    user(
      '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>12</command-args>',
    ),
    command('compact', 'keep the plan'),
    user('<bash-input>git status</bash-input>'),
    user('<div> is not closed, and <system-reminder> is a tag'),
  ])
  t.same(said, [
    'user: fix it',
    'user: not that one',
    'user: this one',
    'user: use pnpm',
    'agent: Which port? [AskUserQuestion Which port?]',
    'user: 8080',
    'user: /review 12',
    'user: /compact keep the plan',
    'user: [shell $ git status]',
    'user: <div> is not closed, and <system-reminder> is a tag',
  ])
})

t.test('what Claude Code wrote itself is no speech, and no sign of an unknown form', async (t) => {
  const { said, givesNothing } = read(t, [
    { type: 'mode', mode: 'normal', sessionId: 's1' },
    { type: 'file-history-snapshot', snapshot: {} },
    command('clear'),
    command('model', 'opus'),
    user('<local-command-stdout>Set</local-command-stdout>'),
    user('<bash-stdout>clean</bash-stdout><bash-stderr></bash-stderr>'),
    user('This session is being continued.', { isCompactSummary: true }),
    user('check the build', { isMeta: true }),
    user('Done.', { origin: { kind: 'task-notification' } }),
    user([text('[Request interrupted by user]')]),
    notice('b1', '<status>completed</status>'),
    attached({ type: 'queued_command', prompt: 'Done.', commandMode: 'task-notification' }),
    agent(text('of a subagent'), { isSidechain: true }),
    { type: 'assistant', message: { model: '<synthetic>', content: [text('No response requested.')] } },
  ])
  t.strictSame([said, givesNothing], [[], undefined])
  t.ok(read(t, [command('clear'), { type: 'turn', sessionId: 's1', text: 'hello' }]).givesNothing)
})

t.test('a tool call gives its command and its files, and never its result', async (t) => {
  const { said } = read(t, [
    agent({ type: 'thinking', thinking: 'hm' }),
    call('Bash', { description: 'Test', command: 'npm test' }),
    result('1 failed', { stdout: '1 failed' }),
    result('The user table is empty', {}),
    call('Read', { file_path: '/work/a.ts' }),
    call('Edit', { file_path: '/work/a.ts', old_string: 'a', new_string: 'b' }),
    call('NotebookEdit', { notebook_path: '/work/n.ipynb' }),
    call('Grep', { path: 'src', pattern: 'retry' }),
  ])
  t.same(said, [
    'agent: [Bash $ npm test]',
    'agent: [Read /work/a.ts]',
    'agent: [Edit > /work/a.ts]',
    'agent: [NotebookEdit > /work/n.ipynb]',
    'agent: [Grep retry]',
  ])
})

t.test("the title is the chosen one, else the agent's, else the first message", async (t) => {
  const said = [command('clear'), user('Why does\nlogin fail?'), user('And logout?')]
  const [automatic, chosen] = [
    { type: 'ai-title', aiTitle: 'Login' },
    { type: 'custom-title', customTitle: 'Mine' },
  ]
  const titles = [said, [automatic, ...said], [...said, chosen, automatic]].map((lines) => {
    const { title, found } = read(t, lines)
    return [title, found.title]
  })
  t.same(
    titles,
    ['Why does login fail?', 'Login', 'Mine'].map((title) => [title, title]),
  )
})

t.test('a branch and a fork know their parent, and a cleared session has none', async (t) => {
  const parentOf = (...lines) => read(t, lines).found.parentSessionId
  const copied = [user('hi'), agent(text('Hello'), { session_id: 's0' })]
  t.equal(parentOf(user('hi', { forkedFrom: { sessionId: 's0' } })), 's0')
  t.equal(parentOf(...copied), 's0')
  t.equal(parentOf(command('clear'), ...copied), undefined)
  t.equal(parentOf(agent(text('Hello'), { session_id: 's1' }), ...copied), undefined)
})

t.test('a task is live until it ends, is cancelled or expires', async (t) => {
  const job = (id, more) =>
    result('Scheduled', { id, humanSchedule: 'Every minute', recurring: true, ...more })
  const shell = result('Running', { backgroundTaskId: 'b1' })
  const wake = (scheduledFor) => result('Next wakeup', { scheduledFor })
  const cases = {
    scheduled: [
      [job('j1')],
      [job('j1'), job('j2'), result('Cancelled job j2.', { id: 'j2' })],
      [job('j1', { recurring: false, nextFireAt: now + 600_000 })],
      [wake(now + 600_000)],
      [attached({ type: 'session_cron_carry', otherArmed: [{ id: 'j1' }] })],
    ],
    background: [
      [shell],
      [result('Launched', { status: 'async_launched', agentId: 'a1' })],
      [result('Started', { taskId: 'm1', timeoutMs: 9 }), notice('m1', '<event>up</event>')],
    ],
    none: [
      [job('j1'), result('Cancelled job j1.', { id: 'j1' })],
      [job('j1', { recurring: false, nextFireAt: now - 600_000 })],
      [{ ...job('j1'), timestamp: '2020-01-01T00:00:00Z' }],
      [wake(now + 600_000), wake(0)],
      [shell, notice('b1', '<status>completed</status>')],
      [shell, result('Stopped', { task_id: 'b1' })],
      [{ ...shell, timestamp: new Date(now - 60_000).toISOString() }],
      [user('What is "backgroundTaskId": "b1"?')],
    ],
  }
  for (const [expected, transcripts] of Object.entries(cases))
    for (const [index, lines] of transcripts.entries()) {
      const { reader, found } = read(t, lines)
      t.equal(reader.liveTask(found, now - 1000), expected, `${expected} ${index}`)
    }
})
