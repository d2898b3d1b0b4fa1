// zsh gives each program of its startup files the terminal, as it does a job that the user has typed.
import { uptime } from 'node:os'
import { filesAtAGlance } from '../platform/outside/files.js'
import { usesProc } from '../platform/proc.js'
import { processOf } from '../platform/processes.js'

/** One that runs for longer, such as a multiplexer, is what the pane is for. */
const longestMs = 10_000
/** zsh keeps a file that it is reading open under the first free number from 10 on. */
const descriptors = [10, 11, 12, 13, 14, 15]

/** Whether this program was started by a startup file that the shell is still reading. Only /proc tells. */
export async function isOfStartUp(shellPid: number, pid: number): Promise<boolean> {
  const startedAt = usesProc ? (await processOf(pid))?.startedAfterBootMs : undefined
  if (startedAt === undefined || uptime() * 1000 - startedAt > longestMs) return false
  const open = await Promise.all(
    descriptors.map((fd) => filesAtAGlance.linkTarget(`/proc/${shellPid}/fd/${fd}`)),
  )
  return open.some((file = '') => /[/.]z(shenv|profile|shrc|login)$/.test(file))
}
