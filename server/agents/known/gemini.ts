import { join } from 'node:path'
import type { Adapter } from '../adapter.js'
import { model, resume } from '../flag-lists.js'
import type { FileContext, JsonFields, Parsed, SideFiles } from '../forms.js'
import { rowsOfBox, typedIn } from '../input-box.js'
import {
  callOf,
  fieldsIn,
  jsonIn,
  jsonLinesIn,
  listIn,
  shellCall,
  spokenIn,
  textIn,
  timeIn,
} from '../parsing.js'

/** The text and the calls in a content of Google's kind, which Qwen Code has too. */
export function partsIn(content: unknown): Pick<Parsed, 'text' | 'tools'> {
  const parts = listIn(content).filter(({ thought }) => !thought)
  const calls = listIn(parts.flatMap(({ functionCall }) => functionCall ?? []))
  return {
    text: textIn(content) ?? spokenIn(parts),
    tools: calls.map(({ name, args }) => callOf(name, args)),
  }
}

const notTyped = /^\s*(<(session|hook)_context>|System: Please continue)|<state_snapshot>/
const attached = /\s*(--- Content from referenced files ---|<hook_context>).*/s
const shellMode = /^I ran the following shell command:\n```sh\n(.*?)\n```\n\nThis produced/s
const afterSummary = 'Got it. Thanks for the additional context!'

function parseMessage(message: JsonFields): Parsed {
  const { role, type = role, parts, content = parts, displayContent, toolCalls, ts, timestamp = ts } = message
  const at = timeIn(timestamp)
  const { text = '', tools } = partsIn(displayContent ?? content)
  if (type === 'user') {
    const [, command] = shellMode.exec(text) ?? []
    if (command) return { at, speaker: 'user', tools: [shellCall(command)] }
    return notTyped.test(text) ? { isQuiet: true } : { at, speaker: 'user', text: text.replace(attached, '') }
  }
  if ((type !== 'gemini' && type !== 'model') || text === afterSummary)
    return { isQuiet: /^(info|warning|error)$/.test(textIn(type) ?? '') }
  const calls = toolCalls ? listIn(toolCalls).map(({ name, args }) => callOf(name, args)) : tools
  return { at, speaker: 'agent', text, tools: calls }
}

/** An older file is one object. A newer one has a line for each change, and writes a message again as it grows. */
function changesIn(text: string): JsonFields[] {
  const whole = jsonIn(text)
  return Object.keys(whole).length > 0 ? [whole] : jsonLinesIn(text)
}

/** What a rewind or a compression takes from the model stays, since it was said. */
function parse(text: string): Parsed[] {
  const facts: Parsed = {}
  const messages = new Map<unknown, Parsed>()
  // A compression writes its summary, and then the latest messages again under new ids.
  let repeated: Set<string> | undefined
  const said = ({ speaker, text, tools }: Parsed) => JSON.stringify([speaker, text, tools ?? []])
  for (const change of changesIn(text)) {
    const { sessionId, summary, kind, history, messages: listed = history } = fieldsIn(change.$set ?? change)
    facts.sessionId ??= textIn(sessionId)
    facts.title = textIn(summary) ?? facts.title
    if (kind === 'subagent') facts.isSubagents = true
    for (const message of change.type ? [change] : listIn(listed)) {
      const [parsed, key] = [parseMessage(message), message.id ?? messages.size]
      if (partsIn(message.content).text?.includes('<state_snapshot>'))
        repeated = new Set([...messages.values()].map(said))
      // A list of all messages has them as the model gets them, which is less than what was shown.
      if (messages.has(key) ? change.type : !repeated?.has(said(parsed))) messages.set(key, parsed)
    }
    if (!change.type) repeated = undefined
  }
  return [facts, ...messages.values()]
}

const headBytes = 32 * 1024

/** Gemini CLI writes the file at its start, and cannot resume one that holds only its own notes. */
function headIn(start: string) {
  const isUnbegun =
    Buffer.byteLength(start) < headBytes &&
    /^\{"sessionId":.*\n(\{"(\$set"|id":.*"type":"(user|info|warning|error)").*\n)*$/.test(start) &&
    !parse(start).some(({ speaker }) => speaker)
  return { sessionId: /"sessionId":\s*"([^"]+)"/.exec(start)?.[1], isUnbegun }
}
const headOf = ({ path, side }: FileContext) => side.parsed(path, headIn, headBytes)
const trimmed = (text: string) => textIn(text.trim())

const daysPerUnit: Record<string, number> = { h: 1 / 24, d: 1, w: 7, m: 30 }

/** It deletes nothing if it cannot read the age. */
function daysKept(account: string, side: SideFiles): number {
  const { general } = side.json(join(account, '.gemini/settings.json'))
  const { enabled = true, maxAge = '30d' } = fieldsIn(fieldsIn(general).sessionRetention)
  const [, count, unit = ''] = /^(\d+)([hdwm])$/.exec(textIn(maxAge) ?? '') ?? []
  const days = Number(count) * (daysPerUnit[unit] ?? 0)
  return enabled && days ? days : Infinity
}

export const gemini: Adapter = {
  flags: {
    names: 'gemini-cli',
    resume,
    values: model,
    lists: '--include-directories --policy --admin-policy --allowed-mcp-server-names --extensions -e',
    switches: '--sandbox -s --screen-reader',
    droppedSwitches:
      '-d --debug -v -l --list-extensions --list-models --list-sessions --acp --experimental-acp --raw-output ' +
      '--accept-raw-output-risk',
    droppedValues: '-r -w --worktree --session-file --delete-session -o --output-format',
    prompts: '-p --prompt -i --prompt-interactive',
    chores: 'extension extensions gemma hook hooks mcp models skill skills',
    bypasses: '--yolo -y --skip-trust',
    bypassLists: '--allowed-tools',
    modes: { '--approval-mode': 'default plan' },
  },
  // The variable stands in for the home folder.
  accountVariable: 'GEMINI_CLI_HOME',
  defaultAccount: '',
  mcp: {
    add: 'mcp add --scope user retrace',
    remove: 'mcp remove --scope user retrace',
    file: '.gemini/settings.json',
    table: 'mcpServers',
  },
  transcripts: {
    version: 1,
    forms: [
      {
        kind: 'document',
        files: ['.gemini/tmp/*/chats/*.jsonl', '.gemini/tmp/*/chats/*.json'],
        isConversation: (file) => !headOf(file).isUnbegun,
        mayHold: (path, sessionId) => path.includes(sessionId.slice(0, 8)),
        beside: (file) => ({
          sessionId: headOf(file).sessionId,
          cwd: file.side.parsed(join(file.path, '../../.project_root'), trimmed),
        }),
        parse,
      },
    ],
  },
  cleanUp: { setting: 'general.sessionRetention.maxAge', days: daysKept },
  namesSessionFirst: true,
  needsOwnFolder: true,
  failsWithinMs: 10_000,
  quitCommand: '/quit',
  // In shell mode the marker is `!`, and what is typed there would be run.
  inputIn: (screen) =>
    typedIn(rowsOfBox(screen, /^([─▄▀])\1{7,}$/), /^ ?[>*]/)?.replace(/^Type your message or @path.*/s, ''),
}
