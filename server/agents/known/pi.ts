import { join } from 'node:path'
import type { Adapter } from '../adapter.js'
import { session } from '../flag-lists.js'
import type { FileContext, JsonFields, LinesForm, Parsed } from '../forms.js'
import { boxBetweenRules } from '../input-box.js'
import { callOf, fieldsIn, listIn, shellCall, spokenIn, textIn, timeIn } from '../parsing.js'

/** pi puts a skill's whole text in the place of its command. */
function typedIn(text = ''): string {
  const [, skill] = /^<skill name="([^"]+)"/.exec(text) ?? []
  return skill ? `/skill:${skill} ${text.split('\n</skill>')[1]?.trim() ?? ''}` : text
}

/** Branches share the file. All are read, in the order in which they were said. */
function parse(line: JsonFields): Parsed {
  const { type, id, cwd, name, message, timestamp } = line
  if (type === 'session')
    return {
      sessionId: textIn(id),
      cwd: textIn(cwd),
      parentSessionId: textIn(line.parentSession ?? line.branchedFrom),
    }
  if (type === 'session_info') return { title: textIn(name), isTitleChosen: true }
  if (type !== 'message')
    return { isQuiet: /_change$|^(custom|custom_message|label|usage)$/.test(textIn(type) ?? '') }
  const { role, content, command } = fieldsIn(message)
  const at = timeIn(timestamp)
  if (role === 'user') return { at, speaker: 'user', text: typedIn(spokenIn(content)) }
  if (role === 'bashExecution') return { at, speaker: 'user', tools: [shellCall(textIn(command) ?? '')] }
  if (role !== 'assistant') return { isQuiet: role === 'system' }
  return {
    at,
    speaker: 'agent',
    text: spokenIn(content),
    tools: listIn(content).flatMap((part) =>
      part.type === 'toolCall' ? callOf(part.name, part.arguments) : [],
    ),
  }
}

/** Agents that are made from pi write these lines too. */
export const piLines: LinesForm = {
  kind: 'lines',
  files: ['sessions/*/*.jsonl'],
  parse,
  titleMarker: '"type":"session_info"',
  unspoken: /"message":\{"role":"toolResult"/,
}

const isTitleLine = (start: string) => start.startsWith('{"type":"title"')

/** One variable names the account of pi and of omp, so both may write in it. Only omp has `agent.db`, and a title first. */
export function isOmps({ path, account, side }: FileContext): boolean {
  const names = side.names(account)
  const isShared = names.includes('settings.json') || names.includes('auth.json')
  return names.includes('agent.db') && (!isShared || side.parsed(path, isTitleLine, 32))
}

export const pi: Adapter = {
  flags: {
    names: 'pi-coding-agent',
    resume: session,
    fork: '--fork {session}',
    values:
      '--model --provider --thinking --models --tools -t --exclude-tools -xt --extension -e --skill ' +
      '--prompt-template --agent-dir --session-dir --theme --use-theme --tui-mode',
    texts: '--system-prompt --append-system-prompt --api-key',
    switches:
      '--offline --no-tools -nt --no-builtin-tools -nbt --no-skills -ns --no-approve -na --no-extensions -ne ' +
      '--no-mcp --no-context-files -nc --no-prompt-templates -np --no-themes',
    droppedSwitches: '-c --resume -r -p --print -v --verbose --no-session',
    droppedValues: '--mode --export --list-models',
    prompts: '-n --name',
    chores: 'auth config install list mcp remove uninstall update',
    bypasses: '--approve -a',
  },
  accountVariable: 'PI_CODING_AGENT_DIR',
  defaultAccount: '.pi/agent',
  mcp: {
    add: 'mcp add retrace --exposure direct --',
    remove: 'mcp remove retrace',
    file: 'mcp.json',
    table: 'mcpServers',
  },
  accountFlag: '--agent-dir',
  transcripts: {
    version: 2,
    movedBy: {
      variable: 'PI_CODING_AGENT_SESSION_DIR',
      setting: { file: 'settings.json', field: 'sessionDir' },
      files: '*T*Z_*.jsonl',
    },
    // pi is resumed by a path.
    forms: [
      { ...piLines, isConversation: (file) => !isOmps(file), beside: ({ path }) => ({ sessionId: path }) },
    ],
  },
  carrying: {
    accountFiles: 'auth.json models.json settings.json',
    folderFor: (cwd) => `sessions/--${cwd.slice(1).replace(/[/\\:]/g, '-')}--`,
    folderField: 'cwd',
    storeFlags: ['--agent-dir', '--session-dir'],
  },
  integration: (account) => join(account, 'extensions/herdr-agent-state.ts'),
  namesSessionFirst: true,
  failsWithinMs: 4000,
  inputIn: boxBetweenRules,
}
