// The only way for the server to run git and the system's tools, any of which a hung mount can hold up.
import { execFile } from 'node:child_process'

export interface ProgramResult {
  hasFailed: boolean
  stdout: string
  stderr: string
}

export class ProgramTooSlow extends Error {}

const toolDeadlineMs = 2000
/** A program that is past its deadline gets this long to tidy up. */
const beforeKillMs = 1000
const mostOverdue = 2
/** The shell's statuses for a program that cannot be run, and for one that is not found. */
const unstartable = [126, 127]

/** By program, how many are past their deadline and have not ended. The system cannot kill every stuck process. */
const overdue = new Map<string, number>()
const countOverdue = (program: string, change: number) =>
  overdue.set(program, (overdue.get(program) ?? 0) + change)

/** Fails if the program is missing or too slow. */
export function runProgram(program: string, args: string[], deadlineMs: number): Promise<ProgramResult> {
  return new Promise((resolve, reject) => {
    const tooSlow = () =>
      reject(new ProgramTooSlow(`${program} did not answer within ${deadlineMs / 1000} s.`))
    if ((overdue.get(program) ?? 0) >= mostOverdue) return tooSlow()
    // Node's main thread waits while a child changes directory and searches the PATH, so a shell does the search.
    const shellArgs = ['-c', 'exec "$@"', 'sh', program, ...args]
    const options = { cwd: '/', maxBuffer: 16 * 1024 * 1024 }
    const child = execFile('/bin/sh', shellArgs, options, (error, stdout, stderr) => {
      clearTimeout(deadline)
      const status = error ? error.code : 0
      if (typeof status === 'number' && !unstartable.includes(status))
        resolve({ hasFailed: status !== 0, stdout, stderr })
      else reject(new Error(`${program} could not be run: ${stderr.trim() || error?.message}`))
    })
    const deadline = setTimeout(() => {
      tooSlow()
      if (!child.kill()) return
      countOverdue(program, 1)
      child.once('exit', () => countOverdue(program, -1))
      setTimeout(() => child.kill('SIGKILL'), beforeKillMs).unref()
    }, deadlineMs)
  })
}

/** What a system tool prints. Nothing if it exits with a failure. */
export async function outputOf(program: string, args: string[]): Promise<string> {
  const { hasFailed, stdout } = await runProgram(program, args, toolDeadlineMs)
  return hasFailed ? '' : stdout
}
