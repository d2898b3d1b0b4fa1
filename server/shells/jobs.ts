// What herdr cannot say about a shell with nothing in its foreground.
import type { Foreground } from '../model/observation.js'
import { allProcesses, processOf } from '../platform/processes.js'
import { hasLineEditor } from '../platform/terminals.js'

export const shellsWithoutEditor = ['sh', 'dash', 'ash', 'ksh', 'csh']

/** The pids in the shell's jobs, whether in the foreground, in the background or suspended. */
export async function jobPidsOf({ hook, shellPid: firstPid }: Foreground): Promise<number[]> {
  const shellPid = hook?.pid ?? firstPid
  const all = await allProcesses()
  const groups = all
    .filter(({ parent, group }) => parent === shellPid && group !== shellPid)
    .map(({ group }) => group)
  return all.filter(({ group }) => groups.includes(group)).map(({ pid }) => pid)
}

/**
 * Whether the shell itself is at work, as in a loop or a `read`. At a prompt, its line editor has the terminal.
 * If the system does not answer, the shell counts as at work, so that nothing is typed into it.
 */
export async function isRunningBuiltins({
  hook,
  shellPid: firstPid,
  shell = '',
}: Foreground): Promise<boolean> {
  const shellPid = hook?.pid ?? firstPid
  try {
    const process = shellPid ? await processOf(shellPid) : undefined
    if (shellsWithoutEditor.includes(shell)) return process?.isRunning ?? false
    return process?.terminal !== undefined && !(await hasLineEditor(process.terminal))
  } catch {
    return true
  }
}
