// opencode's conversations. Its database also holds credentials, in tables that are never named here.
import type { AgentDatabase, DatabaseSession, JsonFields, Parsed, TranscriptForms } from '../forms.js'
import { callOf, fieldsIn, jsonIn, textIn, timeIn } from '../parsing.js'

/** A part is `synthetic` if opencode added it, as it does a file's content. */
function parsePart(part: JsonFields, { role, time }: JsonFields): Parsed {
  const said = { speaker: role === 'user' ? 'user' : 'agent', at: timeIn(fieldsIn(time).created) } as const
  if (part.type === 'tool') return { ...said, tools: [callOf(part.tool, fieldsIn(part.state).input)] }
  return part.type === 'text' && !part.synthetic ? { ...said, text: textIn(part.text) } : {}
}

const sessions = (database: AgentDatabase, id?: string): DatabaseSession[] =>
  database
    .all<JsonFields>(
      `SELECT session.*, count(part.id) AS parts, max(part.rowid) AS lastPart, sum(octet_length(part.data)) AS bytes
        FROM session LEFT JOIN message ON message.session_id = session.id LEFT JOIN part ON message_id = message.id
        ${id ? 'WHERE session.id = ?' : ''} GROUP BY session.id`,
      ...(id ? [id] : []),
    )
    .map((row) => ({
      sessionId: String(row.id),
      cwd: textIn(row.directory),
      title: textIn(row.title),
      isSubagents: Boolean(row.parent_id),
      stamp: [row.parts, row.lastPart, row.bytes].join(),
      changedAt: timeIn(row.time_updated),
      bytes: Number(row.bytes),
    }))

const records = (database: AgentDatabase, id: string) =>
  database
    .all<{ key: number }>(
      'SELECT part.rowid AS key FROM message JOIN part ON message_id = message.id WHERE message.session_id = ? ORDER BY key',
      id,
    )
    .map(({ key }) => () => {
      const sql =
        'SELECT part.data AS part, message.data AS message FROM part JOIN message ON message_id = message.id WHERE part.rowid = ?'
      const [row] = database.all<JsonFields>(sql, key)
      return parsePart(jsonIn(row?.part), jsonIn(row?.message))
    })

export const opencodeTranscripts: TranscriptForms = {
  version: 1,
  forms: [{ kind: 'database', files: ['opencode/opencode.db'], sessions, records }],
}
