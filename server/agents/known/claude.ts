import { join } from 'node:path'
import type { Adapter } from '../adapter.js'
import { resume, skipPermissions } from '../flag-lists.js'
import type { SideFiles } from '../forms.js'
import { boxBetweenRules } from '../input-box.js'
import { claudeTranscripts } from './claude-transcripts.js'

/** An organisation's settings overrule the account's. */
const managedSettings =
  process.platform === 'darwin'
    ? '/Library/Application Support/ClaudeCode/managed-settings.json'
    : '/etc/claude-code/managed-settings.json'

const daysKept = (account: string, side: SideFiles) =>
  [managedSettings, join(account, 'settings.json')]
    .map((file) => side.json(file).cleanupPeriodDays)
    .find((days) => typeof days === 'number') ?? 30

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
  mcp: {
    add: 'mcp add --scope user retrace --',
    remove: 'mcp remove --scope user retrace',
    file: '.claude.json',
    usualFile: '../.claude.json',
    table: 'mcpServers',
  },
  transcripts: claudeTranscripts,
  cleanUp: { setting: 'cleanupPeriodDays', days: daysKept },
  carrying: {
    accountFiles: '.claude.json .credentials.json settings.json',
    // Subagents' transcripts, and tools' long results. `memory` beside them is no conversation's.
    sideFolderOf: (transcript) => /^(.*\/(?!memory\.)[^/]+)\.jsonl$/is.exec(transcript)?.[1],
    folderFor: (cwd) => `projects/${cwd.replace(/[^a-z\d]/gi, '-').slice(0, 200)}`,
  },
  processFile: (pid) => `sessions/${pid}.json`,
  integration: (account) => join(account, 'hooks/herdr-agent-state.sh'),
  namesSessionFirst: true,
  failsWithinMs: 3000,
  inputIn: (screen) => boxBetweenRules(screen, '❯'),
}
