import { basename, join } from 'node:path'
import type { Adapter } from '../adapter.js'
import { model, session } from '../flag-lists.js'
import type { FileContext, JsonFields, Parsed, ParsedFacts } from '../forms.js'
import { callOf, fieldsIn, spokenIn, textIn, timeIn } from '../parsing.js'

const setUpLine = /^(metadata$|(config|tools|profile|permission|plugin|runtime)\.)/

function parse({ type, message, event, time }: JsonFields): Parsed {
  if (setUpLine.test(textIn(type) ?? '')) return { isQuiet: true }
  const at = timeIn(time)
  if (type === 'context.append_message') {
    const { role, content, origin } = fieldsIn(message)
    const { kind = 'user' } = fieldsIn(origin)
    if (role === 'assistant') return { at, speaker: 'agent', text: spokenIn(content) }
    return role === 'user' && kind === 'user' ? { at, speaker: 'user', text: spokenIn(content) } : {}
  }
  const { type: kind, part, name, args } = fieldsIn(event)
  if (kind === 'tool.call') return { at, speaker: 'agent', tools: [callOf(name, args)] }
  return kind === 'content.part' ? { at, speaker: 'agent', text: spokenIn([part]) } : {}
}

function beside({ path, side }: FileContext): ParsedFacts {
  const folder = join(path, '../../..')
  const { workDir, cwd = workDir, title, isCustomTitle } = side.json(join(folder, 'state.json'))
  return {
    sessionId: basename(folder),
    cwd: textIn(cwd),
    title: textIn(title),
    isTitleChosen: isCustomTitle === true,
  }
}

export const kimi: Adapter = {
  flags: {
    names: 'kimi-code',
    resume: session,
    values: `${model} --add-dir --skills-dir --agent --agent-file`,
    droppedSwitches: '-c -C',
    droppedValues: '-S -r',
    prompts: '-p --prompt',
    switches: '--plan',
    bypasses: '--yolo -y --yes --auto-approve --auto',
  },
  accountVariable: 'KIMI_CODE_HOME',
  defaultAccount: '.kimi-code',
  transcripts: {
    version: 1,
    forms: [
      {
        kind: 'lines',
        files: ['sessions/*/*/agents/main/wire.jsonl'],
        beside,
        parse,
        unspoken: /^\{"type":"llm\.|"event":\{"type":"tool\.result"/,
      },
    ],
  },
  needsOwnFolder: true,
}
