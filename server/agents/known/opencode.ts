import { join } from 'node:path'
import type { Adapter } from '../adapter.js'
import { model, session, skipPermissions } from '../flag-lists.js'
import { boxBesideBar } from '../input-box.js'
import { opencodeTranscripts } from './opencode-transcripts.js'

/** Without plugins, and without the shared server, which has the usual account. */
const command = (verb: string, operand: string, generation: number) =>
  generation === 1 ? [verb, operand, '--pure'] : ['session', verb, operand, '--standalone']

export const opencode: Adapter = {
  flags: {
    names: 'opencode2 open-code opencode-ai',
    resume: session,
    fork: `${session} --fork`,
    switches: '--pure --mini --standalone',
    texts: '--attach --server -p --password -u --username',
    droppedSwitches:
      '-c -v -i --interactive --print-logs --mdns --login --service --stdio --replay --no-replay --wizard --thinking',
    droppedValues:
      '-s --completions --log-level --port --hostname --mdns-domain --cors --replay-limit --format -f --file --dir --cwd --variant --command',
    prompts: '--prompt --title',
    subcommands: 'run mini attach pr serve web acp',
    chores:
      'agent api auth completion db debug export github import mcp models pair plug plugin providers reload ' +
      'service session stats uninstall update upgrade',
    values: `${model} --agent`,
    bypasses: `--auto --yolo ${skipPermissions}`,
  },
  accountVariable: 'XDG_DATA_HOME',
  defaultAccount: '.local/share',
  transcripts: opencodeTranscripts,
  carrying: {
    accountFiles: 'opencode',
    exporting: {
      programs: 'opencode opencode2',
      folders: '.opencode/bin .local/bin .bun/bin bin',
      nameOf: (sessionId) => `opencode/exports/${sessionId}.export`,
      export: (sessionId, generation) => command('export', sessionId, generation),
      import: (file, generation) => command('import', file, generation),
      canAppend: (generation) => generation === 1,
    },
  },
  generations: {
    // Its sessions keep their own model and agent.
    2: {
      flags: '--standalone --auto',
      ownServerFlag: '--standalone',
      copy: (sessionId, flags) => [
        ...['api', 'session.fork', '--param', `sessionID=${sessionId}`, '--data', '{}'],
        ...flags.filter((flag) => flag === '--standalone'),
      ],
      idScript: 's/^{"data":{"id":"\\([^"]*\\)".*/\\1/p',
    },
  },
  service: / serve --service$/,
  integration: (_account, home) => join(home, '.config/opencode/plugins/herdr-agent-state.js'),
  needsOwnFolder: true,
  failsWithinMs: 10_000,
  // What is sent from this screen begins a new conversation.
  whileStarting: /┃\s+Ask anything/,
  inputIn: (screen) => boxBesideBar(screen, /^Ask anything(…|\.\.\.).*/),
}
