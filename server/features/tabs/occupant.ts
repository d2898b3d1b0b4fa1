import { basename } from 'node:path'
import { isInteractiveShell } from '../../herdr/foreground.js'
import type { Herdr } from '../../herdr/herdr.js'
import type { Foreground } from '../../model/observation.js'
import { pollUntil } from '../../timing/poll.js'
import { isRunningBuiltins, jobPidsOf } from '../../shells/jobs.js'

type Occupant = { is: 'gone' | 'wanted' | 'idle' } | { is: 'other'; name: string }

/** A shell between two commands looks idle for an instant. */
const shortestIdleMs = 120
/** Leaves room within the 5 s that a caller may be kept waiting. */
const slowestShellMs = 3000

function programAs({ program, isPaneCommand }: Foreground, [wanted = '']: string[]): Occupant | undefined {
  if (!program) return undefined
  // A pane made for a command is that command, whatever it has turned into since.
  const names = [program.name, basename(program.argv?.[0] ?? '')]
  return isPaneCommand || names.includes(basename(wanted))
    ? { is: 'wanted' }
    : { is: 'other', name: program.name }
}

/** What holds a key's pane. `idle` is proof that nothing would be lost by replacing it, and not before `notBefore`. */
export async function occupantOf(
  herdr: Herdr,
  herdrId: string,
  command: string[],
  notBefore: number,
): Promise<Occupant> {
  let idleSince: number | undefined
  let running: Occupant | undefined
  const judge = async (): Promise<Occupant | undefined> => {
    const foreground = await herdr.foreground({ herdrId })
    running = foreground && programAs(foreground, command)
    if (running?.is === 'wanted') return running
    const pane = await herdr.pane(herdrId)
    if (!pane) return { is: 'gone' }
    if (pane.agentSession) return running ?? { is: 'other', name: pane.agent ?? 'an agent' }

    const isStarting = !foreground || foreground.isShellBusy || (await herdr.screen(herdrId)).trim() === ''
    if (running && !isStarting) return running
    if (!running && isInteractiveShell({ name: command[0] ?? '', argv: command })) return { is: 'wanted' }
    idleSince = isStarting || (await isRunningBuiltins(foreground)) ? undefined : (idleSince ?? Date.now())
    if (foreground && idleSince && Date.now() >= Math.max(idleSince + shortestIdleMs, notBefore)) {
      // A suspended editor would die with its shell.
      return (await jobPidsOf(foreground)).length > 0
        ? { is: 'other', name: 'a background job' }
        : { is: 'idle' }
    }
    return undefined
  }
  const occupant = await pollUntil(slowestShellMs, judge, Boolean, shortestIdleMs / 3)
  return occupant ?? running ?? { is: 'other', name: 'a shell that is starting or at work' }
}
