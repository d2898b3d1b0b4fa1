import { rmSync } from 'node:fs'
import t from 'tap'
import { createAccount, packed } from '../../../support/reader.js'
import { jsonLines } from '../../../support/transcripts.js'

const [first, second, third] = ['a', 'b', 'c'].map(
  (digit) => `${digit.repeat(8)}-0000-7000-8000-000000000000`,
)
const timestamp = '2026-01-01T09:00:00.000Z'
const named = (minute, id) => `rollout-2026-01-01T09-0${minute}-00-${id}.jsonl`
const day = 'sessions/2026/01/01'

const header = (id, more = {}) => ({
  timestamp,
  type: 'session_meta',
  payload: { id, cwd: '/work', source: 'cli', ...more },
})
const event = (payload) => ({ timestamp, type: 'event_msg', payload })
const item = (payload) => ({ timestamp, type: 'response_item', payload })
const bare = (role, text) => ({
  type: 'message',
  role,
  content: [{ type: role === 'user' ? 'input_text' : 'output_text', text }],
})
const done = (type, more) => event({ type: 'item_completed', item: { type, ...more } })
const typed = (text) => [item(bare('user', text)), done('UserMessage', { content: [{ type: 'text', text }] })]
const context = bare('user', '<environment_context>\n  <cwd>/work</cwd>\n</environment_context>')
const shell = { type: 'function_call', name: 'shell', arguments: '{"command":["bash","-lc","npm test"]}' }
const output = { type: 'function_call_output', output: '1 failed' }
const bareItems = [context, bare('user', 'fix it'), shell, output, bare('assistant', 'Fixed.')]

const forms = {
  'completed items': [
    `${day}/${named(0, first)}`,
    [
      header(first, { history_mode: 'paginated' }),
      item(context),
      ...typed('fix it'),
      item(shell),
      done('CommandExecution', { id: 'call_1', command: ['bash', '-lc', 'npm test'] }),
      item(output),
      done('AgentMessage', { content: [{ type: 'Text', text: 'Fixed.' }] }),
      item(bare('assistant', 'Fixed.')),
      item(bare('assistant', 'A summary.')),
      { timestamp, type: 'compacted', payload: { message: 'A summary.' } },
    ],
  ],
  'events of messages': [
    `${day}/${named(0, first)}`,
    [
      header(first),
      item(bare('user', 'Instructions that have no tag')),
      item(bare('user', 'fix it')),
      event({ type: 'user_message', message: '# Context from my IDE\n## My request for Codex:\nfix it' }),
      item(shell),
      event({ type: 'agent_message', message: 'Fixed.' }),
      item(bare('assistant', 'Fixed.')),
    ],
  ],
  'items only': [`${day}/${named(0, first)}`, [header(first), ...bareItems.map(item)]],
  'bare items': [
    `sessions/${named(0, first)}`,
    [{ id: first, timestamp, instructions: null }, { record_type: 'state' }, ...bareItems],
  ],
  'one document': [
    `sessions/rollout-2025-05-01-${first}.json`,
    { session: { id: first, timestamp }, items: bareItems },
  ],
}

for (const [form, [name, content]] of Object.entries(forms))
  t.test(`a thread of ${form} gives each message once`, async (t) => {
    const { write, readAll, find } = createAccount(t, 'codex')
    write(name, content)
    t.same(
      readAll().map(({ said }) => said),
      [['user: fix it', 'agent: [shell $ npm test]', 'agent: Fixed.']],
    )
    t.has(find(first), {
      cwd: '/work',
      title: 'fix it',
      lastExchange: { user: { text: 'fix it' }, agent: { text: 'Fixed.' } },
    })
  })

t.test("patches, a script's calls and the user's own commands are tool calls", async (t) => {
  const { write, readAll } = createAccount(t, 'codex')
  const patch = '*** Begin Patch\n*** Update File: a.ts\n*** Add File: b.ts\n*** End Patch'
  write(`${day}/${named(0, first)}`, [
    header(first, { history_mode: 'paginated', source: 'exec' }),
    item({ type: 'custom_tool_call', name: 'apply_patch', input: patch }),
    item({ type: 'custom_tool_call', name: 'exec', input: 'await run()' }),
    done('CommandExecution', { id: 'exec-1', command: ['ls', 'my files'] }),
    done('FileChange', { id: 'exec-2', changes: { '/work/c.ts': {} } }),
    done('CommandExecution', { id: 'u1', source: 'user_shell', command: ['bash', '-lc', 'git log'] }),
  ])
  const said = [
    'agent: [apply_patch > a.ts,b.ts]',
    'agent: [exec await run()]',
    "agent: [shell $ ls 'my files']",
    'agent: [apply_patch > /work/c.ts]',
    'user: [shell $ git log]',
  ]
  t.has(readAll(), [{ isHeadless: true, said }])
})

for (const [kind, ending, encode] of [
  ['plain', '', jsonLines],
  ['compressed', '.zst', (lines) => packed(jsonLines(lines))],
])
  t.test(`an edited thread and its archived fork go on from other files, when ${kind}`, async (t) => {
    const { write, readAll, find } = createAccount(t, 'codex')
    const after = (thread_id, lines) => ({
      history_mode: 'paginated',
      history_base: { thread_id, end_byte_offset: jsonLines(lines).length },
    })
    const kept = [header(first, { history_mode: 'paginated' }), ...typed('one')]
    const edited = [header(first, after(first, kept)), ...typed('two')]
    const forked = [
      header(third, { ...after(second, edited), forked_from_id: first, cwd: '/fork' }),
      ...typed('three'),
    ]
    const oldPath = write(`${day}/${named(0, first)}${ending}`, encode([...kept, ...typed('undone')]))
    const path = write(
      `${day}/${named(1, `${first}_${second}`)}${ending}`,
      encode([...edited, ...typed('later')]),
    )
    write(`archived_sessions/${named(2, third)}${ending}`, encode(forked))
    write('session_index.jsonl', [
      { id: first, thread_name: 'Old' },
      { id: first, thread_name: 'Counting' },
    ])

    const [fork, thread, ...others] = readAll()
    t.same(
      [thread.said, fork.said, others],
      [['user: one', 'user: two', 'user: later'], ['user: one', 'user: two', 'user: three'], []],
    )
    t.has(fork, { sessionId: third, parentSessionId: first, cwd: '/fork', isArchived: true })
    t.has(find(first, oldPath), { path, title: 'Counting', lastExchange: { user: { text: 'later' } } })
    rmSync(oldPath)
    t.same(readAll()[1].said, ['user: two', 'user: later'], 'what is left is still read')
  })

t.test('a thread that is based on itself is read once', async (t) => {
  const { write, readAll } = createAccount(t, 'codex')
  write(`${day}/${named(0, first)}`, [
    header(first, { history_base: { thread_id: first, end_byte_offset: 9999 } }),
    ...typed('one'),
  ])
  t.same(readAll()[0].said, ['user: one'])
})
