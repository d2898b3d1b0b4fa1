import { join } from 'node:path'
import type { Adapter } from '../adapter.js'
import { model } from '../flag-lists.js'
import { boxBetweenRules } from '../input-box.js'
import { codexTranscripts } from './codex-transcripts.js'

const [codexSandbox, codexApproval] = ['read-only workspace-write', 'untrusted on-request']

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
  mcp: { add: 'mcp add retrace --', remove: 'mcp remove retrace', file: 'config.toml', table: 'mcp_servers' },
  transcripts: codexTranscripts,
  carrying: { accountFiles: 'auth.json config.toml', folderFlags: ['--cd', '-C'] },
  daemon: {
    command: /codex app-server/,
    history: { file: 'history.jsonl', sessionField: 'session_id' },
    marker: '›',
    sessionVariable: 'CODEX_THREAD_ID',
  },
  integration: (account) => join(account, 'herdr-agent-state.sh'),
  unarchive: (sessionId) => ['unarchive', sessionId],
  failsWithinMs: 8000,
  whileStarting: /(Resuming|Forking) session…/,
  quitCommand: '/quit',
  inputIn: (screen) => boxBetweenRules(screen, '›'),
}
