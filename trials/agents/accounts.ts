// Points each real agent at the mock model, with a made-up key, and with its updates and telemetry off.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { stringify } from 'smol-toml'
import { packageRoot } from '../../common/release.js'
import { adapters } from '../../server/agents/adapters.js'

const key = 'made-up-key-for-the-mock-model'

export const environmentFor = (url) => ({
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_API_KEY: key,
  GOOGLE_GEMINI_BASE_URL: url,
  GEMINI_API_KEY: key,
  COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
  COPILOT_MODEL: 'mock',
  COPILOT_OFFLINE: 'true',
  MOCK_KEY: key,
  MOCK_URL: url,
  npm_config_offline: 'true',
  PI_TELEMETRY: '0',
  ...Object.fromEntries(
    [
      'DISABLE_AUTOUPDATER DISABLE_TELEMETRY DISABLE_ERROR_REPORTING CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
      'PI_OFFLINE PI_SKIP_VERSION_CHECK OPENCODE_DISABLE_AUTOUPDATE OPENCODE_DISABLE_MODELS_FETCH',
      'OPENCODE_DISABLE_LSP_DOWNLOAD OPENCODE_DISABLE_DEFAULT_PLUGINS OMP_SKIP_SETUP',
    ].flatMap((names) => names.split(' ').map((name) => [name, '1'])),
  ),
})

const byFolder = (folders, value) => Object.fromEntries(folders.map((folder) => [folder, value]))

const piModels = (url) => ({
  providers: {
    mock: { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: key, models: [{ id: 'mock' }] },
  },
})

/** opencode's settings belong to the user, and not to an account. */
const opencodeFiles = ({ url, home }) => ({
  [join(home, '.config/opencode/opencode.json')]: {
    model: 'mock/mock',
    autoupdate: false,
    permission: { bash: 'ask' },
    provider: {
      mock: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${url}/v1`, apiKey: key },
        models: { mock: {} },
      },
    },
  },
})

/** The shared server of opencode 2 has a fixed port, and a trial's hosts have one loopback. */
let lastServicePort = 20_000

const quietly = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
}

/**
 * By its program: an account's files, flags that restrict the agent, and its habits.
 * - `startsEmpty`: without the transcript it starts an empty conversation, where the others fail.
 * - `loadsLate`: it takes a message before it has loaded the conversation, and sends that alone.
 * - `writesLate`: it shows a reply seconds before it stores the turn, which a close meanwhile would lose.
 * - `neverAsks`: it runs a command without approval.
 * - `leavesTasks`: it goes idle while a command of its own runs on.
 */
export const realAgents = {
  claude: {
    restriction: '--disallowedTools Bash',
    leavesTasks: true,
    files: ({ folders, isDefault }) => ({
      'settings.json': { permissions: { defaultMode: 'default' } },
      [isDefault ? '../.claude.json' : '.claude.json']: {
        hasCompletedOnboarding: true,
        hasSeenAutoDefaultNudge: true,
        customApiKeyResponses: { approved: [key.slice(-20)] },
        projects: byFolder(folders, { hasTrustDialogAccepted: true }),
      },
    }),
  },
  codex: {
    restriction: '--sandbox read-only',
    leavesTasks: true,
    files: ({ url, folders }) => ({
      'config.toml': {
        model: 'mock',
        model_provider: 'mock',
        check_for_update_on_startup: false,
        analytics: { enabled: false },
        feedback: { enabled: false },
        features: { daemon_updates: false },
        model_providers: {
          mock: { name: 'mock', base_url: `${url}/v1`, env_key: 'MOCK_KEY', wire_api: 'responses' },
        },
        projects: byFolder(folders, { trust_level: 'trusted' }),
      },
    }),
  },
  pi: {
    restriction: '--tools read',
    startsEmpty: true,
    neverAsks: true,
    files: ({ url }) => ({
      'settings.json': { defaultProvider: 'mock', defaultModel: 'mock' },
      'models.json': piModels(url),
    }),
  },
  opencode: { restriction: '--agent plan', files: opencodeFiles },
  opencode2: {
    agent: 'opencode',
    restriction: '--standalone',
    startsEmpty: true,
    // The shared server has the usual account.
    flagInSecond: '--standalone',
    files: (setUp) => ({
      ...opencodeFiles(setUp),
      [join(setUp.home, '.config/opencode/service.json')]: { port: ++lastServicePort },
      [join(setUp.home, '.config/opencode/cli.json')]: {
        highlights: false,
        plugins: [join(import.meta.dirname, 'opencode-reporter')],
      },
    }),
  },
  gemini: {
    restriction: '--approval-mode plan',
    loadsLate: true,
    files: () => {
      const command = `'${process.execPath}' '${join(packageRoot, 'dist/retrace.js')}' report gemini`
      return {
        '.gemini/settings.json': {
          ...quietly,
          model: { name: 'mock' },
          security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
          hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] },
        },
      }
    },
  },
  copilot: {
    restriction: '--excluded-tools bash',
    files: ({ folders }) => ({ 'config.json': { trustedFolders: folders } }),
  },
  qwen: {
    restriction: '--exclude-tools run_shell_command',
    writesLate: true,
    files: ({ url }) => ({
      'settings.json': {
        ...quietly,
        model: { name: 'mock' },
        security: { auth: { selectedType: 'openai', apiKey: key, baseUrl: `${url}/v1` } },
        memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
        tools: { approvalMode: 'default', useRipgrep: false },
      },
    }),
  },
  omp: {
    restriction: '--tools read',
    neverAsks: true,
    // herdr installs this only in the usual account.
    integrate(folder, home, install) {
      if (folder === join(home, '.omp/agent')) install('omp', {}, folder)
      else cpSync(join(home, '.omp/agent/extensions'), join(folder, 'extensions'), { recursive: true })
    },
    files: ({ url }) => ({
      'config.yml': { modelRoles: { default: 'mock/mock' } },
      'models.yml': piModels(url),
    }),
  },
}

/** All that the trial and retrace know of the agent that this program is. */
export function traitsOf(program) {
  const { agent = program, ...habits } = realAgents[program]
  return { agent, ...adapters.get(agent), ...habits }
}

/** Sets up an agent's default account, or another in the folder `name`, with herdr's integration. Returns its folder. */
export function createAccount(home, program, { url, folders, name, install }) {
  const { agent, accountVariable, defaultAccount, integration, integrate, files } = traitsOf(program)
  const folder = home.directory(name ?? defaultAccount)
  for (const [file, content] of Object.entries(files({ url, folders, home: home.path, isDefault: !name }))) {
    mkdirSync(dirname(resolve(folder, file)), { recursive: true })
    writeFileSync(
      resolve(folder, file),
      file.endsWith('.toml') ? stringify(content) : JSON.stringify(content),
    )
  }
  integrate?.(folder, home.path, install)
  if (integration) install(agent, { [accountVariable]: folder }, folder)
  return folder
}
