import { basename } from 'node:path'
import type { Adapter } from '../adapter.js'
import { resume } from '../flag-lists.js'
import type { JsonFields, Parsed } from '../forms.js'
import { callOf, fieldsIn, listIn, spokenIn, textIn, timeIn } from '../parsing.js'

const reminder = /<system-(reminder|notification)>.*?<\/system-\1>/gs

/** A session's line has a `message`. In a log of `droid exec` its fields are in the line itself. */
function parse(line: JsonFields): Parsed {
  const { type, cwd, title, sessionTitle = title } = line
  if (type === 'session_start' || type === 'system') return { cwd: textIn(cwd), title: textIn(sessionTitle) }
  const at = timeIn(line.timestamp)
  if (type === 'tool_call') return { at, speaker: 'agent', tools: [callOf(line.toolName, line.parameters)] }
  if (type === 'completion') return { at, speaker: 'agent', text: textIn(line.finalText) }
  const { role, text, content = text } = fieldsIn(line.message ?? line)
  if (role === 'user') return { at, speaker: 'user', text: spokenIn(content)?.replace(reminder, '') }
  if (role !== 'assistant') return {}
  const calls = listIn(content).filter(({ type }) => type === 'tool_use')
  return {
    at,
    speaker: 'agent',
    text: spokenIn(content),
    tools: calls.map(({ name, input }) => callOf(name, input)),
  }
}

export const droid: Adapter = {
  flags: { resume, droppedValues: '-r' },
  defaultAccount: '.factory',
  transcripts: {
    version: 1,
    forms: [
      {
        kind: 'lines',
        files: ['sessions/*/*.jsonl', 'sessions/*.jsonl'],
        beside: ({ path }) => ({ sessionId: basename(path, '.jsonl') }),
        parse,
      },
    ],
  },
}
