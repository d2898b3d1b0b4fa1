// Starts a shell as herdr would for a new pane, in a terminal that nobody sees, and watches what becomes of it.
// Nothing is ever typed there: a profile may ask a question, or attach to the user's tmux.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import { unlessMissing } from '../../../common/errors.js'
import type { Locations } from '../../../common/locations.js'
import { shellWord } from '../../../common/text.js'
import { foregroundOf, isAtWork, type ShellProcess } from './processes.js'

export interface ShellStart {
  program: string
  isLogin: boolean
  env: NodeJS.ProcessEnv
}

export interface Trial {
  hasReported: boolean
  hasPrompt: boolean
  /** What held the terminal at the end. Nothing if the shell has exited. */
  holder?: ShellProcess
}

const pollMs = 25
/** A prompt's hooks have run by the time that it has stood for this long. */
const settleMs = 250
const longestStartMs = 10_000
/** Without the hook there is no report to wait for, and a screen is waiting for the answer. */
const longestLookMs = 5000
const longestEndMs = 1000

/** A line editor turns bracketed paste on as it begins to read. bash does so only from 5.1. */
const readingLine = '\x1b[?2004h'
const endOfPrompt = /[$#%>❯]\s*$/

/**
 * Node cannot open a terminal, and `script` can. At the end of its input it would type Ctrl+D, so it is killed first,
 * however we end. The shell then gets a hang-up, as when a pane closes.
 */
function openTerminal({ userHome }: Locations, { program, isLogin, env }: ShellStart, args: string[]) {
  const words = ['env', `SHELL=${env.SHELL ?? program}`, program, ...(isLogin ? ['-l'] : []), ...args]
  const command = `stty rows 24 cols 80; echo "pid=$$"; exec ${words.map(shellWord).join(' ')}`
  const script =
    process.platform === 'darwin' ? 'script -q /dev/null /bin/sh -c "$0"' : 'script -qc "$0" /dev/null'
  const killedTogether = `{ cat; kill -s KILL 0; } | { ${script}; kill -s KILL 0; }`
  const inherited = Object.entries(env).filter(([name]) => !/^(HERDR_PLUGIN_|RETRACE_LAUNCH$)/.test(name))
  const asPane = { TERM: 'xterm-256color', HERDR_ENV: '1', HERDR_PANE_ID: 'setup', SHELL: '/bin/sh' }
  const child = spawn('/bin/sh', ['-c', killedTogether, command], {
    cwd: userHome,
    env: { ...Object.fromEntries(inherited), ...asPane },
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  })
  const terminal = {
    output: '',
    printedAt: performance.now(),
    isOpen: true,
    pid: () => Number(/pid=(\d+)\r?\n/.exec(terminal.output)?.[1]) || undefined,
    async close() {
      const pid = terminal.pid()
      child.stdin.end()
      await closed
      const deadline = performance.now() + longestEndMs
      while (pid && foregroundOf(pid) && performance.now() < deadline) await delay(pollMs)
    },
  }
  const closed = once(child, 'close')
    .catch(() => undefined)
    .then(() => (terminal.isOpen = false))
  child.stdin.on('error', () => undefined)
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    terminal.output = terminal.output.slice(0, 200) + (terminal.output.slice(200) + text).slice(-20_000)
    terminal.printedAt = performance.now()
    // fish 4 shows no prompt until the terminal has said what it is.
    if (text.includes('\x1b[0c')) child.stdin.write('\x1b[?62c')
  })
  return terminal
}

/** A hook's file is named after its shell's pid. One from an earlier boot may have the same. */
function hasReport({ shells }: Locations, pid: number, since: number): boolean {
  return (unlessMissing(() => readdirSync(shells)) ?? []).some((name) => {
    const file = name.startsWith(`${pid}-`) && statSync(join(shells, name), { throwIfNoEntry: false })
    return file && file.size > 0 && file.mtimeMs > since - 60_000
  })
}

/** Nothing if this system has no `script`. */
export async function tryShell(
  locations: Locations,
  start: ShellStart,
  { expectsReport }: { expectsReport: boolean },
): Promise<Trial | undefined> {
  const [terminal, since] = [openTerminal(locations, start, []), Date.now()]
  const deadline = performance.now() + (expectsReport ? longestStartMs : longestLookMs)
  let workedAt = 0
  try {
    for (; ; await delay(pollMs)) {
      const { output, printedAt, isOpen } = terminal
      const pid = terminal.pid()
      const holder = pid && isOpen ? foregroundOf(pid) : undefined
      const hasReported = holder !== undefined && hasReport(locations, holder.pid, since)
      const isReading = output.includes(readingLine)
      const hasPrompt = hasReported || isReading || endOfPrompt.test(stripVTControlCharacters(output))
      // A theme may draw its prompt long before the start-up is over, and ble.sh works on in silence.
      if (pid && isAtWork(pid)) workedAt = performance.now()
      const isQuiet = performance.now() - Math.max(printedAt, workedAt) > settleMs
      const isSettled = (expectsReport ? isReading : hasPrompt) && isQuiet
      if (hasReported || isSettled || !isOpen || performance.now() > deadline)
        return pid ? { hasReported, hasPrompt, holder } : undefined
    }
  } finally {
    await terminal.close()
  }
}

/** The value of one of the shell's variables at the end of its start-up. Nothing if it never gets there. */
export async function variableAfterStart(
  locations: Locations,
  start: ShellStart,
  name: string,
): Promise<string | undefined> {
  const terminal = openTerminal(locations, start, ['-i', '-c', `echo "value=<$${name}>"`])
  const value = () => /value=<(.*)>/.exec(terminal.output)?.[1]
  const deadline = performance.now() + longestStartMs
  while (value() === undefined && terminal.isOpen && performance.now() < deadline) await delay(pollMs)
  await terminal.close()
  return value()
}
