import { execFile } from 'node:child_process'
import { promisify } from 'node:util'

const deadlineMs = 2000

/** What a system tool prints. Nothing if it exits with a failure, and an error if it is missing or too slow. */
export async function outputOf(program: string, args: string[]): Promise<string> {
  const options = { timeout: deadlineMs, killSignal: 'SIGKILL', maxBuffer: 16 * 1024 * 1024 } as const
  try {
    return (await promisify(execFile)(program, args, options)).stdout
  } catch (error) {
    const { code, killed } = error as { code?: unknown; killed?: boolean }
    if (typeof code === 'number') return ''
    throw killed ? new Error(`${program} did not answer within ${deadlineMs / 1000} s.`) : error
  }
}
