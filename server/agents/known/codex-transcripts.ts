// Codex's transcripts. A message is written twice: as an event, for the screen, and as an item, for the model.
// Items also hold much that nobody typed, so they count only in the oldest files, which have no events.
import { basename, join } from 'node:path'
import type { FileContext, JsonFields, LinesForm, Parsed, ParsedFacts, TranscriptForms } from '../forms.js'
import {
  callOf,
  commandIn,
  fieldsIn,
  jsonIn,
  jsonLinesIn,
  listIn,
  shellCall,
  spokenIn,
  textIn,
  timeIn,
} from '../parsing.js'

const uuid = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g
const added =
  /^\s*(<(environment_context|user_instructions|user_shell_command|user_action|turn_aborted|skill|INSTRUCTIONS|\w+_(notification|context|plugins))[ >]|# AGENTS\.md instructions)/
/** An editor puts its open files before this. */
const request = '## My request for Codex:'

const byUser = (text = ''): Parsed =>
  added.test(text)
    ? { isQuiet: true, cwd: /(?:<cwd>|Current working directory: )([^<\n]+)/.exec(text)?.[1] }
    : { speaker: 'user', text: text.split(request).at(-1) }

function parseHeader({ id, session_id, cwd, source, forked_from_id }: JsonFields): Parsed {
  return {
    sessionId: textIn(id ?? session_id),
    cwd: textIn(cwd),
    parentSessionId: textIn(forked_from_id),
    isSubagents: 'subagent' in fieldsIn(source),
    isHeadless: source === 'exec' || source === 'mcp',
  }
}

/** A call by the model is an item. One by its script, whose id begins so, or by the user is only an event. */
function callIn(done: JsonFields): Parsed {
  const { id, call_id = id, source, command, changes } = done
  if (source === 'user_shell') return { speaker: 'user', tools: [shellCall(commandIn(command) ?? '')] }
  if (!textIn(call_id)?.startsWith('exec-')) return { isQuiet: true }
  const files = Object.keys(fieldsIn(changes))
  if (changes) return { speaker: 'agent', tools: [{ name: 'apply_patch', input: files.join(', '), files }] }
  return {
    speaker: 'agent',
    tools: [command ? shellCall(commandIn(command) ?? '') : callOf(done.tool ?? done.type, done.arguments)],
  }
}

function parseEvent(event: JsonFields): Parsed {
  const { type, message, kind = 'plain' } = event
  const item = fieldsIn(event.item)
  if (type === 'user_message') return kind === 'plain' ? byUser(textIn(message)) : { isQuiet: true }
  if (type === 'agent_message') return { speaker: 'agent', text: textIn(message) }
  if (type === 'thread_name_updated') return { title: textIn(event.thread_name) }
  if (type === 'patch_apply_end' || type === 'exec_command_end') return callIn(event)
  if (type !== 'item_completed') return { isQuiet: !message }
  if (item.type === 'UserMessage') return byUser(spokenIn(item.content))
  if (item.type === 'AgentMessage' || item.type === 'Plan')
    return { speaker: 'agent', text: spokenIn(item.content ?? item.text) }
  return item.content ? {} : callIn(item)
}

function parseItem(item: JsonFields): Parsed {
  const { type, role, name, action, content = item.message } = item
  if (role === 'user') return byUser(spokenIn(content))
  if (role === 'assistant') return { speaker: 'agent', text: spokenIn(content) }
  if (type === 'local_shell_call' || type === 'web_search_call')
    return {
      speaker: 'agent',
      tools: [callOf(type.replace('_call', ''), { ...fieldsIn(action), type: undefined })],
    }
  if (type !== 'function_call' && type !== 'custom_tool_call')
    return { isQuiet: Boolean(role ?? item.record_type) }
  // The tool of this name runs a script of JavaScript.
  const call = callOf(name, item.arguments ?? item.input)
  return { speaker: 'agent', tools: [name === 'exec' ? { ...call, command: undefined } : call] }
}

function saidIn(line: JsonFields, dialect?: string): Parsed {
  const { type, payload } = line
  if (type === 'session_meta') return parseHeader(fieldsIn(payload))
  if (type === 'turn_context' || type === 'world_state') return { isQuiet: true }
  if (type === 'event_msg') {
    const event = parseEvent(fieldsIn(payload))
    const isRepeat = dialect === 'items' && event.text !== undefined
    return isRepeat ? {} : event
  }
  // The first versions wrote a bare header, and bare items.
  if (!payload && !type && 'instructions' in line) return parseHeader(line)
  const item = !payload || type === 'response_item' ? parseItem(fieldsIn(payload ?? line)) : {}
  return dialect === 'items' || item.text === undefined ? item : {}
}

function parse(line: JsonFields, dialect?: string): Parsed {
  const said = saidIn(line, dialect)
  return said.speaker ? { ...said, at: timeIn(line.timestamp) } : said
}

function dialectOf(firstLines: Iterable<JsonFields>): string | undefined {
  const [inItems, inEvents] = [new Set<unknown>(), new Set<unknown>()]
  for (const line of firstLines) {
    if (fieldsIn(line.payload).history_mode === 'paginated' || inEvents.has('agent')) return undefined
    const isEvent = line.type === 'event_msg'
    const { speaker, text } = saidIn(line, isEvent ? undefined : 'items')
    if (text) (isEvent ? inEvents : inItems).add(speaker)
  }
  return [...inItems].some((speaker) => !inEvents.has(speaker)) ? 'items' : undefined
}

const titlesIn = (text: string) =>
  new Map(jsonLinesIn(text).map(({ id, thread_name }) => [id, textIn(thread_name)]))

function beside({ path, account, side }: FileContext): ParsedFacts {
  const [sessionId] = basename(path).match(uuid) ?? []
  return {
    sessionId,
    title: side.parsed(join(account, 'session_index.jsonl'), titlesIn).get(sessionId),
    isArchived: path.includes('/archived_sessions/') || undefined,
  }
}

/** A fork, and a thread whose earlier message was edited, go on from a place in another file. That is named by the last id in its name. */
const baseOf: LinesForm['baseOf'] = ({ payload }) => {
  const { thread_id: id, end_byte_offset: bytes } = fieldsIn(fieldsIn(payload).history_base)
  if (!id || typeof bytes !== 'number' || bytes <= 0) return undefined
  return { bytes, isAt: (path) => basename(path).match(uuid)?.at(-1) === id }
}

/** Codex in TypeScript wrote each conversation whole. */
function parseWhole(text: string): Parsed[] {
  const { session, items } = jsonIn(text)
  const { id, timestamp } = fieldsIn(session)
  return [{ sessionId: textIn(id), at: timeIn(timestamp) }, ...listIn(items).map(parseItem)]
}

export const codexTranscripts: TranscriptForms = {
  version: 2,
  forms: [
    {
      kind: 'lines',
      files: ['sessions/*/*/*', 'sessions', 'archived_sessions'].flatMap((folder) => [
        `${folder}/*.jsonl`,
        `${folder}/*.jsonl.zst`,
      ]),
      beside,
      parse,
      dialectOf,
      baseOf,
      unspoken:
        /^\{("\w+":("[^"]*"|\d+),)*"type":"(compacted"|response_item","payload":\{"type":"(\w+_output|reasoning)")|"item":\{"type":"(CommandExecution|FileChange|McpToolCall)","id":"call_/,
    },
    { kind: 'document', files: ['sessions/rollout-*.json'], beside, parse: parseWhole },
  ],
}
