// What herdr cannot say about a shell with nothing in its foreground, asked of `ps` and `stty`.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { ignoreMissing } from '../../common/errors.js'
import type { Foreground } from '../model/observation.js'

const run = promisify(execFile)

export const shellsWithoutEditor = ['sh', 'dash', 'ash', 'ksh', 'csh']

async function processes() {
  const columns = ['pid', 'ppid', 'pgid', 'stat', 'tty'].flatMap((column) => ['-o', `${column}=`])
  const listing = await run('ps', ['-A', ...columns], { maxBuffer: 16 * 1024 * 1024 }).catch(ignoreMissing)
  return (listing?.stdout.trim().split('\n') ?? []).map((line) => {
    const [pid, parent, group, state = '', terminal = ''] = line.trim().split(/\s+/)
    return { pid: Number(pid), parent: Number(parent), group: Number(group), state, terminal }
  })
}

/** The pids in the shell's jobs, whether in the foreground, in the background or suspended. */
export async function jobPidsOf({ shellPid }: Foreground): Promise<number[]> {
  const all = await processes()
  const groups = all
    .filter(({ parent, group }) => parent === shellPid && group !== shellPid)
    .map(({ group }) => group)
  return all.filter(({ group }) => groups.includes(group)).map(({ pid }) => pid)
}

/** Whether the shell itself is at work, as in a loop or a `read`. At a prompt, its line editor has the terminal. */
export async function isRunningBuiltins({ shellPid, shell = '' }: Foreground): Promise<boolean> {
  const process = (await processes()).find(({ pid }) => pid === shellPid)
  if (!process || shellsWithoutEditor.includes(shell)) return process?.state.startsWith('R') ?? false
  const modes = await run('/bin/sh', ['-c', 'stty -a <"/dev/$1"', 'sh', process.terminal]).catch(
    () => undefined,
  )
  return /\sicanon/.test(modes?.stdout ?? '')
}
