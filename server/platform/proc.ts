// Linux's /proc, which answers without starting a program. Everything here has a portable way too.
import { files, filesAtAGlance, hasProc, orIfUnknown } from './outside/files.js'

/** `RETRACE_NO_PROC` makes Linux take the way of other systems, so that it can be tested there. */
export const usesProc = !process.env.RETRACE_NO_PROC && hasProc

/** More than Linux lets a program start with, under its usual limits. */
const mostBytes = 8 * 1024 * 1024

export const procText = async (pid: number, file: string) =>
  (await filesAtAGlance.read(`/proc/${pid}/${file}`, mostBytes)).bytes.toString()

export interface SystemProcess {
  pid: number
  parent: number
  group: number
  /** The group in the foreground of its terminal. */
  foregroundGroup: number
  /** On a CPU or waiting for one, as opposed to asleep. */
  isRunning: boolean
  isStopped: boolean
  /** Only /proc tells these. A process that is ending has no arguments or variables left to read. */
  isEnding?: boolean
  startedAfterBootMs?: number
  /** The path of its terminal, if it has one. */
  terminal?: string
}

const pseudoTerminalMajor = 136
const tickMs = 10

/** The layout is in proc(5). The program's name comes in brackets, and may hold spaces and brackets itself. */
function parseStat(stat: string): SystemProcess & { session: number } {
  const [state, ...numbers] = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 21)
  const [parent = 0, group = 0, session = 0, device = 0, foregroundGroup = 0] = numbers.map(Number)
  const [major, minor] = [(device >> 8) & 0xfff, (device & 0xff) | ((device >>> 20) << 8)]
  const terminal = major === pseudoTerminalMajor ? `/dev/pts/${minor}` : undefined
  const facts = {
    isRunning: state === 'R',
    isStopped: state === 'T',
    isEnding: numbers[19] === '0',
    startedAfterBootMs: Number(numbers[18]) * tickMs,
  }
  return { pid: parseInt(stat), parent, group, session, foregroundGroup, terminal, ...facts }
}

export async function procProcess(pid: number): Promise<SystemProcess | undefined> {
  const stat = await files.smallText(`/proc/${pid}/stat`)
  return stat ? parseStat(stat) : undefined
}

export const nameOf = async (pid: number) => (await filesAtAGlance.smallText(`/proc/${pid}/comm`))?.trimEnd()

/** The oldest first. None where the system cannot tell without a list of all processes. */
export async function childrenOf(pid: number): Promise<number[]> {
  const listed = usesProc ? await filesAtAGlance.smallText(`/proc/${pid}/task/${pid}/children`) : undefined
  return listed?.split(' ').map(Number).filter(Boolean) ?? []
}

/** A process that a hung mount has caught halfway into a new program is left out. */
export async function procProcesses(): Promise<SystemProcess[]> {
  const pids = (await files.namesIn('/proc')).map(Number).filter(Number.isInteger)
  const processes = await Promise.all(pids.map((pid) => procProcess(pid).catch(orIfUnknown(undefined))))
  return processes.filter((found) => found !== undefined)
}

/**
 * A text that changes whenever a pane's shell or one of its children runs, and costs far less than asking herdr.
 * There is none without /proc, nor if a child has children, since those can change while their parent sleeps.
 */
export async function procFingerprint(shellPid: number): Promise<string | undefined> {
  const times = usesProc ? await filesAtAGlance.runTimes(shellPid).catch(orIfUnknown(undefined)) : undefined
  // A kernel that keeps no such times gives zeros.
  return times && /^[1-9]/.test(times) ? times : undefined
}

/** Whether a process or a child has further threads, which may run and print while the fingerprint stays the same. */
export async function hasThreads(pid: number): Promise<boolean> {
  const threadsOf = (each: number) => filesAtAGlance.namesIn(`/proc/${each}/task`)
  const threads = await Promise.all([pid, ...(await childrenOf(pid))].map(threadsOf))
  return threads.some(({ length }) => length > 1)
}

/** A pane's first process does. If this one does not, the pid is from a herdr in a container. */
export async function leadsSession(pid: number): Promise<boolean> {
  const stat = await filesAtAGlance.smallText(`/proc/${pid}/stat`).catch(orIfUnknown(undefined))
  return stat ? parseStat(stat).session === pid : false
}
