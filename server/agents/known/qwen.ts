import { basename, join } from 'node:path'
import type { Adapter } from '../adapter.js'
import { model, resume } from '../flag-lists.js'
import type { JsonFields, Parsed, TaskEvent } from '../forms.js'
import { rowsOfBox, spansOf, typedIn } from '../input-box.js'
import { fieldsIn, listIn, textIn, timeIn } from '../parsing.js'
import { partsIn } from './gemini.js'

const addedByHook = /\s*<qwen:user-prompt-submit-context>.*/s

function parse(line: JsonFields): Parsed {
  const { type, subtype } = line
  const { customTitle, titleSource, displayText } = fieldsIn(line.systemPayload)
  if (subtype === 'custom_title') return { title: textIn(customTitle), isTitleChosen: titleSource !== 'auto' }
  if (type === 'system' || line.isSidechain) return { isQuiet: true }
  const { text, tools } = partsIn(fieldsIn(line.message).parts)
  const facts = {
    cwd: textIn(line.cwd),
    parentSessionId: textIn(fieldsIn(line.forkedFrom).sessionId),
    at: timeIn(line.timestamp),
  }
  if (type === 'assistant') return { ...facts, speaker: 'agent', text, tools }
  // The other subtypes are notices, and the prompts of scheduled tasks and goals.
  const isTyped = type === 'user' && (!subtype || subtype === 'mid_turn_user_message')
  return isTyped
    ? { ...facts, speaker: 'user', text: textIn(displayText) ?? text?.replace(addedByHook, '') }
    : {}
}

/** How long Qwen Code keeps a job, and puts off a loop's next turn, at most. */
const [longestJobMs, longestWakeUpMs] = [7 * 86_400_000, 3_600_000]

const eventsIn = ({ message, timestamp }: JsonFields): TaskEvent[] =>
  listIn(fieldsIn(message).parts).flatMap(({ functionResponse }) => {
    const { name, response } = fieldsIn(functionResponse)
    const [, verb, id] =
      /^(Scheduled|Cancelled) (?:\S+ )?(?:job|task|wakeup) (\w+)/.exec(
        textIn(fieldsIn(response).output) ?? '',
      ) ?? []
    if (!id || !/^(cron|loop)_/.test(textIn(name) ?? '')) return []
    const until = (timeIn(timestamp) ?? 0) + (name === 'loop_wakeup' ? longestWakeUpMs : longestJobMs)
    return verb === 'Scheduled' ? { id, kind: 'scheduled', until } : { id }
  })

/** An empty box shows a hint or a suggested message, in the colour of the hints below it. */
function inputIn(screen: string): string | undefined {
  const rows = rowsOfBox(screen)
  const typed = typedIn(rows, /^[>*]/)?.replaceAll('\u200b', '').trim()
  const hint = spansOf(screen).findLast(({ text }) => /tab to cycle\)|\? for shortcuts/.test(text))
  const afterCursor = spansOf(rows?.join('\n') ?? '').filter(({ text }) => /\S\S/.test(text))
  const isSuggested =
    afterCursor.length > 0 && afterCursor.every(({ colour }) => colour && colour === hint?.colour)
  return typed && (isSuggested || typed.startsWith('Type your message or @path')) ? '' : typed
}

export const qwen: Adapter = {
  flags: {
    names: 'qwen-code',
    resume,
    fork: `${resume} --fork-session`,
    values:
      `${model} --output-style --sandbox-image --auth-type --mcp-config --max-tool-calls --max-session-turns ` +
      '--max-wall-time --max-subagent-depth --openai-logging-dir --telemetry-target --telemetry-otlp-protocol ' +
      '--telemetry-outfile',
    lists:
      '--exclude-tools --core-tools --allowed-mcp-server-names --fallback-model --extensions -e ' +
      '--include-directories --add-dir --disabled-slash-commands',
    texts:
      '--system-prompt --append-system-prompt --proxy --openai-api-key --openai-base-url --telemetry-otlp-endpoint',
    switches:
      '--sandbox -s --safe-mode --bare --screen-reader --experimental-lsp --openai-logging --telemetry ' +
      '--telemetry-log-prompts --chat-recording',
    droppedSwitches:
      '-c -d --debug -v -l --list-extensions --acp --restore-ask-user-question --include-partial-messages',
    droppedValues:
      '-r --worktree --channel --input-format -o --output-format --json-fd --json-file --input-file',
    prompts: '-p --prompt -i --prompt-interactive --json-schema',
    chores: 'auth board channel extensions hooks mcp review sandbox serve sessions update',
    bypasses: '--yolo -y --insecure',
    bypassLists: '--allowed-tools',
    modes: { '--approval-mode': 'plan default' },
  },
  accountVariable: 'QWEN_HOME',
  defaultAccount: '.qwen',
  mcp: {
    add: 'mcp add --scope user retrace',
    remove: 'mcp remove --scope user retrace',
    file: 'settings.json',
    table: 'mcpServers',
  },
  transcripts: {
    version: 1,
    forms: [
      {
        kind: 'lines',
        files: ['projects/*/chats/*.jsonl', 'projects/*/chats/archive/*.jsonl'],
        beside: ({ path }) => ({
          sessionId: basename(path, '.jsonl'),
          isArchived: path.includes('/chats/archive/') || undefined,
        }),
        parse,
        tasks: { markers: ['"cron_', '"loop_wakeup"'], eventsIn },
        unspoken: /"type":"tool_result"/,
        recordStart: '{"uuid":"',
      },
    ],
  },
  integration: (account) => join(account, 'hooks/herdr-agent-session.sh'),
  namesSessionFirst: true,
  needsOwnFolder: true,
  failsWithinMs: 10_000,
  quitCommand: '/quit ',
  inputIn,
}
