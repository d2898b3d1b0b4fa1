// Linux's /proc, which answers without starting a program. Everything here has a portable way too.
import { existsSync, readFileSync } from 'node:fs'
import { readdir, readFile } from 'node:fs/promises'

/** `RETRACE_NO_PROC` makes Linux take the way of other systems, so that it can be tested there. */
export const usesProc = !process.env.RETRACE_NO_PROC && existsSync('/proc/self/stat')

export interface SystemProcess {
  pid: number
  parent: number
  group: number
  /** The group in the foreground of its terminal. */
  foregroundGroup: number
  /** On a CPU or waiting for one, as opposed to asleep. */
  isRunning: boolean
  /** The path of its terminal, if it has one. */
  terminal?: string
}

const pseudoTerminalMajor = 136

/** The layout is in proc(5). The program's name comes in brackets, and may hold spaces and brackets itself. */
function parseStat(stat: string): SystemProcess & { session: number } {
  const [state, ...numbers] = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 6)
  const [parent = 0, group = 0, session = 0, device = 0, foregroundGroup = 0] = numbers.map(Number)
  const [major, minor] = [(device >> 8) & 0xfff, (device & 0xff) | ((device >>> 20) << 8)]
  const terminal = major === pseudoTerminalMajor ? `/dev/pts/${minor}` : undefined
  return { pid: parseInt(stat), parent, group, session, foregroundGroup, isRunning: state === 'R', terminal }
}

export function procProcess(pid: number): Promise<SystemProcess | undefined> {
  return readFile(`/proc/${pid}/stat`, 'utf8').then(parseStat, () => undefined)
}

export async function procProcesses(): Promise<SystemProcess[]> {
  const pids = (await readdir('/proc')).map(Number).filter(Number.isInteger)
  const processes = []
  // One at a time, so that writes to the store do not queue behind thousands of reads.
  for (const pid of pids) processes.push(await procProcess(pid))
  return processes.filter((found) => found !== undefined)
}

/**
 * A text that changes whenever what runs in a pane does, and costs far less than asking herdr. There is none
 * without /proc, nor for a shell or program with children, since those can change while their parent sleeps.
 */
export function procFingerprint(shellPid: number): string | undefined {
  if (!usesProc) return undefined
  const read = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8')
  try {
    const shell = read(shellPid, 'stat')
    const { session, foregroundGroup: jobPid } = parseStat(shell)
    // A pane's first process leads a session. If this one does not, the pid is from a herdr in a container.
    if (session !== shellPid) return undefined
    if (read(jobPid, `task/${jobPid}/children`) !== '') return undefined
    return jobPid === shellPid ? shell : shell + read(jobPid, 'stat')
  } catch {
    return undefined
  }
}
