import { createHash } from 'node:crypto'
import { basename, extname, join, relative } from 'node:path'
import type { Adapter } from '../adapter.js'
import { model, resume } from '../flag-lists.js'
import type { FileContext, JsonFields, Parsed, ParsedFacts } from '../forms.js'
import { callOf, fieldsIn, listIn, spokenIn, textIn } from '../parsing.js'

/** Cursor puts its own context around what was typed. */
const queryIn = (text?: string) => /<user_query>(.*)<\/user_query>/s.exec(text ?? '')?.[1] ?? text

/** No line has a time. */
function parse({ role, message }: JsonFields): Parsed {
  const { content } = fieldsIn(message)
  if (role === 'user') return { speaker: 'user', text: queryIn(spokenIn(content)) }
  if (role !== 'assistant') return {}
  const calls = listIn(content).filter(({ type }) => type === 'tool_use' || type === 'tool_call')
  return {
    speaker: 'agent',
    // This stands where the model's reasoning was.
    text: spokenIn(content)?.replace(/^\[REDACTED\]$/gm, ''),
    tools: calls.map(({ name, input }) => callOf(name, input)),
  }
}

const markedBlock = /^\[(Thinking|Tool call|Tool result)\] ?(.*)((?:\n(?:[ \t].*)?$)*)/gm

/** The older form is plain text. A turn begins with its role, and a call's inputs are indented below it. */
const parseText = (text: string): Parsed[] =>
  text.split(/^(?=(?:user|assistant):\s*$)/m).map((turn) => {
    const [, role, body = ''] = /^(user|assistant):(.*)/s.exec(turn) ?? []
    if (role !== 'assistant') return role ? { speaker: 'user', text: queryIn(body) } : {}
    const tools = [...body.matchAll(markedBlock)].flatMap(([, mark, name, inputs = '']) => {
      const fields = [...inputs.matchAll(/^\s+(\w+)[:=] ?(.*)/gm)].map(([, key = '', value]) => [key, value])
      return mark === 'Tool call' ? callOf(name, Object.fromEntries(fields)) : []
    })
    return { speaker: 'agent', text: body.replace(markedBlock, ''), tools }
  })

/** A chat's facts lie in a folder that is named by the hash of its workspace. */
function beside({ path, account, side }: FileContext): ParsedFacts {
  const sessionId = basename(path, extname(path))
  const [projects, chats] = [join(account, 'projects'), join(account, 'chats')]
  const [project = ''] = relative(projects, path).split('/')
  const trusted = textIn(side.json(join(projects, project, '.workspace-trusted')).workspacePath)
  const hash = trusted
    ? createHash('md5').update(trusted).digest('hex')
    : side.names(chats).find((each) => side.names(join(chats, each, sessionId)).length > 0)
  const { cwd, title, isSubagent } = hash ? side.json(join(chats, hash, sessionId, 'meta.json')) : {}
  return { sessionId, cwd: textIn(cwd) ?? trusted, title: textIn(title), isSubagents: isSubagent === true }
}

const transcripts = 'projects/*/agent-transcripts'

export const cursor: Adapter = {
  flags: {
    program: 'cursor-agent',
    resume,
    values: model,
    switches: '--plan',
    bypasses: '--force -f --yolo --approve-mcps',
    modes: { '--sandbox': 'enabled', '--mode': 'plan ask' },
  },
  accountVariable: 'CURSOR_CONFIG_DIR',
  defaultAccount: '.cursor',
  transcripts: {
    version: 1,
    forms: [
      { kind: 'lines', files: [`${transcripts}/*/*.jsonl`, `${transcripts}/*.jsonl`], beside, parse },
      { kind: 'document', files: [`${transcripts}/*.txt`], beside, parse: parseText },
    ],
  },
  needsOwnFolder: true,
}
