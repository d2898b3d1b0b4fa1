// opencode's conversations: in the tables of version 2, in those of version 1, or in the folders of JSON before that.
// Its database also holds credentials, in tables that are never named here.
import { basename, dirname, join } from 'node:path'
import type {
  AgentDatabase,
  DatabaseSession,
  FileContext,
  JsonFields,
  Parsed,
  ParsedFacts,
  ParsedRecords,
  TaskKind,
  TranscriptForms,
} from '../forms.js'
import { callOf, fieldsIn, jsonIn, listIn, shellCall, textIn, timeIn } from '../parsing.js'

/** A session is named by its time until the model has named it. */
const titleIn = (title: unknown) =>
  /^New session - \d{4}-/.test(textIn(title) ?? '') ? undefined : textIn(title)

/** A part is `synthetic` if opencode added it, as it does a file's content. A `summary` stands for compacted messages. */
function parseParts(message: JsonFields, parts: JsonFields[]): Parsed {
  const { role, summary, metadata, time = fieldsIn(metadata).time } = message
  if (role !== 'user' && role !== 'assistant') return {}
  if (summary === true) return { isQuiet: true }
  const texts = parts.filter(({ type, synthetic, ignored }) => type === 'text' && !synthetic && !ignored)
  return {
    speaker: role === 'user' ? 'user' : 'agent',
    at: timeIn(fieldsIn(time).created),
    text: texts.flatMap(({ text }) => textIn(text) ?? []).join('\n'),
    tools: parts.flatMap(({ type, tool, name, state, toolInvocation }) => {
      const { toolName, args } = fieldsIn(toolInvocation)
      return type === 'tool' || toolName
        ? callOf(tool ?? name ?? toolName, args ?? fieldsIn(state).input)
        : []
    }),
  }
}

/** Each version's table of sessions, and what changes with their messages. */
const sizes = {
  session: `SELECT count(part.id) AS count, max(part.rowid) AS last, sum(octet_length(part.data)) AS bytes
    FROM message JOIN part ON message_id = message.id WHERE message.session_id = ?`,
  session_v2: `SELECT count(*) AS count, max(time_updated) AS last, sum(octet_length(data)) AS bytes
    FROM session_message WHERE session_id = ?`,
}

/** An upgrade copies the sessions and leaves the old tables. A row there counts if version 1 has been used on it since. */
function rowsOf(database: AgentDatabase, id?: string): (JsonFields & { table: keyof typeof sizes })[] {
  const rowsIn = (table: keyof typeof sizes, condition = '1') =>
    database
      .all<JsonFields>(
        `SELECT * FROM ${table} WHERE ${condition} ${id ? 'AND id = ?' : ''}`,
        ...(id ? [id] : []),
      )
      .map((row) => ({ ...row, table }))
  if (!database.has('session_v2')) return rowsIn('session')
  const upgradedAt =
    'SELECT max(min(old.time_updated, new.time_updated)) FROM session AS old JOIN session_v2 AS new USING (id)'
  const copiedAt = 'SELECT time_updated FROM session_v2 WHERE session_v2.id = session.id'
  const older = database.has('session')
    ? rowsIn('session', `time_updated > coalesce((${copiedAt}), (${upgradedAt}), 0)`)
    : []
  return [
    ...new Map(
      [...rowsIn('session_v2'), ...older].map((row: JsonFields & { table: keyof typeof sizes }) => [
        row.id,
        row,
      ]),
    ).values(),
  ]
}

const sessions = (database: AgentDatabase, id?: string): DatabaseSession[] =>
  rowsOf(database, id).flatMap((row) => {
    if (!id && row.parent_id) return []
    const sessionId = textIn(row.id) ?? ''
    const [size] = database.all<{ count: number; bytes: number }>(sizes[row.table], sessionId)
    if (!id && !size?.count) return []
    return {
      sessionId,
      cwd: textIn(row.directory),
      title: titleIn(row.title),
      parentSessionId: textIn(row.fork_session_id),
      isSubagents: Boolean(row.parent_id),
      generation: row.table === 'session_v2' ? 2 : undefined,
      stamp: JSON.stringify([row.table, row.time_updated, size]),
      changedAt: timeIn(row.time_updated),
      bytes: size?.bytes ?? 0,
    }
  })

const dataOf = (database: AgentDatabase, sql: string, id: string) =>
  database.all<JsonFields>(sql, id).map(({ data }) => jsonIn(data))

function recordsOfVersion1(database: AgentDatabase, sessionId: string): ParsedRecords {
  // The move from JSON filled the tables in no order.
  const order = database.has('message', 'time_created') ? 'time_created, id' : 'rowid'
  return database
    .all<{ id: string }>(`SELECT id FROM message WHERE session_id = ? ORDER BY ${order}`, sessionId)
    .map(({ id }) => () => {
      const [message = {}] = dataOf(database, 'SELECT data FROM message WHERE id = ?', id)
      return parseParts(
        message,
        dataOf(database, 'SELECT data FROM part WHERE message_id = ? ORDER BY id', id),
      )
    })
}

const spokenTypes = ['user', 'assistant', 'shell']

function parseVersion2({ type, time, text, content, command }: JsonFields): Parsed {
  const at = timeIn(fieldsIn(time).created)
  if (type === 'user') return { speaker: 'user', at, text: textIn(text) }
  if (type === 'shell') return { speaker: 'user', at, tools: [shellCall(textIn(command) ?? '')] }
  if (type === 'assistant') return parseParts({ role: type, time }, listIn(content))
  return { isQuiet: /^(idle|system|synthetic|.*-switched)$/.test(textIn(type) ?? '') }
}

function recordsOfVersion2(database: AgentDatabase, sessionId: string): ParsedRecords {
  const sql = 'SELECT id, type FROM session_message WHERE session_id = ? ORDER BY seq'
  const hasParts = database.has('session_part')
  return database.all<{ id: string; type: string }>(sql, sessionId).map(({ id, type }) => (): Parsed => {
    if (!spokenTypes.includes(type)) return parseVersion2({ type })
    const [message] = dataOf(database, 'SELECT data FROM session_message WHERE id = ?', id)
    // A reply's parts may be kept apart from it, and those count.
    const parts =
      hasParts && type === 'assistant'
        ? dataOf(database, 'SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal', id)
        : []
    return parseVersion2({ ...message, type, ...(parts.length > 0 && { content: parts }) })
  })
}

function records(database: AgentDatabase, id: string): ParsedRecords {
  const [row] = rowsOf(database, id)
  return row ? (row.table === 'session' ? recordsOfVersion1 : recordsOfVersion2)(database, id) : []
}

function liveTask(database: AgentDatabase, id: string): TaskKind | undefined {
  const has = (table: string, status: string) =>
    database.has(table, 'session_id') &&
    database.all(`SELECT 1 FROM ${table} WHERE session_id = ? AND status = ?`, id, status).length > 0
  return has('schedule', 'active') ? 'scheduled' : has('job', 'running') ? 'background' : undefined
}

function sessionIn(text: string): ParsedFacts {
  const { id, directory, title, parentID } = jsonIn(text)
  return {
    sessionId: textIn(id),
    cwd: textIn(directory),
    title: titleIn(title),
    isSubagents: Boolean(parentID),
  }
}

/** The oldest storage was one for each project, with a folder `info`. Its first messages held their parts. */
function parseFolders(text: string, { path, side }: FileContext): ParsedRecords {
  const { sessionId } = sessionIn(text)
  if (!sessionId) return []
  const isOldest = basename(dirname(path)) === 'info'
  const storage = join(path, isOldest ? '../..' : '../../..')
  const pathsIn = (...names: string[]) => {
    const folder = join(storage, ...names.map((name) => basename(name)))
    return side.names(folder).flatMap((name) => (name.endsWith('.json') ? join(folder, name) : []))
  }
  const parseMessage = (path: string) => {
    const message = side.json(path)
    const parts = pathsIn('part', isOldest ? sessionId : '', textIn(message.id) ?? basename(path, '.json'))
    const parsed = parseParts(message, [...listIn(message.parts), ...parts.map((each) => side.json(each))])
    return { ...parsed, cwd: textIn(fieldsIn(message.path).cwd) }
  }
  return [{ isQuiet: true }, ...pathsIn('message', sessionId).map((path) => () => parseMessage(path))]
}

/** What either version prints as an export, which is how a conversation is kept and carried. */
function parseExport(text: string): ParsedRecords {
  const { info, messages } = jsonIn(text)
  const { id, directory, location, title } = fieldsIn(info)
  const facts = {
    sessionId: textIn(id),
    cwd: textIn(directory ?? fieldsIn(location).directory),
    title: titleIn(title),
    generation: location ? 2 : undefined,
  }
  const parse = (each: JsonFields) =>
    location ? parseVersion2(each) : parseParts(fieldsIn(each.info), listIn(each.parts))
  return [facts, ...listIn(messages).map(parse)]
}

export const opencodeTranscripts: TranscriptForms = {
  version: 2,
  movedBy: { variable: 'OPENCODE_DB', within: 'opencode' },
  forms: [
    {
      kind: 'database',
      files: ['opencode/opencode.db', 'opencode/opencode-*.db'],
      sessions,
      records,
      liveTask,
    },
    {
      kind: 'document',
      files: ['opencode/storage/session/*/*.json', 'opencode/project/*/storage/session/info/*.json'],
      beside: ({ path, side }) => side.parsed(path, sessionIn),
      parse: parseFolders,
    },
    { kind: 'document', files: ['opencode/exports/*.export'], parse: parseExport },
  ],
}
