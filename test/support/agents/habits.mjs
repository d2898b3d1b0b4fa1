// How each stand-in differs. The trial of real agents makes the same checks of the originals.
import { randomUUID } from 'node:crypto'
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const cwd = process.cwd()
const rule = '─'.repeat(60)
/** herdr reads these agents' status from the terminal's title. */
const spinningTitle = (isWorking) => `\x1b]0;${isWorking ? '⠋ Working' : ''}\x07`
const betweenRules = (marker) => (typed) => [rule, marker + typed, rule]

export function append(path, entry) {
  mkdirSync(dirname(path), { recursive: true })
  appendFileSync(path, `${JSON.stringify({ ...entry, timestamp: new Date().toISOString() })}\n`)
}

/** Conversations in files of JSON lines, each named after its session. */
function inFiles(folder, { pathOf, first, lineOf, replyOf }) {
  const find = (account, id) => {
    const names = existsSync(join(account, folder))
      ? readdirSync(join(account, folder), { recursive: true })
      : []
    const name = names.find((each) => each.endsWith(`${id}.jsonl`))
    return id.startsWith('/') ? id : name && join(account, folder, name)
  }
  return {
    load: (account, id) =>
      existsSync(find(account, id) ?? '')
        ? (readFileSync(find(account, id), 'utf8').match(/codeword\d+/g) ?? [])
        : undefined,
    store(account, id, text) {
      const path = find(account, id) ?? join(account, folder, pathOf(id))
      if (first && !existsSync(path)) append(path, first(id))
      append(path, lineOf(id, text))
    },
    storeReply(account, id, text, command) {
      const path = find(account, id)
      if (path && existsSync(path)) append(path, replyOf(id, text, command))
    },
  }
}

function database(account) {
  const Database = createRequire(import.meta.url)('libsql')
  mkdirSync(join(account, 'opencode'), { recursive: true })
  const opened = new Database(join(account, 'opencode/opencode.db'), { timeout: 2000 })
  opened.exec(`PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, directory TEXT, title TEXT);
    CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id TEXT, data TEXT);
    CREATE TABLE IF NOT EXISTS part (id TEXT, message_id TEXT, data TEXT)`)
  return opened
}

function insertMessage(account, id, role, part) {
  const [opened, messageId] = [database(account), randomUUID()]
  const message = { role, time: { created: Date.now() } }
  opened.prepare('INSERT OR IGNORE INTO session VALUES (?, ?, ?)').run(id, cwd, 'A trial')
  opened.prepare('INSERT INTO message VALUES (?, ?, ?)').run(messageId, id, JSON.stringify(message))
  opened.prepare('INSERT INTO part VALUES (?, ?, ?)').run(messageId, messageId, JSON.stringify(part))
}

const codexEvent = (type, text) => ({
  type: 'event_msg',
  payload: { type: 'item_completed', item: { type, content: [{ type: 'text', text }] } },
})

const stateHome = process.env.XDG_STATE_HOME ?? `${process.env.HOME}/.local/state`
const opencodeLock = join(stateHome, 'opencode/locks/install.lock')

/** The install that opencode begins in its background has not ended when an export or import does. */
const leaveLock = () => mkdirSync(opencodeLock, { recursive: true })

/** opencode's commands that draw no screen. */
const opencodeChores = {
  '--version': () => console.log('1.19.5'),
  export(account, id) {
    leaveLock()
    const opened = database(account)
    const query = `SELECT message.id, message.data AS message, part.data AS part
      FROM message JOIN part ON message.id = message_id WHERE session_id = ? ORDER BY message.rowid`
    const messages = opened
      .prepare(query)
      .all(id)
      .map(({ id, message, part }) => ({ info: { id, ...JSON.parse(message) }, parts: [JSON.parse(part)] }))
    const [info] = opened.prepare('SELECT * FROM session WHERE id = ?').all(id)
    console.log(JSON.stringify({ info, messages }))
  },
  import(account, file) {
    leaveLock()
    const [opened, { info, messages }] = [database(account), JSON.parse(readFileSync(file, 'utf8'))]
    opened.prepare('INSERT OR REPLACE INTO session VALUES (?, ?, ?)').run(info.id, cwd, info.title)
    for (const {
      info: { id, ...message },
      parts,
    } of messages)
      if (
        opened
          .prepare('INSERT OR IGNORE INTO message VALUES (?, ?, ?)')
          .run(id, info.id, JSON.stringify(message)).changes
      )
        opened.prepare('INSERT INTO part VALUES (?, ?, ?)').run(id, id, JSON.stringify(parts[0]))
  },
  session(account, _delete, id) {
    const opened = database(account)
    opened
      .prepare('DELETE FROM part WHERE message_id IN (SELECT id FROM message WHERE session_id = ?)')
      .run(id)
    opened.prepare('DELETE FROM message WHERE session_id = ?').run(id)
    opened.prepare('DELETE FROM session WHERE id = ?').run(id)
  },
}

const valueAfter = (args, flag) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined)

export const habits = {
  claude: {
    account: process.env.CLAUDE_CONFIG_DIR ?? `${process.env.HOME}/.claude`,
    earlier: (args) => ({ id: valueAfter(args, '--resume'), isFork: args.includes('--fork-session') }),
    reportsAtStart: true,
    failsAfterMs: 700,
    title: process.env.CLAUDE_CODE_DISABLE_TERMINAL_TITLE ? undefined : spinningTitle,
    box: betweenRules('❯ '),
    ...inFiles('projects', {
      pathOf: (id) => `${cwd.replaceAll('/', '-')}/${id}.jsonl`,
      lineOf: (sessionId, content) => ({ type: 'user', sessionId, cwd, message: { content } }),
      replyOf(sessionId, text, command) {
        const part = command ? { type: 'tool_use', name: 'Bash', input: { command } } : { type: 'text', text }
        return { type: 'assistant', sessionId, cwd, message: { content: [part] } }
      },
    }),
  },
  codex: {
    account: process.env.CODEX_HOME ?? `${process.env.HOME}/.codex`,
    earlier: (args) => ({
      id: valueAfter(args, 'resume') ?? valueAfter(args, 'fork'),
      isFork: args.includes('fork'),
    }),
    hasDaemon: true,
    failsAfterMs: 1500,
    title: spinningTitle,
    whileStarting: ['Resuming session…', ...betweenRules('› ')('')],
    box: (typed) => [...betweenRules('› ')(typed), 'mock default'],
    ...inFiles('sessions', {
      pathOf: (id) => `2026/01/01/rollout-1-${id}.jsonl`,
      first: (id) => ({ type: 'session_meta', payload: { id, cwd } }),
      lineOf: (_id, text) => codexEvent('UserMessage', text),
      replyOf(_id, text, cmd) {
        const payload = { type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd }) }
        return cmd ? { type: 'response_item', payload } : codexEvent('AgentMessage', text)
      },
    }),
  },
  pi: {
    account: process.env.PI_CODING_AGENT_DIR ?? `${process.env.HOME}/.pi/agent`,
    earlier: (args) => ({
      id: valueAfter(args, '--session') ?? valueAfter(args, '--fork'),
      isFork: args.includes('--fork'),
    }),
    newId: (account, id) => `${account}/sessions/--${cwd.replaceAll('/', '-')}--/1_${id}.jsonl`,
    reportsAtStart: true,
    reportsStatus: true,
    hidesArguments: true,
    box: betweenRules(''),
    ...inFiles('sessions', {
      first: (id) => ({ type: 'session', id, cwd }),
      lineOf: (_id, text) => ({
        type: 'message',
        message: { role: 'user', content: [{ type: 'text', text }] },
      }),
      replyOf: (_id, text) => ({
        type: 'message',
        message: { role: 'assistant', content: [{ type: 'text', text }] },
      }),
    }),
  },
  opencode: {
    account: process.env.XDG_DATA_HOME ?? `${process.env.HOME}/.local/share`,
    earlier: (args) => ({ id: valueAfter(args, '--session'), isFork: args.includes('--fork') }),
    failsAfterMs: 1000,
    forksAfterMs: 1000,
    chores: opencodeChores,
    lock: opencodeLock,
    reportsStatus: true,
    box: (typed, isEmpty) => [
      '┃',
      `┃ ${typed || (isEmpty ? 'Ask anything...' : '')}`,
      '┃ mock',
      `╹${'▀'.repeat(60)}`,
    ],
    load(account, id) {
      const query = 'SELECT part.data FROM part JOIN message ON message.id = message_id WHERE session_id = ?'
      const texts = database(account)
        .prepare(query)
        .all(id)
        .flatMap(({ data }) => data.match(/codeword\d+/g) ?? [])
      return texts.length > 0 ? texts : undefined
    },
    store: (account, id, text) => insertMessage(account, id, 'user', { type: 'text', text }),
    storeReply(account, id, text, command) {
      const call = { type: 'tool', tool: 'bash', state: { input: { command } } }
      insertMessage(account, id, 'assistant', command ? call : { type: 'text', text })
    },
  },
}
