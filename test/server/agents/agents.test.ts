import t from 'tap'
import { shortHash } from '../../../common/hash.js'
import { Agents } from '../../../server/agents/agents.js'

const agents = new Agents()

t.test('each agent is resumed as herdr resumes it', async (t) => {
  const commands = {
    ...Object.fromEntries(
      ['claude', 'devin', 'droid', 'hermes', 'qodercli', 'qwen', 'grok'].map((agent) => [
        agent,
        `${agent} --resume ID`,
      ]),
    ),
    ...Object.fromEntries(
      ['pi', 'kimi', 'opencode', 'kilo'].map((agent) => [agent, `${agent} --session ID`]),
    ),
    cursor: 'cursor-agent --resume ID',
    copilot: 'copilot --resume=ID',
    omp: 'omp --resume=ID',
    codex: 'codex resume ID',
    mastracode: 'mastracode --thread ID',
    agy: 'agy --conversation ID',
    letta: 'letta --conversation ID',
  }
  for (const [agent, line] of Object.entries(commands)) {
    const argv = agents.resumeCommand(agent, 'ID')
    t.equal(argv.join(' '), line)
    t.has(
      agents.programIn([{ pid: 1, name: argv[0], argv }]),
      { agent, resumedWith: shortHash('ID') },
      'and is recognised by that command',
    )
  }
  t.same(agents.resumeCommand('letta', 'default:x1'), ['letta', '--conversation', 'default', '--agent', 'x1'])
})

t.test(
  'only listed flags are replayed, and only restricting modes unless bypasses are allowed',
  async (t) => {
    const args = [
      '-m',
      'o3',
      '-c',
      'key=SECRET',
      '--sandbox=read-only',
      '-a',
      'never',
      '--yolo',
      '--profile',
      'two words',
      '--',
      '--oss',
    ]
    t.same(agents.flagsIn('codex', args, false), ['-m', 'o3', '--sandbox=read-only'])
    t.same(agents.flagsIn('codex', args, true), ['-m', 'o3', '--sandbox=read-only', '-a', 'never', '--yolo'])
    t.same(
      agents.programIn([{ pid: 1, name: 'npx', argv: ['npx', '-p', 'x', '@openai/codex', '--oss'] }]).flags,
      ['--oss'],
      "a launcher's flags are not the agent's",
    )
  },
)
