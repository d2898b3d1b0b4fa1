import { createHash } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import t from 'tap'
import { accountOf, adapters } from '../../../../server/agents/adapters.js'
import { listTranscripts } from '../../../../server/agents/reading/listing.js'
import { TranscriptReader } from '../../../../server/agents/reading/reader.js'
import { listedVariables } from '../../../../server/shells/listed-variables.js'
import { createHome } from '../../../support/home.js'

const timestamp = '2026-03-01T09:00:00.000Z'
const text = (text) => [{ type: 'text', text }]
const lines = (...entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')

function summaryOf({ speaker, text, tools = [] }) {
  const calls = tools.map(({ command, files }) => (command ? `ran ${command}` : `edited ${files}`))
  return `${speaker}: ${[text || [], calls].flat().join(', ')}`
}

/** Writes files into a home. Returns what an agent's account lists, each found again by its id and read. */
function homeWith(t, files) {
  const home = createHome(t).path
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true })
    writeFileSync(join(home, name), typeof content === 'string' ? content : JSON.stringify(content, null, 2))
  }
  const reader = new TranscriptReader()
  return (agent, folder?) => {
    const account = { agent, account: folder ? join(home, folder) : accountOf(agent, undefined, home) }
    return listTranscripts(account).map(({ sessionId }) => {
      const found = reader.find(account, sessionId).transcript
      const [forwards, backwards] = [{ from: 0 }, {}].map((from) =>
        reader.page(found, { ...from, limit: 99, withTools: true }).messages.map(summaryOf),
      )
      t.same(backwards, forwards, 'it reads the same from both ends')
      return { ...found, said: forwards }
    })
  }
}

const exchange = ['user: Fix it', 'agent: On it, edited a.ts, ran make']

t.test('Gemini CLI: lines of changes, an older whole file, and one in which nothing was said', async (t) => {
  const chats = '.gemini/tmp/app/chats'
  const asked = { id: '1', timestamp, type: 'user', content: [{ text: 'Fix it' }] }
  const reply = { id: '2', timestamp, type: 'gemini', content: 'On it' }
  const toolCalls = [
    { name: 'replace', args: { file_path: 'a.ts' }, result: 'a result' },
    { name: 'run_shell_command', args: { command: 'make' } },
  ]
  const context = { id: '0', type: 'user', content: [{ text: '<session_context>\nlinux' }] }
  const user = (id, text, more = {}) => ({ id, type: 'user', content: [{ text }], ...more })
  const read = homeWith(t, {
    '.gemini/tmp/app/.project_root': '/work/app',
    [`${chats}/session-4-unbegun1.jsonl`]: lines({ sessionId: 'unbegun1-0' }, context, { $set: {} }),
    [`${chats}/session-3-changing.json`]: { sessionId: 'changing-0', messages: [asked] },
    [`${chats}/session-3-changing.jsonl`]: lines(
      { sessionId: 'changing-0' },
      context,
      asked,
      reply,
      { $set: { summary: 'A fix' } },
      { ...reply, toolCalls },
      user(
        '3',
        'I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:\nb.ts',
      ),
      user('4', '<state_snapshot>All so far</state_snapshot>'),
      { id: '5', type: 'gemini', content: [{ text: 'Got it. Thanks for the additional context!' }] },
      { ...asked, id: '6' },
      { $patch: { removeIds: ['1', '2'] } },
      user('7', 'See @b.ts\n--- Content from referenced files ---\nits text'),
      { ...asked, id: '8' },
    ),
    [`${chats}/session-2-snapshot.jsonl`]: lines(
      { sessionId: 'snapshot-0' },
      { $set: { messages: [asked, { ...reply, toolCalls }] } },
      { $set: { messages: [asked, reply] } },
    ),
    [`${chats}/session-1-wholeone.json`]: {
      sessionId: 'wholeone-0',
      messages: [asked, { ...reply, toolCalls }],
    },
  })
  const found = read('gemini')
  t.same(
    found.map(({ sessionId, cwd, title, said }) => [sessionId, cwd, title, said]),
    [
      ['changing-0', '/work/app', 'A fix', [...exchange, 'user: ran ls', 'user: See @b.ts', 'user: Fix it']],
      ['snapshot-0', '/work/app', 'Fix it', exchange],
      ['wholeone-0', '/work/app', 'Fix it', exchange],
    ],
  )
})

t.test('Copilot CLI: a folder or an older file, without what a skill or a subagent said', async (t) => {
  const event = (type, data) => ({ type, data, timestamp })
  const events = lines(
    event('session.start', { context: { cwd: '/work/app' } }),
    event('user.message', { content: 'Fix it', transformedContent: '<now/> Fix it' }),
    event('user.message', { content: 'A skill', source: 'skill-pdf' }),
    event('assistant.message', {
      content: 'On it',
      toolRequests: [
        { name: 'edit', arguments: { path: 'a.ts' } },
        { name: 'bash', arguments: '{"command":"make"}' },
      ],
    }),
    event('assistant.message', { content: 'A subagent', parentToolCallId: 'call' }),
  )
  const found = homeWith(t, {
    '.copilot/session-state/new/events.jsonl': events,
    '.copilot/session-state/new/workspace.yaml': `id: new\nname: 'Don''t: panic'\nuser_named: true\n`,
    '.copilot/session-state/old.jsonl': events,
  })('copilot')
  t.same(
    found.map(({ sessionId, cwd, title, titleKind, said }) => [sessionId, cwd, title, titleKind, said]),
    [
      ['old', '/work/app', 'Fix it', 'first message', exchange],
      ['new', '/work/app', "Don't: panic", 'chosen', exchange],
    ],
  )
})

t.test('Qwen Code: a fork, records that have lost their line feed, and an archived one', async (t) => {
  const record = (type, parts, more = {}) => ({
    uuid: '1',
    timestamp,
    type,
    cwd: '/work/app',
    message: { parts },
    ...more,
  })
  const records = lines(
    record('user', [{ text: 'Fix it' }, { text: '<qwen:user-prompt-submit-context>x' }], {
      forkedFrom: { sessionId: 'parent' },
    }),
    record('assistant', [
      { text: 'A thought', thought: true },
      { text: 'On it' },
      { functionCall: { name: 'edit', args: { file_path: 'a.ts' } } },
      { functionCall: { name: 'run_shell_command', args: { command: 'make' } } },
    ]),
    record('user', [{ text: 'A task has ended' }], { subtype: 'notification' }),
    record('user', [{ text: 'Stop at }{"uuid":"' }], { subtype: 'mid_turn_user_message' }),
    record('system', [], { subtype: 'custom_title', systemPayload: { customTitle: 'A fix' } }),
  )
  const found = homeWith(t, {
    '.qwen/projects/-work-app/chats/glued.jsonl': records.replaceAll('}\n{', '}{'),
    '.qwen/projects/-work-app/chats/archive/away.jsonl': records,
  })('qwen')
  const said = [...exchange, 'user: Stop at }{"uuid":"']
  t.same(
    found.map((each) => [
      each.sessionId,
      each.isArchived,
      each.cwd,
      each.title,
      each.parentSessionId,
      each.said,
    ]),
    [
      ['glued', undefined, '/work/app', 'A fix', 'parent', said],
      ['away', true, '/work/app', 'A fix', 'parent', said],
    ],
  )
})

t.test(
  "omp: its profiles are read, and its files are told from pi's in a folder that both use",
  async (t) => {
    const message = (role, content, more = {}) => ({
      type: 'message',
      timestamp,
      message: { role, content, ...more },
    })
    const pis = lines({ type: 'session', id: '1', cwd: '/work/app' }, message('user', text('Fix it')))
    const omps =
      lines({ type: 'title', title: 'A fix', source: 'user' }) +
      pis +
      lines(
        message('user', text('A reminder'), { attribution: 'agent' }),
        message('assistant', [
          ...text('On it'),
          { type: 'toolCall', name: 'edit', arguments: { input: '[a.ts#A564]\nPUT 1.=1:\n+x' } },
          { type: 'toolCall', name: 'bash', arguments: { command: 'make' } },
        ]),
      )
    const read = homeWith(t, {
      '.omp/agent/sessions/-app/1_a.jsonl': omps,
      '.omp/profiles/work/agent/sessions/-app/1_b.jsonl': omps,
      '.local/share/omp/sessions/-app/1_c.jsonl': omps,
      'x/both/agent.db': '',
      'x/both/settings.json': {},
      'x/both/sessions/--app--/1_omp.jsonl': omps,
      'x/both/sessions/--app--/1_pi.jsonl': pis,
      'x/own/agent.db': '',
      'x/own/sessions/--app--/1_untitled.jsonl': pis,
    })
    t.same(
      read('omp').map(({ title, said }) => [title, said]),
      Array(3).fill(['A fix', exchange]),
    )
    const names = (...account) => read(...account).map(({ path }) => /_(\w+)\.jsonl/.exec(path)[1])
    t.same(
      [names('omp', 'x/both'), names('pi', 'x/both'), names('omp', 'x/own'), names('pi', 'x/own')],
      [['omp'], ['pi'], ['untitled'], []],
    )
  },
)

const calls = (edit, shell) => [
  { type: 'tool_use', name: edit, input: { path: 'a.ts' } },
  { type: 'tool_use', name: shell, input: { command: 'make' } },
]

t.test(
  "Cursor: lines and the older plain text, with the folder and title from the chat's own file",
  async (t) => {
    const transcript = lines(
      { role: 'user', message: { content: text('<rules>x</rules>\n<user_query>\nFix it\n</user_query>') } },
      {
        role: 'assistant',
        message: { content: [...text('On it\n\n[REDACTED]'), ...calls('StrReplace', 'Shell')] },
      },
    )
    const found = homeWith(t, {
      '.cursor/projects/work-app/.workspace-trusted': { workspacePath: '/work/app' },
      '.cursor/projects/work-app/agent-transcripts/b/b.jsonl': transcript,
      '.cursor/projects/work-app/agent-transcripts/b/subagents/child.jsonl': transcript,
      [`.cursor/chats/${createHash('md5').update('/work/app').digest('hex')}/b/meta.json`]: {
        title: 'A fix',
      },
      '.cursor/projects/work-site/agent-transcripts/a.jsonl': transcript,
      '.cursor/chats/hash/a/meta.json': { cwd: '/work/site' },
      '.cursor/projects/work-app/agent-transcripts/old.txt':
        'user:\n<user_query>\nFix it\n</user_query>\n\nassistant:\n[Thinking] Hm\nOn it\n[Tool call] Write\n  path: a.ts\n' +
        '[Tool result] Write\n  a result\n\n[Tool call] Shell\n  command: make\n',
    })('cursor')
    t.same(
      found.map(({ sessionId, cwd, title, said }) => [sessionId, cwd, title, said]),
      [
        ['b', '/work/app', 'A fix', exchange],
        ['a', '/work/site', 'Fix it', exchange],
        ['old', '/work/app', 'Fix it', exchange],
      ],
    )
  },
)

t.test('Droid: a session, and a log of a headless run', async (t) => {
  const message = (role, content) => ({ type: 'message', timestamp, message: { role, content } })
  const found = homeWith(t, {
    '.factory/sessions/-work-app/b.jsonl': lines(
      { type: 'session_start', title: 'A fix', cwd: '/work/app' },
      message('user', text('<system-reminder>\nBe brief\n</system-reminder>\n\nFix it')),
      message('assistant', [...text('On it'), ...calls('Edit', 'Execute')]),
      message('user', [{ type: 'tool_result', content: 'a result' }]),
    ),
    '.factory/sessions/a.jsonl': lines(
      { type: 'system', cwd: '/work/app' },
      { type: 'message', role: 'user', text: 'Fix it' },
      { type: 'tool_call', toolName: 'Execute', parameters: { command: 'make' } },
      { type: 'completion', finalText: 'Done' },
    ),
  })('droid')
  t.same(
    found.map(({ sessionId, cwd, title, said }) => [sessionId, cwd, title, said]),
    [
      ['b', '/work/app', 'A fix', exchange],
      ['a', '/work/app', 'Fix it', ['user: Fix it', 'agent: ran make', 'agent: Done']],
    ],
  )
})

t.test("Kimi: the main agent's lines, without reminders and thoughts", async (t) => {
  const said = (content, kind) => ({
    type: 'context.append_message',
    message: { role: 'user', content, origin: { kind } },
  })
  const event = (event) => ({ type: 'context.append_loop_event', event, time: Date.parse(timestamp) })
  const wire = lines(
    said(text('Fix it'), 'user'),
    said(text('A reminder'), 'injection'),
    event({ type: 'content.part', part: { type: 'think', text: 'A thought' } }),
    event({ type: 'content.part', part: text('On it')[0] }),
    event({ type: 'tool.call', name: 'Edit', args: { path: 'a.ts' } }),
  )
  const session = '.kimi-code/sessions/wd_app/session_1'
  const found = homeWith(t, {
    [`${session}/state.json`]: { workDir: '/work/app', title: 'A fix' },
    [`${session}/agents/main/wire.jsonl`]: wire,
    [`${session}/agents/agent-0/wire.jsonl`]: wire,
  })('kimi')
  t.same(
    found.map(({ sessionId, cwd, title, lastAt, said }) => [sessionId, cwd, title, lastAt, said]),
    [
      [
        'session_1',
        '/work/app',
        'A fix',
        Date.parse(timestamp),
        ['user: Fix it', 'agent: On it', 'agent: edited a.ts'],
      ],
    ],
  )
})

t.test("every agent's account is stored with its launch", async (t) => {
  const variables = [...adapters.values()].flatMap(({ accountVariable }) => accountVariable ?? [])
  t.same(
    variables.filter((name) => !listedVariables([]).includes(name)),
    [],
  )
})

t.test('a schedule of Copilot CLI or Qwen Code is live until it is cancelled or has expired', async (t) => {
  const now = new Date().toISOString()
  const liveTask = (agent, name, ...entries) => {
    const [found] = homeWith(t, { [name]: lines(...entries) })(agent)
    return new TranscriptReader().liveTask(found, Date.now() - 60_000)
  }
  const copilot = (...events) =>
    liveTask(
      'copilot',
      '.copilot/session-state/a/events.jsonl',
      ...events.map(([type, data]) => ({ type, data, timestamp: now })),
    )
  const [every, subagent] = [
    ['session.schedule_created', { id: 1, recurring: true }],
    ['subagent.started', { toolCallId: 'a' }],
  ]
  t.equal(copilot(every, ['session.schedule_rearmed', { id: 1 }]), 'scheduled')
  t.equal(copilot(every, ['session.schedule_cancelled', { id: 1 }]), 'none')
  t.equal(
    copilot(['session.schedule_created', { id: 1, recurring: false, at: Date.parse(timestamp) }]),
    'none',
  )
  t.equal(copilot(subagent), 'background')
  t.equal(copilot(subagent, ['subagent.completed', { toolCallId: 'a' }]), 'none')

  const result = (name, output, timestamp = now) => ({
    timestamp,
    message: { parts: [{ functionResponse: { name, response: { output } } }] },
  })
  const qwen = (...results) => liveTask('qwen', '.qwen/projects/a/chats/a.jsonl', ...results)
  const job = (at?) => result('cron_create', 'Scheduled recurring job ab12 (* * * * *).', at)
  t.equal(qwen(job()), 'scheduled')
  t.equal(qwen(result('loop_wakeup', 'Scheduled loop wakeup cd34.')), 'scheduled')
  t.equal(qwen(job(), result('cron_delete', 'Cancelled job ab12.')), 'none')
  t.equal(qwen(job(timestamp)), 'none')
})
