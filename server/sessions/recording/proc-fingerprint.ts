import { readFileSync } from 'node:fs'

const read = (pid: number | undefined, file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8')

/**
 * A text that changes whenever what runs in a pane does, and costs far less than asking herdr. There is none
 * outside Linux, nor for a shell or program with children, which could change without its stirring.
 */
export function procFingerprint(shellPid: number): string | undefined {
  try {
    const shell = read(shellPid, 'stat')
    const [, , , , session, , jobPid] = shell.slice(shell.lastIndexOf(')')).split(' ', 7).map(Number)
    // A pane's first process leads a session. A herdr in a container gives pids that mean others here.
    if (session !== shellPid) return undefined
    if (read(jobPid, `task/${jobPid}/children`) !== '') return undefined
    return jobPid === shellPid ? shell : shell + read(jobPid, 'stat')
  } catch {
    return undefined
  }
}
