import { join } from 'node:path'
import type { Adapter } from '../adapter.js'
import { session } from '../flag-lists.js'
import type { JsonFields, LinesForm, Parsed } from '../forms.js'
import { boxBetweenRules } from '../input-box.js'
import { callOf, fieldsIn, listIn, spokenIn, textIn, timeIn } from '../parsing.js'

function parse({ type, id, cwd, name, message, timestamp }: JsonFields): Parsed {
  if (type === 'session') return { sessionId: textIn(id), cwd: textIn(cwd) }
  if (type === 'session_info') return { title: textIn(name), isTitleChosen: true }
  const { role, content } = fieldsIn(message)
  if (type !== 'message' || (role !== 'user' && role !== 'assistant')) return {}
  return {
    at: timeIn(timestamp),
    speaker: role === 'user' ? 'user' : 'agent',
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
  unspoken: /"message":\{"role":"toolResult"/,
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
  // pi is resumed by a path.
  transcripts: { version: 1, forms: [{ ...piLines, beside: ({ path }) => ({ sessionId: path }) }] },
  integration: (account) => join(account, 'extensions/herdr-agent-state.ts'),
  namesSessionFirst: true,
  failsWithinMs: 4000,
  inputIn: boxBetweenRules,
}
