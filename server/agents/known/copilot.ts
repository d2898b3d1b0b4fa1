import { basename, dirname, join } from 'node:path'
import type { Adapter } from '../adapter.js'
import type { FileContext, JsonFields, Parsed, ParsedFacts, TaskEvent } from '../forms.js'
import { boxBetweenRules } from '../input-box.js'
import { callOf, fieldsIn, jsonIn, listIn, textIn, timeIn } from '../parsing.js'

function parse({ type, data, timestamp, agentId }: JsonFields): Parsed {
  const { context, content, toolRequests, parentToolCallId, source, isAutopilotContinuation } = fieldsIn(data)
  if (type === 'session.start') return { cwd: textIn(fieldsIn(context).cwd) }
  if (/^(session|hook)\./.test(textIn(type) ?? '')) return { isQuiet: true }
  // A subagent's messages lie among its parent's.
  if (parentToolCallId ?? agentId) return {}
  const said = { at: timeIn(timestamp), text: textIn(content) }
  // A message with another source comes from a skill, a schedule or another agent.
  if (type === 'user.message')
    return isAutopilotContinuation || (source ?? 'user') !== 'user' ? {} : { ...said, speaker: 'user' }
  const tools = listIn(toolRequests).map((request) => callOf(request.name, request.arguments))
  return type === 'assistant.message' ? { ...said, speaker: 'agent', tools } : {}
}

function eventsIn({ type, data, timestamp }: JsonFields): TaskEvent[] {
  const { id, toolCallId, recurring, at: dueAt, intervalMs } = fieldsIn(data)
  const [task, at = 0] = [JSON.stringify(id ?? toolCallId), timeIn(timestamp)]
  if (type === 'subagent.started') return [{ id: task, kind: 'background', at }]
  if (type !== 'session.schedule_created')
    return /^(session\.schedule_cancelled|subagent\.(completed|failed))$/.test(textIn(type) ?? '')
      ? [{ id: task }]
      : []
  const once = timeIn(dueAt) ?? (typeof intervalMs === 'number' ? at + intervalMs : undefined)
  return [{ id: task, kind: 'scheduled', until: recurring === false ? once : undefined }]
}

/** Of `workspace.yaml`, which is flat. A value is plain, quoted, or a block of indented lines. */
function workspaceIn(yaml: string): ParsedFacts {
  const valueOf = (key: string) => {
    const [, value = ''] = new RegExp(`^${key}: (.*(?:\n+ .*)*)`, 'm').exec(yaml) ?? []
    const line = value
      .replace(/^[|>][-+]?\n/, '')
      .replace(/\s*\n\s*/g, ' ')
      .trim()
    if (line.startsWith('"')) return textIn(jsonIn(`{"line":${line}}`).line)
    return textIn(line.startsWith("'") ? line.slice(1, -1).replaceAll("''", "'") : line)
  }
  return {
    cwd: valueOf('cwd'),
    title: valueOf('name') ?? valueOf('summary'),
    isTitleChosen: valueOf('user_named') === 'true',
  }
}

function beside({ path, side }: FileContext): ParsedFacts {
  if (basename(path) !== 'events.jsonl') return { sessionId: basename(path, '.jsonl') }
  return { sessionId: basename(dirname(path)), ...side.parsed(join(path, '../workspace.yaml'), workspaceIn) }
}

export const copilot: Adapter = {
  flags: {
    names: 'github-copilot ghcs',
    resume: '--resume={session}',
    values:
      '--model --agent --effort --reasoning-effort --context --auto-tier --add-dir -C --plugin-dir --log-dir ' +
      '--extension-sdk-path --stream --disable-mcp-server --enable-mcp-server --add-github-mcp-toolset ' +
      '--add-github-mcp-tool --additional-mcp-config --max-autopilot-continues --max-ai-credits',
    lists: '--deny-tool --deny-url --available-tools --excluded-tools --secret-env-vars',
    texts: '--mcp-github-auth --environment-host --environment-compute-id',
    unrepeatable: '--connect',
    switches:
      '--screen-reader --no-custom-instructions --disable-builtin-mcps --sandbox --plan --disallow-temp-dir ' +
      '--disable-client-telemetry --plain-diff --experimental --no-experimental --no-auto-update --no-ask-user ' +
      '--no-color --no-bash-env --no-mouse --no-remote --no-remote-export --no-eager-powershell-resolution',
    droppedSwitches: '-v -s --silent --fleet --banner --enable-memory --share-gist --acp',
    droppedValues:
      '-r --log-level --output-format --share --attachment --usage-output-file --mouse --bash-env --dynamic-retrieval',
    prompts: '-p --prompt -i --interactive -n --name',
    chores:
      'app completion config help init instruction login lsp mcp memories plugin sandbox sessions skill update ' +
      'version workflow',
    bypassLists: '--allow-tool --allow-url',
    bypasses:
      '--allow-all --yolo --allow-all-tools --allow-all-paths --allow-all-urls --no-sandbox --autopilot ' +
      '--trust-folder --assisted-approval --enable-all-github-mcp-tools --allow-all-mcp-server-instructions ' +
      '--remote --remote-export',
    modes: { '--mode': 'interactive plan' },
  },
  accountVariable: 'COPILOT_HOME',
  defaultAccount: '.copilot',
  mcp: {
    add: 'mcp add retrace --',
    remove: 'mcp remove retrace',
    file: 'mcp-config.json',
    table: 'mcpServers',
  },
  transcripts: {
    version: 1,
    forms: [
      {
        kind: 'lines',
        files: ['session-state/*/events.jsonl', 'session-state/*.jsonl'],
        beside,
        parse,
        tasks: { markers: ['"session.schedule_', '"subagent.'], eventsIn },
        unspoken: /^\{"type":"(tool|system|permission)\./,
      },
    ],
  },
  integration: (account) => join(account, 'hooks/herdr-agent-state.sh'),
  failsWithinMs: 8000,
  // Its last row, until the model begins to answer.
  whileWorking: /\bWorking .*\besc\b.*\s*$/,
  quitKeys: ['\x03', '\x03'],
  inputIn: (screen) => boxBetweenRules(screen, '❯'),
}
