import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import t from 'tap'
import { createHome } from '../../support/home.js'
import { createMac, titled } from './macos.js'

// Set before the modules load, which is when they choose their way.
process.env.RETRACE_NO_PROC = '1'
const { Agents } = await import('../../../server/agents/agents.js')
const { Herdr } = await import('../../../server/herdr/herdr.js')
const { readForeground, thenShell } = await import('../../../server/herdr/foreground.js')
const { decisionFor } = await import('../../support/decide.js')
const { isRunningBuiltins, jobPidsOf } = await import('../../../server/shells/jobs.js')
const { processOf } = await import('../../../server/platform/processes.js')
const { showsLineEditor } = await import('../../../server/platform/terminals.js')

const shellPid = process.pid
const agents = new Agents()
function relaunch(program) {
  const { launch, action, reason } = decisionFor(program)
  return { action, ...(reason && { reason: reason.split(';')[0] }), argv: launch.argv }
}

/** A pane of a herdr on macOS, read through retrace's own client. */
async function createPane(t) {
  const mac = createMac(t)
  const socket = join(createHome(t).path, 'herdr.sock')
  let process_info
  const server = createServer((connection) =>
    connection
      .on('error', () => {})
      .once('data', (request) => {
        connection.end(`${JSON.stringify({ id: JSON.parse(request).id, result: { process_info } })}\n`)
      }),
  ).listen(socket)
  await once(server, 'listening')
  const herdr = new Herdr(socket, async (job, agent) => readForeground(job, agents, agent), '/nonexistent')
  t.teardown(() => (herdr.close(), server.close()))

  let lastPid = 5_000_000
  const read = () => herdr.foreground({ herdrId: 'w1:p1' })
  const runs = (...job) => {
    process_info = mac.runs(
      shellPid,
      job.map((member) => ({ pid: ++lastPid, ...member })),
    )
    return read()
  }
  return { mac, read, runs, programOf: async (...job) => (await runs(...job))?.program }
}

const npm = (...args) => ({
  name: 'node',
  argv: titled(['npm', ...args].join(' '), ['node', '/opt/homebrew/bin/npm', ...args]),
})
const frameworkPython =
  '/opt/homebrew/Cellar/python@3.13/3.13.1/Frameworks/Python.framework/Versions/3.13/Resources/Python.app/Contents/MacOS/Python'
const python = (launcher, ...args) => ({
  name: 'Python',
  argv: [frameworkPython, ...args],
  environment: ['TOKEN=SECRET', `__PYVENV_LAUNCHER__=${launcher}`, 'EDITOR=/usr/bin/python'],
})

t.test('a title is recorded as the command that it names', async (t) => {
  const { programOf } = await createPane(t)
  const program = await programOf(npm('run', 'dev'), {
    name: 'node',
    argv: ['node', 'node_modules/.bin/vite'],
  })
  t.has(program, { name: 'npm' })
  t.has(relaunch(program), { action: 'offer' })
  t.strictSame(program.argv, ['npm', 'run', 'dev'])
  t.strictSame((await programOf(npm('test', 'src/a.ts'))).argv, ['npm', 'test', 'src/a.ts'], 'with a slash')
})

t.test('the environment behind a long title is not recorded', async (t) => {
  const { programOf } = await createPane(t)
  for (const title of ['a-long-title-of-a-server', 'a-server-title']) {
    const argv = titled(title, ['node', 'app.js', 'a', 'b', 'c'], Array(5).fill('TOKEN=SECRET'))
    t.match(argv.join(), 'SECRET', 'the system does show it')
    t.notMatch(JSON.stringify(await programOf({ name: 'node', argv })), 'SECRET')
  }
})

t.test('a command with an empty argument is offered, and never run', async (t) => {
  const { programOf } = await createPane(t)
  t.strictSame(relaunch(await programOf({ name: 'vim', argv: ['vim', '', 'notes'] })), {
    action: 'offer',
    argv: ['vim', '', 'notes'],
    reason: 'its exact arguments are not known',
  })
  const script = { pid: shellPid, name: 'bash', argv: ['bash', 'deploy', '', 'now'] }
  t.strictSame((await programOf(script)).argv, script.argv, 'a script is no idle shell')
  const wrapped = { pid: shellPid, name: 'bash', argv: [...thenShell, 'grep', '', 'log'] }
  t.has(await programOf(wrapped), { name: 'grep', argv: ['grep', '', 'log'] })
})

t.test('an agent is known by its title, and none of its words are kept', async (t) => {
  const { programOf } = await createPane(t)
  const claude = { name: 'node', argv: titled('claude', ['node', '/opt/homebrew/bin/claude', 'SECRET']) }
  const withEmptyArgument = { name: '2.1.3', argv: ['claude', '', 'SECRET --model SECRET a/SECRET'] }
  for (const job of [[claude], [withEmptyArgument], [{ name: 'ask', argv: ['ask', 'SECRET'] }, claude]]) {
    const program = await programOf(...job)
    t.has(program, { agent: 'claude' })
    t.notMatch(JSON.stringify(program), 'SECRET')
  }
})

t.test('a script is named after itself', async (t) => {
  const { programOf, runs } = await createPane(t)
  const recorded = async (name, ...argv) => {
    const program = await programOf({ name, argv })
    return [program.name, program.argv.join(' ')]
  }
  t.same(await recorded('node', 'node', '/opt/homebrew/bin/yarn', 'dev'), [
    'yarn',
    '/opt/homebrew/bin/yarn dev',
  ])
  t.same(await recorded('perl', '/usr/bin/perl', '-w', '/usr/local/bin/ack'), ['ack', '/usr/local/bin/ack'])
  t.same(await recorded('bash', '/bin/sh', './deploy'), ['deploy', '/bin/sh ./deploy'])
  t.same(await recorded('node', 'node', 'server.js'), ['node', 'node server.js'])
  t.same(await recorded('bash', 'sh', '-c', '/usr/bin/make'), ['sh', 'sh -c /usr/bin/make'])
  t.has(await runs({ pid: shellPid, name: 'zsh', argv: ['-zsh'] }), { shell: 'zsh', program: undefined })
  t.has(await runs({ pid: shellPid, ...python('/usr/bin/python3', '/usr/local/bin/xonsh') }), {
    shell: 'xonsh',
  })
})

t.test('Python keeps the path of its virtualenv', async (t) => {
  const { programOf } = await createPane(t)
  const inVirtualenv = '/Users/me/my python/.venv/bin/python3'
  const program = await programOf(python(inVirtualenv, 'manage.py', 'runserver'))
  t.strictSame(program.argv, [inVirtualenv, 'manage.py', 'runserver'])
  t.notMatch(JSON.stringify(program), 'SECRET')
  const ranger = await programOf(python('/opt/homebrew/bin/python3.13', '/opt/homebrew/bin/ranger'))
  t.strictSame(relaunch(ranger), { action: 'run', argv: ['/opt/homebrew/bin/ranger'] })
  t.has(await programOf({ name: 'Python', argv: [frameworkPython, 'a.py'] }), {
    argv: ['python3', 'a.py'],
    inexact: true,
  })
})

t.test("root's processes are found", async (t) => {
  const { programOf } = await createPane(t)
  const top = await programOf({ name: 'top', argv: ['top'], isRoots: true })
  t.strictSame(relaunch(top), { action: 'run', argv: ['top'] })
  const sudo = { name: 'sudo', argv: ['sudo', 'vim', '/etc/hosts'], isRoots: true }
  t.has(await programOf(sudo), { name: 'sudo', argv: sudo.argv, inexact: true })
  t.has(
    await programOf(sudo, { name: 'less', argv: ['less'] }),
    { name: 'sudo' },
    'at the head of a pipeline',
  )
})

t.test('ps is started once for a job, and not at all where herdr has the answer', async (t) => {
  const { mac, read, runs } = await createPane(t)
  await runs({ name: 'vim', argv: ['vim'] })
  t.equal(mac.calls().length, 0)
  await runs(npm('start'))
  await read()
  t.equal(mac.calls().length, 1)

  const top = spawn('sleep', ['60'])
  t.teardown(() => top.kill())
  await runs({ pid: top.pid, name: 'top', argv: ['top'], isRoots: true })
  t.has(await read(), { program: { name: 'top' } })
  t.equal(mac.calls().length, 3, 'a job that herdr does not list takes one more, to find it')
  top.kill()
  await once(top, 'exit')
  mac.ends(top.pid)
  t.equal(await read(), undefined, 'and is forgotten when it ends')
})

t.test("the output of macOS's ps and stty is read", async (t) => {
  const mac = createMac(t)
  const listing = [
    '    1     0     1     0 Ss   ??      ',
    '  900   812   900   950 Ss   ttys003 ',
    '  940   900   940   950 T    ttys003 ',
    '  941   940   940   950 T    ttys003 ',
    '  950   900   950   950 R+   ttys003 ',
    '  960   812   960   960 Rs+  ttys004 ',
  ]
  mac.prints(`ps -A ${mac.columns}`, `${listing.join('\n')}\n`)
  for (const line of listing) mac.prints(`ps -p ${parseInt(line)} ${mac.columns}`, `${line}\n`)
  t.strictSame(await jobPidsOf({ shellPid: 900 }), [940, 941, 950])
  t.has(await processOf(900), { terminal: '/dev/ttys003', isRunning: false })
  t.equal((await processOf(1)).terminal, undefined)
  t.equal(await processOf(2), undefined)
  t.equal(await isRunningBuiltins({ shellPid: 960, shell: 'dash' }), true)

  for (const [local, input, expected] of [
    ['icanon isig iexten echo', 'icrnl', false],
    ['-icanon isig iexten echo', 'icrnl', false],
    ['-icanon isig iexten -echo', 'icrnl', false],
    ['-icanon isig -iexten -echo', '-icrnl', true],
  ]) {
    const listed = `speed 9600 baud; 24 rows; 80 columns;\nlflags: ${local} echoe -echok\niflags: -istrip ${input} -inlcr\n`
    t.equal(showsLineEditor(listed), expected, `${local} ${input}`)
  }
})

t.test('a ps that hangs is given up on, and proves no shell idle', async (t) => {
  const { mac, programOf } = await createPane(t)
  mac.hang()
  await Promise.all([
    t.resolveMatch(programOf(npm('run', 'dev')), { argv: ['npm', 'run', 'dev'] }),
    t.rejects(jobPidsOf({ shellPid }), /ps did not answer/),
    isRunningBuiltins({ shellPid, shell: 'zsh' }).then((isAtWork) => t.equal(isAtWork, true)),
  ])
})
