import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'libsql'

export const jsonLines = (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')
const textPart = (text) => [{ type: 'text', text }]

/** Each agent's lines, with their fields in the order in which that agent writes them. */
export const formats = {
  claude: {
    account: '.claude',
    path: ({ id, cwd }) => `projects/${cwd.replaceAll('/', '-')}/${id}.jsonl`,
    first: () => [],
    said: ({ id: sessionId, cwd }, role, text, timestamp) => [
      {
        parentUuid: null,
        isSidechain: false,
        type: role,
        message: { role, content: role === 'user' ? text : textPart(text) },
        timestamp,
        cwd,
        sessionId,
      },
    ],
    tool: ({ id: sessionId, cwd }, content, timestamp) => [
      {
        parentUuid: null,
        isSidechain: false,
        type: 'user',
        message: { role: 'user', content: [{ tool_use_id: 'toolu_1', type: 'tool_result', content }] },
        timestamp,
        toolUseResult: { stdout: content },
        cwd,
        sessionId,
      },
    ],
  },
  codex: {
    account: '.codex',
    path: ({ id }) => `sessions/2026/01/01/rollout-2026-01-01T09-00-00-${id}.jsonl`,
    first: ({ id, cwd }, timestamp) => [
      { timestamp, type: 'session_meta', payload: { id, cwd, source: 'cli' } },
    ],
    said: (_session, role, text, timestamp) => [
      {
        timestamp,
        type: 'response_item',
        payload: {
          type: 'message',
          role,
          content: [{ type: role === 'user' ? 'input_text' : 'output_text', text }],
        },
      },
      {
        timestamp,
        type: 'event_msg',
        payload: {
          type: 'item_completed',
          item: { type: role === 'user' ? 'UserMessage' : 'AgentMessage', content: textPart(text) },
        },
      },
    ],
    tool: (_session, output, timestamp) => [
      {
        timestamp,
        type: 'response_item',
        payload: { type: 'function_call_output', call_id: 'call_1', output },
      },
    ],
  },
  pi: {
    account: '.pi/agent',
    path: ({ id, cwd }) => `sessions/-${cwd.replaceAll('/', '-')}--/2026-01-01T09-00-00-000Z_${id}.jsonl`,
    first: ({ id, cwd }, timestamp) => [{ type: 'session', version: 3, id, timestamp, cwd }],
    said: (_session, role, text, timestamp) => [
      { type: 'message', timestamp, message: { role, content: textPart(text) } },
    ],
    tool: (_session, text, timestamp) => [
      { type: 'message', timestamp, message: { role: 'toolResult', content: textPart(text) } },
    ],
  },
}

function inDatabase(account, { id, cwd }) {
  const path = join(account, 'opencode/opencode.db')
  mkdirSync(dirname(path), { recursive: true })
  const database = new Database(path, { timeout: 2000 })
  database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, title TEXT, time_updated INTEGER);
    CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id TEXT, data TEXT);
    CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id TEXT, data TEXT)`)
  database.prepare('INSERT INTO session VALUES (?, NULL, ?, ?, ?)').run(id, cwd, 'A talk', Date.now())
  let count = 0
  const add = (role, part, created) => {
    const key = `${id} ${++count}`
    database
      .prepare('INSERT INTO message VALUES (?, ?, ?)')
      .run(key, id, JSON.stringify({ role, time: { created } }))
    database.prepare('INSERT INTO part VALUES (?, ?, ?)').run(key, key, JSON.stringify(part))
  }
  return {
    path,
    database,
    say: (text, { role = 'user', at = Date.now() } = {}) => add(role, { type: 'text', text }, at),
    tool: (output) => add('assistant', { type: 'tool', state: { output } }, Date.now()),
  }
}

/** Begins a conversation as this agent would store it, in its default account unless another is named. */
export function transcriptOf(
  home,
  agent,
  { id = crypto.randomUUID(), cwd = home.directory('project'), account = '' } = {},
) {
  const session = { id, cwd }
  if (agent === 'opencode')
    return { ...session, ...inDatabase(account || join(home.path, '.local/share'), session) }
  const format = formats[agent]
  const path = join(account || join(home.path, format.account), format.path(session))
  const append = (entries) => appendFileSync(path, jsonLines(entries))
  const time = (at = Date.now()) => new Date(at).toISOString()
  mkdirSync(dirname(path), { recursive: true })
  append(format.first(session, time()))
  return {
    ...session,
    path,
    append,
    say: (text, { role = 'user', at = Date.now() } = {}) =>
      append(format.said(session, role, text, time(at))),
    tool: (output) => append(format.tool(session, output, time())),
  }
}

/** Adds a reply of the test's own to a conversation of Claude Code. */
export function answerIn({ transcriptPath, sessionId: id, cwd }, text) {
  appendFileSync(
    transcriptPath,
    jsonLines(formats.claude.said({ id, cwd }, 'assistant', text, new Date().toISOString())),
  )
}
