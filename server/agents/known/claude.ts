import { basename, join } from 'node:path'
import type { Adapter } from '../adapter.js'
import { resume, skipPermissions } from '../flag-lists.js'
import type { JsonFields, Parsed } from '../forms.js'
import { boxBetweenRules } from '../input-box.js'
import { callOf, fieldsIn, listIn, spokenIn, textIn, timeIn } from '../parsing.js'

function parse(line: JsonFields): Parsed {
  const { type } = line
  if (type === 'ai-title') return { title: textIn(line.aiTitle) }
  if (type === 'custom-title') return { title: textIn(line.customTitle), isTitleChosen: true }
  if ((type !== 'user' && type !== 'assistant') || line.isMeta || line.isSidechain) return {}
  const { content } = fieldsIn(line.message)
  return {
    cwd: textIn(line.cwd),
    at: timeIn(line.timestamp),
    speaker: type === 'user' ? 'user' : 'agent',
    text: spokenIn(content),
    tools: listIn(content).flatMap(({ type, name, input }) =>
      type === 'tool_use' ? callOf(name, input) : [],
    ),
  }
}

export const claude: Adapter = {
  flags: {
    names: 'claude-code',
    resume,
    fork: `${resume} --fork-session`,
    values:
      '--model --fallback-model --agent --agents --effort --autocompact --settings --setting-sources --plugin-dir ' +
      '--system-prompt-file --append-system-prompt-file --system-prompt-snapshot',
    lists: '--add-dir --tools --disallowedTools --disallowed-tools --mcp-config --betas',
    texts:
      '--system-prompt --append-system-prompt --plugin-url --environment --max-budget-usd --max-turns ' +
      '--permission-prompts --permission-prompt-tool',
    unrepeatable: '--cloud',
    droppedSwitches:
      '-c -p --print -v --bg --background --desktop --tmux --allow-account-switch --no-session-persistence ' +
      '--forward-subagent-text --include-hook-events --include-partial-messages --replay-user-messages --all --json',
    droppedValues:
      '-r --from-pr --teleport -w --worktree -d --debug --debug-file --file --input-format --output-format ' +
      '--prompt-suggestions --remote-control --remote-control-session-name-prefix --cwd',
    prompts: '-n --name --json-schema',
    subcommands: 'agents attach respawn',
    chores:
      'accept-program auth auto-mode doctor gateway import install logs mcp plugin plugins purge rm setup-token ' +
      'stop kill ultrareview update upgrade',
    switches:
      '--verbose --ide --chrome --no-chrome --bare --restricted --safe-mode --strict-mcp-config ' +
      '--disable-slash-commands --ax-screen-reader --brief --exclude-dynamic-system-prompt-sections',
    bypassLists: '--allowedTools --allowed-tools',
    bypasses: `${skipPermissions} --allow-dangerously-skip-permissions`,
    modes: { '--permission-mode': 'default manual plan dontAsk' },
  },
  accountVariable: 'CLAUDE_CONFIG_DIR',
  defaultAccount: '.claude',
  transcripts: {
    version: 1,
    forms: [
      {
        kind: 'lines',
        files: ['projects/*/*.jsonl'],
        beside: ({ path }) => ({ sessionId: basename(path, '.jsonl') }),
        parse,
        unspoken: /"role":"user","content":\[\{"(tool_use_id":"|type":"tool_result")/,
      },
    ],
  },
  processFile: (pid) => `sessions/${pid}.json`,
  integration: (account) => join(account, 'hooks/herdr-agent-state.sh'),
  namesSessionFirst: true,
  failsWithinMs: 3000,
  inputIn: (screen) => boxBetweenRules(screen, '❯'),
}
