// `herdr integration`, for four agents. Each writes herdr's files under their real names, with less in them.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import process from 'node:process'

const { env, stdout, stderr } = process
const folder = (variable, usual) => env[variable] || join(env.HOME, usual)

const agents = {
  pi: { folder: folder('PI_CODING_AGENT_DIR', '.pi/agent'), file: 'extensions/herdr-agent-state.ts' },
  claude: {
    folder: folder('CLAUDE_CONFIG_DIR', '.claude'),
    file: 'hooks/herdr-agent-state.sh',
    settings: 'settings.json',
  },
  codex: { folder: folder('CODEX_HOME', '.codex'), file: 'herdr-agent-state.sh', settings: 'hooks.json' },
  opencode: { folder: join(env.HOME, '.config/opencode'), file: 'plugins/herdr-agent-state.js' },
  copilot: {
    folder: folder('COPILOT_HOME', '.copilot'),
    file: 'hooks/herdr-agent-state.sh',
    settings: 'settings.json',
  },
  qwen: {
    folder: folder('QWEN_HOME', '.qwen'),
    file: 'hooks/herdr-agent-session.sh',
    settings: 'settings.json',
  },
}

function editSettings(path, hooks) {
  let settings
  try {
    settings = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {}
  } catch (error) {
    throw new Error(`failed to parse ${path}: ${error.message}`, { cause: error })
  }
  writeFileSync(path, JSON.stringify({ ...settings, hooks }, null, 2))
}

const verbs = {
  status() {
    for (const [agent, { folder, file }] of Object.entries(agents)) {
      const path = join(folder, file)
      stdout.write(`${agent}: ${existsSync(path) ? 'current (v1)' : 'not installed'} (${path})\n`)
    }
  },

  /** The hook's file comes first, and stays if the settings cannot be read. */
  install(agent) {
    const { folder, file, settings } = agents[agent]
    if (!existsSync(folder))
      throw new Error(`${agent} directory not found at ${folder}. install ${agent} first`)
    mkdirSync(dirname(join(folder, file)), { recursive: true })
    writeFileSync(join(folder, file), `# HERDR_INTEGRATION_ID=${agent}\n`)
    if (settings) editSettings(join(folder, settings), { SessionStart: [join(folder, file)] })
    stdout.write(`installed ${agent} integration to ${join(folder, file)}\n`)
    if (settings) stdout.write(`ensured ${agent} settings at ${join(folder, settings)}\n`)
  },

  /** The settings' file and the folders stay. */
  uninstall(agent) {
    const { folder, file, settings } = agents[agent]
    if (settings && existsSync(join(folder, settings))) editSettings(join(folder, settings), {})
    rmSync(join(folder, file), { force: true })
  },
}

/** Returns the exit status. */
export function integrationCommand(verb, agent) {
  try {
    verbs[verb](agent)
    return 0
  } catch (error) {
    stderr.write(`${error.message}\n`)
    return 1
  }
}
