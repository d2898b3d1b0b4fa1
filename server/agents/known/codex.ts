import { basename, join } from 'node:path'
import type { Adapter } from '../adapter.js'
import { model } from '../flag-lists.js'
import type { FileContext, JsonFields, Parsed, ParsedFacts } from '../forms.js'
import { boxBetweenRules } from '../input-box.js'
import { callOf, fieldsIn, jsonLinesIn, spokenIn, textIn, timeIn } from '../parsing.js'

const [codexSandbox, codexApproval] = ['read-only workspace-write', 'untrusted on-request']

function parse({ type, payload, timestamp }: JsonFields): Parsed {
  const { id, cwd, source, type: event, item, name, arguments: given, input } = fieldsIn(payload)
  const at = timeIn(timestamp)
  if (type === 'session_meta')
    return { sessionId: textIn(id), cwd: textIn(cwd), isSubagents: 'subagent' in fieldsIn(source) }
  if (event === 'function_call' || event === 'custom_tool_call')
    return { at, speaker: 'agent', tools: [callOf(name, given ?? input)] }
  const { type: kind, content } = fieldsIn(item)
  if (event !== 'item_completed' || (kind !== 'UserMessage' && kind !== 'AgentMessage')) return {}
  return { at, speaker: kind === 'UserMessage' ? 'user' : 'agent', text: spokenIn(content) }
}

const titlesIn = (text: string) =>
  new Map(jsonLinesIn(text).map(({ id, thread_name }) => [id, textIn(thread_name)]))

function beside({ path, account, side }: FileContext): ParsedFacts {
  const [sessionId] = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/.exec(basename(path)) ?? []
  return { sessionId, title: side.parsed(join(account, 'session_index.jsonl'), titlesIn).get(sessionId) }
}

export const codex: Adapter = {
  flags: {
    resume: 'resume {session}',
    fork: 'fork {session}',
    values: `${model} --profile -p --local-provider --add-dir --cd -C --enable --disable`,
    texts: '--remote --remote-auth-token-env --env',
    unrepeatable: '--cloud --ignore-user-config',
    droppedSwitches:
      '--last --all --include-non-interactive -V --worktree --json --ephemeral --skip-git-repo-check --trust ' +
      '--ignore-rules --uncommitted',
    droppedValues:
      '-i --image -o --output-last-message --output-schema --color --thread-source --cyber-access-program --base --commit',
    prompts: '--title',
    subcommands: 'agents exec e review',
    chores:
      'app-server archive completion debug delete doctor exec-server features help login logout mcp migrate-nfs-db ' +
      'migrate-rollouts plugin queue remote-control sandbox unarchive update',
    settings: {
      flags: '--config -c',
      kept: /^((model(_provider|_verbosity|_reasoning_\w+)?|features\.\w+)="?[\w./:-]+|sandbox_mode="?(read-only|workspace-write)|approval_policy="?(untrusted|on-request))"?$/,
      bypasses: /^(sandbox_mode|approval_policy)=["\w-]+$/,
    },
    switches: '--oss --no-daemon --no-alt-screen --strict-config',
    bypasses:
      '--dangerously-bypass-approvals-and-sandbox --dangerously-bypass-hook-trust --approve-for-me --yolo --full-auto --search',
    modes: {
      '--sandbox': codexSandbox,
      '-s': codexSandbox,
      '--ask-for-approval': codexApproval,
      '-a': codexApproval,
    },
  },
  accountVariable: 'CODEX_HOME',
  defaultAccount: '.codex',
  transcripts: {
    version: 1,
    forms: [
      {
        kind: 'lines',
        files: ['sessions/*/*/*/*.jsonl'],
        beside,
        parse,
        unspoken: /"type":"response_item","payload":\{"type":"(\w+_output|reasoning)"/,
      },
    ],
  },
  daemon: {
    command: /codex app-server/,
    history: { file: 'history.jsonl', sessionField: 'session_id' },
    marker: '›',
    sessionVariable: 'CODEX_THREAD_ID',
  },
  integration: (account) => join(account, 'herdr-agent-state.sh'),
  failsWithinMs: 8000,
  whileStarting: /(Resuming|Forking) session…/,
  quitCommand: '/quit',
  inputIn: (screen) => boxBetweenRules(screen, '›'),
}
