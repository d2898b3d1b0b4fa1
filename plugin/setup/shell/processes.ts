// What setup asks the system about a process. Each answer is nothing if the process has gone.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, readlinkSync } from 'node:fs'

const hasProc = existsSync('/proc/self/stat') && !process.env.RETRACE_NO_PROC

function unlessGone<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

const listIn = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0')
const listed = (pid: number, column: string) =>
  execFileSync('ps', ['-o', `${column}=`, '-p', String(pid)], { encoding: 'utf8', stdio: 'pipe' }).trim()

function statOf(pid: number): { state?: string; parent: number; foreground: number } {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  return { state: fields[0], parent: Number(fields[1]), foreground: Number(fields[5]) }
}

/** Only Linux tells. */
function environmentOf(pid: number): NodeJS.ProcessEnv | undefined {
  const pairs = unlessGone(() => listIn(pid, 'environ').filter(Boolean))
  return pairs && Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2) as [string, string]))
}

export interface ShellProcess {
  pid: number
  argv: string[]
  env?: NodeJS.ProcessEnv
}

/** The program that holds the terminal in which this process runs. */
export function foregroundOf(pid: number): ShellProcess | undefined {
  return unlessGone(() => {
    const leader = hasProc ? statOf(pid).foreground : Number(listed(pid, 'tpgid'))
    const argv = hasProc ? listIn(leader, 'cmdline') : listed(leader, 'args').split(' ')
    return { pid: leader, argv, env: hasProc ? environmentOf(leader) : undefined }
  })
}

/** Whether the process, or one that it has started, is computing. Only Linux tells. */
export function isAtWork(pid: number): boolean {
  const children = () => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean)
  const isOrHasWorker = () => /[RD]/.test(statOf(pid).state ?? '') || children().map(Number).some(isAtWork)
  return hasProc && (unlessGone(isOrHasWorker) ?? false)
}

/** What a new pane starts with. In a pane, our own variables have been through the user's profile. */
export function herdrsEnvironment(): NodeJS.ProcessEnv {
  const { HERDR_BIN_PATH } = process.env
  for (let pid = hasProc && HERDR_BIN_PATH ? process.ppid : 0; pid > 1;) {
    if (unlessGone(() => readlinkSync(`/proc/${pid}/exe`)) === HERDR_BIN_PATH)
      return environmentOf(pid) ?? process.env
    pid = unlessGone(() => statOf(pid).parent) ?? 0
  }
  return process.env
}
