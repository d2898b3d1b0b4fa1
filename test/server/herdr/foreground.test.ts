import t from 'tap'
import { Agents } from '../../../server/agents/agents.js'
import { readForeground } from '../../../server/herdr/foreground.js'

const processOf = (argv, pid) => ({ pid, name: argv[0].split(/[/ ]/).at(-1).replace(/^-/, ''), argv })
const programOf = (job, { shell = 1, leader = 10, agent = undefined } = {}) =>
  readForeground(
    {
      shell_pid: shell,
      foreground_process_group_id: leader,
      foreground_processes: job.map((argv, index) => processOf(argv, 10 + index)),
    },
    new Agents(),
    agent,
  ).program

t.test('an idle shell runs no program', async (t) => {
  for (const argv of [['/bin/bash'], ['-zsh'], ['/usr/bin/fish', '-l'], ['bash', '--login', '-i']]) {
    t.equal(programOf([argv], { shell: 10 }), undefined, argv.join(' '))
  }
})

t.test('the first process of a pane is a program unless it is an interactive shell', async (t) => {
  for (const argv of [
    ['htop'],
    ['sh', '-c', 'make deploy'],
    ['bash', '-lc', 'sh'],
    ['/bin/bash', 'deploy.sh'],
  ]) {
    t.same(programOf([argv], { shell: 10 }).argv, argv)
  }
})

t.test('the program is the one started, not its children', async (t) => {
  t.has(
    programOf([
      ['nvim', 'a.ts'],
      ['node', 'tsserver.js'],
    ]),
    { argv: ['nvim', 'a.ts'], partial: undefined },
  )
  t.has(
    programOf([
      ['tail', '-f', 'log'],
      ['grep', 'x'],
    ]),
    { partial: true },
  )
  t.has(programOf([['less']], { leader: 9 }), { argv: ['less'], partial: true })
})

t.test("an agent's arguments are dropped, however it was started", async (t) => {
  for (const [agent, ...job] of [
    ['claude', ['claude', 'SECRET']],
    ['claude', ['claude SECRET']],
    ['claude', ['node', '/usr/lib/node_modules/@anthropic-ai/claude-code/cli.js', 'SECRET']],
    ['codex', ['npx', '-y', '@openai/codex@latest', 'SECRET']],
    ['cursor', ['/bin/bash', '/opt/bin/cursor-agent', 'SECRET']],
    ['gemini', ['sh', '-c', 'cd x && gemini "SECRET"']],
    ['aider', ['python3', '-m', 'aider', '--message', 'SECRET']],
    ['claude', ['ask', 'SECRET'], ['claude', '-p', 'SECRET']],
  ]) {
    t.has(programOf(job), { name: agent, agent }, job[0].join(' '))
    t.notMatch(JSON.stringify(programOf(job)), 'SECRET')
  }
  t.equal(
    JSON.stringify(programOf([['wrapper', '--model', 'SECRET']], { agent: 'pi' })),
    '{"name":"pi","agent":"pi","pid":10}',
  )
})

t.test('a file named like an agent does not make its editor one', async (t) => {
  t.same(programOf([['vim', 'claude']]).argv, ['vim', 'claude'])
})

t.test('on Linux a title is split into its words, and a path with spaces is not', async (t) => {
  const commandOf = (name, ...argv) => {
    const job = { foreground_process_group_id: 10, foreground_processes: [{ pid: 10, name, argv }] }
    return readForeground(job, new Agents()).program
  }
  t.has(commandOf('npm run dev', 'npm run dev'), { name: 'npm', argv: ['npm', 'run', 'dev'], inexact: true })
  t.strictSame(commandOf('npm test src/a.', 'npm test src/a.ts').argv, ['npm', 'test', 'src/a.ts'])
  for (const path of ['/opt/my tools/run', 'my tools/run']) t.strictSame(commandOf('run', path).argv, [path])
  t.strictSame(commandOf('make', 'make', 'CC=clang').argv, ['make', 'CC=clang'])
})
