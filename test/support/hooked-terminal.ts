// A real shell in a terminal of its own, and the part of the server that reads its hook. There is no herdr.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { packageRoot } from '../../common/release.js'
import { Agents } from '../../server/agents/agents.js'
import { Ignoring } from '../../server/settings/ignoring.js'
import { HookedShells } from '../../server/shells/hooked-shells.js'
import { JobPrograms } from '../../server/shells/job-programs.js'
import { PanePrograms } from '../../server/shells/pane-programs.js'
import { storableLaunch } from '../../server/shells/storable.js'
import { createHome } from './home.js'
import { needs, profiles } from './real-shells.js'
import { until } from './until.js'

export const needsTerminal = (shell) =>
  process.platform === 'linux' ? needs(shell, 'script') : { skip: 'needs Linux' }

const procText = (pid, file) => {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}
const statOf = (pid) => procText(pid, 'stat').split(') ').at(-1).split(' ').map(Number)
const childrenOf = (pid) => procText(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number)
const familyOf = (pid) => [pid, ...childrenOf(pid).flatMap(familyOf)]

/** What herdr's `pane.process_info` gives. */
function foregroundJob(shellPid) {
  const group = statOf(shellPid)[5]
  const members = familyOf(shellPid).filter((pid) => statOf(pid)[2] === group && procText(pid, 'cmdline'))
  return {
    shell_pid: shellPid,
    foreground_process_group_id: group,
    foreground_processes: members.map((pid) => ({
      pid,
      name: procText(pid, 'comm').trim(),
      argv: procText(pid, 'cmdline').split('\0').slice(0, -1),
    })),
  }
}

export async function createHookedTerminal(
  t,
  { shell = 'bash', profile = '', after = '', hook = true, ...settings } = {},
) {
  const home = createHome(t)
  const folder = home.directory('retrace/shells')
  const kind = /^[a-z]+/.exec(basename(shell))[0]
  function write(name, text, mode?) {
    mkdirSync(dirname(join(home.path, name)), { recursive: true })
    writeFileSync(join(home.path, name), text, { mode })
  }
  home.directory('.local/share/fish/generated_completions')
  const source = hook ? `source ${packageRoot}/shell/hook.${kind}` : ''
  write(profiles[kind].file, [profiles[kind].start, profile, source, after, ''].join('\n'))
  // A script cannot be suspended while it starts a child, so the child says when it is up.
  for (const name of ['serve', 'other', 'claude'])
    write(`bin/${name}`, `#!/bin/sh\nsh -c 'echo ${name} is up; exec sleep 1000'\nexit\n`, 0o755)

  const runs = new Set()
  const openTerminals = ['terminal']
  let hooked, jobPrograms, programs
  function startServer() {
    hooked?.stop()
    const [agents, variables] = [new Agents({}), ['PORT', 'CLAUDE_CONFIG_DIR']]
    const ignoring = new Ignoring({ ignore_commands: [], ignore_folders: [], ...settings }, home.path)
    hooked = new HookedShells({
      folder,
      variables,
      ignoring,
      launchOf: (entry) => storableLaunch(entry, agents),
      openTerminals: () => openTerminals,
      onFailure: (error) => t.error(error),
    })
    jobPrograms = new JobPrograms(agents, ignoring, variables, home.path)
    programs = new PanePrograms(agents, hooked, jobPrograms)
    hooked.on('ran', (run) => runs.add(run)).start()
  }
  startServer()

  const env = { RETRACE_HOME: dirname(folder), HERDR_PANE_ID: 'w1:p1', skip_global_compinit: '1' }
  const terminal = spawn('script', ['-qefc', `stty cols 200 rows 50; exec ${shell}`, '/dev/null'], {
    env: { ...home.env, ...env, SHELL: '/bin/sh', TERM: kind === 'fish' ? 'dumb' : 'xterm', LANG: 'C.UTF-8' },
    cwd: home.path,
  })
  let output = ''
  terminal.stdout.on('data', (chunk) => (output += chunk))
  const closed = once(terminal, 'close')
  const shows = (pattern) =>
    until(() => pattern.test(output)).catch(() => {
      throw new Error(`${pattern} never showed in ${JSON.stringify(output)}`)
    })
  const prompt = /\$ [^\n]*$/
  await shows(prompt)
  const [pid] = childrenOf(terminal.pid)

  /** Ends each shell before its jobs, so that none reports their end. */
  async function crash() {
    if (terminal.exitCode === null) familyOf(pid).forEach(kill)
    terminal.stdin.end()
    await closed
  }
  t.teardown(async () => {
    hooked.stop()
    await crash()
  })

  const read = (job?) => programs.read(job ?? foregroundJob(pid), undefined, 'terminal')
  await read()
  async function press(keys, pattern = new RegExp(`[\\n⏎][^]*${prompt.source}`)) {
    output = ''
    terminal.stdin.write(keys)
    await shows(pattern)
    return output
  }

  return {
    home,
    pid,
    folder,
    openTerminals,
    write,
    read,
    list: () => foregroundJob(pid),
    /** Reads a listed job as a busy machine does: `meanwhile` comes after the hook's report, and before the job's details. */
    async readSlowly(job, meanwhile) {
      let delay
      jobPrograms.of = async (...args) => {
        await (delay ??= meanwhile())
        return JobPrograms.prototype.of.apply(jobPrograms, args)
      }
      await read(job)
      await (delay ??= meanwhile())
    },
    press,
    crash,
    startServer,
    stopServer: () => hooked.stop(),
    forget: (...lines) => hooked.forget({ commands: lines.map((line) => ({ line })) }),
    problems: () => hooked.problems().map(({ text }) => text),
    lastReport: (terminalId = 'terminal') => programs.lastReportOf({ terminalId, shellPid: pid }),
    enter: (line) => press(`${line}\r`),
    /** Enters a line that starts one of the programs that wait, and gives what the server makes of it. */
    async start(line, pattern = /is up/) {
      await press(`${line}\r`, pattern)
      return (await until(read)).program
    },
    async runs() {
      await read()
      return [...runs].map(({ launch, status }) => ({ line: launch.line, kept: launch.kept, status }))
    },
    ancestryOf: (line) => [...runs].find(({ launch }) => launch.line === line)?.ancestry,
    stored: () =>
      readdirSync(folder)
        .filter((name) => name !== 'parts')
        .map((name) => readFileSync(join(folder, name), 'utf8'))
        .join(),
  }
}

function kill(pid) {
  try {
    process.kill(pid, 'SIGKILL')
  } catch {
    // It has ended by itself.
  }
}
