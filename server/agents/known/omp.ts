// omp is made from pi. It writes pi's lines, and takes its account from pi's variable.
import type { Adapter } from '../adapter.js'
import type { JsonFields, Parsed, ParsedCall } from '../forms.js'
import { boxAfterCue, boxBetweenRules } from '../input-box.js'
import { fieldsIn, listIn, textIn } from '../parsing.js'
import { isOmps, piLines } from './pi.js'

/** An edit names each of its files in a line such as `[src/main.ts#A564]`. */
function withPatched(call: ParsedCall, { arguments: given }: JsonFields = {}): ParsedCall {
  const patch = (call.name === 'edit' && (textIn(given) ?? textIn(fieldsIn(given).input))) || ''
  const files = [
    ...new Set([...patch.matchAll(/^\[(.+)#[\dA-F]{4}\]$/gim)].flatMap(([, path]) => path ?? [])),
  ]
  return files.length > 0 ? { ...call, input: files.join(', '), files } : call
}

function parse(line: JsonFields): Parsed {
  const { type, title, titleSource, source = titleSource } = line
  const { attribution, synthetic, content } = fieldsIn(line.message)
  const named = { title: textIn(title), isTitleChosen: source === 'user' }
  if (type === 'title' || type === 'title_change') return named
  const parsed = piLines.parse(line)
  if (type === 'session') return { ...parsed, ...named }
  if (parsed.speaker === 'user') return synthetic || attribution === 'agent' ? {} : parsed
  const calls = listIn(content).filter(({ type }) => type === 'toolCall')
  return { ...parsed, tools: parsed.tools?.map((call, index) => withPatched(call, calls[index])) }
}

/** The usual account has the profiles beside it, and `omp config migrate` moves both to the folder for data. */
const stores = ['', '../profiles/*/agent/', '../../.local/share/omp/', '../../.local/share/omp/profiles/*/']

export const omp: Adapter = {
  flags: {
    resume: '--resume={session}',
    fork: '--fork {session}',
    values:
      '--model --provider --thinking --profile --smol --slow --plan --models --add-dir --tools --skills --config ' +
      '--cwd --session-dir --hook --extension -e --plugin-dir --prewalk-into --plan-yolo-into --service-tier --max-time',
    texts: '--system-prompt --append-system-prompt --api-key',
    switches:
      '--no-tools --no-lsp --no-pty --no-skills --no-rules --no-extensions --no-title --prewalk --no-prewalk ' +
      '--allow-home --hide-thinking --advisor --external-thinking',
    droppedSwitches: '-c -p --print --print-thoughts --no-session --from-claude --from-codex',
    droppedValues: '-r --mode --export --alias',
    chores:
      'acp agents auth-broker auth-gateway bench browser-relay cleanse collab commit completions compress config ' +
      'dry-balance gallery gc git grep grievances if-bench images install join models plugin ps read render say ' +
      'search setup share shell ssh stats tiny-models token ttsr update usage worktree',
    bypasses: '--auto-approve --yolo --plan-yolo',
    modes: { '--approval-mode': 'always-ask write' },
  },
  accountVariable: 'PI_CODING_AGENT_DIR',
  defaultAccount: '.omp/agent',
  transcripts: {
    version: 1,
    forms: [
      {
        ...piLines,
        files: stores.map((store) => `${store}sessions/*/*.jsonl`),
        isConversation: (file) =>
          file.account.endsWith('/.omp/agent') || (isOmps(file) && !file.path.includes('/.local/share/omp/')),
        beside: ({ path }) => ({ sessionId: path }),
        parse,
      },
    ],
  },
  variablesFor(transcriptPath) {
    const [, profile] = /\/\.?omp\/profiles\/([^/]+)\//.exec(transcriptPath) ?? []
    return profile ? { OMP_PROFILE: profile } : undefined
  },
  // No `integration`: herdr refuses to install it in an account that the variable names, since pi would load it.
  namesSessionFirst: true,
  failsWithinMs: 8000,
  inputIn: (screen) => boxAfterCue(screen, '╰─') ?? boxBetweenRules(screen),
}
