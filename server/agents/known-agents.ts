/** How to recognise an agent, resume it, and which of its launch flags may be replayed. Lists are space-separated. */
export interface AgentSpec {
  /** Default: the agent's name. */
  program?: string
  /** Its other program and package names. */
  names?: string
  /** The arguments that resume `{session}`, as herdr types them. */
  resume?: string
  /** Flags with one value. None whose value can be a prompt, a secret or inline configuration. */
  values?: string
  switches?: string
  /** Flags that skip permission prompts or the sandbox. */
  bypasses?: string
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
  amp: { names: 'amp-local' },
  claude: {
    names: 'claude-code',
    resume,
    values: '--model --agent --effort',
    switches: '--verbose --ide --chrome --no-chrome',
    bypasses: `${skipPermissions} --allow-dangerously-skip-permissions`,
    modes: { '--permission-mode': 'default manual plan dontAsk' },
  },
  cline: {},
  codex: {
    resume: 'resume {session}',
    values: `${model} --profile -p --local-provider --add-dir`,
    switches: '--oss',
    bypasses: '--dangerously-bypass-approvals-and-sandbox --yolo --full-auto --search',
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
  gemini: { names: 'gemini-cli' },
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
  kiro: { program: 'kiro-cli' },
  letta: {
    resume: '--conversation {session}',
    values: `${model} --toolset`,
    switches: '--no-skills',
    bypasses: '--yolo',
    modes: { '--permission-mode': 'standard strict default plan acceptEdits' },
  },
  maki: {},
  mastracode: { names: 'mastra-code', resume: '--thread {session}' },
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
    values: `${model} --agent`,
    bypasses: `--auto --yolo ${skipPermissions}`,
  },
  pi: {
    names: 'pi-coding-agent',
    resume: session,
    values: '--model --provider --thinking --models --tools -t --exclude-tools -xt',
    switches: '--offline --no-tools -nt --no-builtin-tools -nbt --no-skills -ns --no-approve -na',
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
