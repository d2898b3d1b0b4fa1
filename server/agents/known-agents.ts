/** How to recognise an agent, resume it, and which of its launch flags may be replayed. Lists are space-separated. */
export interface AgentSpec {
  /** Default: the agent's name. */
  program?: string
  /** Its other program and package names. */
  names?: string
  /** The arguments that resume `{session}`, as herdr types them. */
  resume?: string
  /** The arguments that start a copy of `{session}`. */
  fork?: string
  /** Flags with one value. One that turns out to be inline configuration or a sentence is like a text. */
  values?: string
  /** Flags with several values, such as tools or folders. */
  lists?: string
  /** Flags that restrict or give context with a prompt or a secret. That is never stored, so their agent is only offered. */
  texts?: string
  /** Flags that set `key=value`. `kept` settings are replayed, `bypasses` count as such, and any other is like a text. */
  settings?: { flags: string; kept: RegExp; bypasses: RegExp }
  switches?: string
  /** Flags that skip permission prompts or the sandbox. */
  bypasses?: string
  bypassLists?: string
  /** Flags that set a permission mode, each with the values that restrict. Any other value counts as a bypass. */
  modes?: Record<string, string>
}

const resume = '--resume {session}'
const session = '--session {session}'
const model = '--model -m'
const skipPermissions = '--dangerously-skip-permissions'
const [codexSandbox, codexApproval] = ['read-only workspace-write', 'untrusted on-request']

/** The agents that herdr detects, and a few that it does not. docs/conversations.md gives each list's source. */
export const knownAgents: Record<string, AgentSpec> = {
  agy: {
    names: 'antigravity antigravity-cli',
    resume: '--conversation {session}',
    values: '--model --effort --agent',
    switches: '--sandbox',
    bypasses: skipPermissions,
    modes: { '--mode': 'plan' },
  },
  aider: { names: 'aider-chat' },
  amp: {
    names: 'amp-local',
    resume: 'threads continue {session}',
    values: '--mode --settings-file --mcp-config',
    bypasses: '--dangerously-allow-all',
  },
  claude: {
    names: 'claude-code',
    resume,
    fork: `${resume} --fork-session`,
    values:
      '--model --fallback-model --agent --agents --effort --autocompact --settings --setting-sources --plugin-dir ' +
      '--system-prompt-file --append-system-prompt-file',
    lists: '--add-dir --tools --disallowedTools --disallowed-tools --mcp-config',
    texts: '--system-prompt --append-system-prompt --plugin-url',
    switches:
      '--verbose --ide --chrome --no-chrome --bare --restricted --safe-mode --strict-mcp-config ' +
      '--disable-slash-commands --ax-screen-reader',
    bypassLists: '--allowedTools --allowed-tools',
    bypasses: `${skipPermissions} --allow-dangerously-skip-permissions`,
    modes: { '--permission-mode': 'default manual plan dontAsk' },
  },
  cline: {},
  codex: {
    resume: 'resume {session}',
    fork: 'fork {session}',
    values: `${model} --profile -p --local-provider --add-dir --cd -C --enable --disable`,
    texts: '--remote',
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
  copilot: {
    names: 'github-copilot ghcs',
    resume: '--resume={session}',
    values: '--model --agent --effort --reasoning-effort --add-dir',
    switches: '--screen-reader --no-custom-instructions --disable-builtin-mcps --sandbox --plan',
    bypasses:
      '--allow-all --yolo --allow-all-tools --allow-all-paths --allow-all-urls --no-sandbox --autopilot',
    modes: { '--mode': 'interactive plan' },
  },
  crush: {},
  cursor: {
    program: 'cursor-agent',
    resume,
    values: model,
    switches: '--plan',
    bypasses: '--force -f --yolo --approve-mcps',
    modes: { '--sandbox': 'enabled', '--mode': 'plan ask' },
  },
  devin: { names: 'devin-cli', resume, values: '--model', modes: { '--permission-mode': 'normal' } },
  droid: { resume },
  gemini: {
    names: 'gemini-cli',
    resume,
    values: model,
    lists: '--include-directories --policy --admin-policy --allowed-mcp-server-names --extensions -e',
    switches: '--sandbox -s --screen-reader',
    bypasses: '--yolo -y --skip-trust',
    bypassLists: '--allowed-tools',
    modes: { '--approval-mode': 'default plan' },
  },
  goose: {},
  grok: {
    names: 'grok-build',
    resume,
    values: model,
    bypasses: '--always-approve --yolo',
    modes: { '--sandbox': 'workspace read-only strict' },
  },
  hermes: {
    names: 'hermes-agent',
    resume,
    values: `${model} --provider --reasoning --profile -p --toolsets -t --skills -s`,
    switches: '--tui --cli',
    bypasses: '--yolo --accept-hooks',
  },
  kilo: {
    names: 'kilo-code',
    resume: session,
    values: `${model} --agent`,
    bypasses: `--auto --yolo ${skipPermissions}`,
  },
  kimi: {
    names: 'kimi-code',
    resume: session,
    values: `${model} --add-dir --skills-dir`,
    switches: '--plan',
    bypasses: '--yolo -y --yes --auto-approve --auto',
  },
  kiro: {
    program: 'kiro-cli',
    resume: 'chat --resume-id {session}',
    values: '--agent --model',
    bypasses: '--trust-all-tools',
  },
  letta: {
    resume: '--conversation {session}',
    values: `${model} --toolset`,
    switches: '--no-skills',
    bypasses: '--yolo',
    modes: { '--permission-mode': 'standard strict default plan acceptEdits' },
  },
  maki: {},
  mastracode: { names: 'mastra-code', resume: '--thread {session}' },
  muse: { resume: 'resume {session}' },
  omp: {
    resume: '--resume={session}',
    values: '--model --provider --thinking --profile --smol --slow --models --add-dir --tools',
    switches: '--no-tools --no-lsp --no-skills --no-rules',
    bypasses: '--auto-approve --yolo',
    modes: { '--approval-mode': 'always-ask write' },
  },
  opencode: {
    names: 'opencode2 open-code opencode-ai',
    resume: session,
    fork: `${session} --fork`,
    switches: '--pure --mini',
    values: `${model} --agent`,
    bypasses: `--auto --yolo ${skipPermissions}`,
  },
  pi: {
    names: 'pi-coding-agent',
    resume: session,
    fork: '--fork {session}',
    values:
      '--model --provider --thinking --models --tools -t --exclude-tools -xt --extension -e --skill ' +
      '--prompt-template --agent-dir --session-dir',
    texts: '--system-prompt --append-system-prompt --api-key',
    switches:
      '--offline --no-tools -nt --no-builtin-tools -nbt --no-skills -ns --no-approve -na --no-extensions -ne ' +
      '--no-mcp --no-context-files -nc --no-prompt-templates -np',
    bypasses: '--approve -a',
  },
  qodercli: {
    names: 'qoder qoderclicn qodercn',
    resume,
    values: `${model} --reasoning-effort --agent`,
    bypasses: `--yolo ${skipPermissions}`,
    modes: { '--permission-mode': 'default plan dont_ask dontAsk' },
  },
  qwen: {
    names: 'qwen-code',
    resume,
    values: model,
    switches: '--sandbox -s --safe-mode --screen-reader',
    bypasses: '--yolo -y',
    modes: { '--approval-mode': 'plan default' },
  },
}
