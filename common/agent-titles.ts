const titles = new Map(
  Object.entries({
    claude: 'Claude Code',
    codex: 'Codex',
    gemini: 'Gemini CLI',
    copilot: 'Copilot CLI',
    qwen: 'Qwen Code',
  }),
)

/** What its users call the agent that herdr knows by this name. */
export const titleOfAgent = (agent: string) => titles.get(agent) ?? agent
