// Points each real agent at the mock model, with a made-up key, and with its updates and telemetry off.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { stringify } from 'smol-toml'

const key = 'made-up-key-for-the-mock-model'

export const environmentFor = (url) => ({
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_API_KEY: key,
  MOCK_KEY: key,
  MOCK_URL: url,
  npm_config_offline: 'true',
  PI_TELEMETRY: '0',
  ...Object.fromEntries(
    [
      'DISABLE_AUTOUPDATER DISABLE_TELEMETRY DISABLE_ERROR_REPORTING CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
      'PI_OFFLINE PI_SKIP_VERSION_CHECK OPENCODE_DISABLE_AUTOUPDATE OPENCODE_DISABLE_MODELS_FETCH',
      'OPENCODE_DISABLE_LSP_DOWNLOAD OPENCODE_DISABLE_DEFAULT_PLUGINS',
    ].flatMap((names) => names.split(' ').map((name) => [name, '1'])),
  ),
})

const byFolder = (folders, value) => Object.fromEntries(folders.map((folder) => [folder, value]))

/** For each agent: the variable that names an account, the default account, and an account's files. */
export const realAgents = {
  claude: {
    variable: 'CLAUDE_CONFIG_DIR',
    account: '.claude',
    files: ({ folders, isDefault }) => ({
      'settings.json': { permissions: { defaultMode: 'default' } },
      [isDefault ? '../.claude.json' : '.claude.json']: {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [key.slice(-20)] },
        projects: byFolder(folders, { hasTrustDialogAccepted: true }),
      },
    }),
  },
  codex: {
    variable: 'CODEX_HOME',
    account: '.codex',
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
    variable: 'PI_CODING_AGENT_DIR',
    account: '.pi/agent',
    files: ({ url }) => ({
      'settings.json': { defaultProvider: 'mock', defaultModel: 'mock' },
      'models.json': {
        providers: {
          mock: { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: key, models: [{ id: 'mock' }] },
        },
      },
    }),
  },
  opencode: {
    variable: 'XDG_DATA_HOME',
    account: '.local/share',
    // Its settings belong to the user, and not to an account.
    files: ({ url, home }) => ({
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
    }),
  },
}

/** Sets up an agent's default account, or another in the folder `name`, with herdr's integration. Returns its folder. */
export function createAccount(home, agent, { url, folders, name, install }) {
  const { variable, account, files } = realAgents[agent]
  const folder = home.directory(name ?? account)
  for (const [file, content] of Object.entries(files({ url, folders, home: home.path, isDefault: !name }))) {
    mkdirSync(dirname(resolve(folder, file)), { recursive: true })
    writeFileSync(
      resolve(folder, file),
      file.endsWith('.toml') ? stringify(content) : JSON.stringify(content),
    )
  }
  install(agent, { [variable]: folder }, folder)
  return folder
}
