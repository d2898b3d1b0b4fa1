import { basename } from 'node:path'
import { isInteractiveShell } from '../../model/shells.js'
import type { Foreground } from '../../model/observation.js'
import { endsInTyping } from '../../shells/bare-prompt.js'
import { jobPidsOf } from '../../shells/jobs.js'
import { isTaken, waitForIdle, type Connected, type Occupant } from '../../shells/occupant.js'

type Use = { is: 'gone' | 'wanted' | 'idle' } | { is: 'other'; name: string }

const shortestIdleMs = 120
/** Leaves room within the 5 s that a caller may be kept waiting. */
const slowestShellMs = 3000

function programAs({ program, isPaneCommand }: Foreground = {}, [wanted = '']: string[]): Use | undefined {
  if (!program) return undefined
  // A pane made for a command is that command, whatever it has turned into since.
  const names = [program.name, basename(program.argv?.[0] ?? '')]
  return isPaneCommand || names.includes(basename(wanted))
    ? { is: 'wanted' }
    : { is: 'other', name: program.name }
}

/** What a key's pane is used for. `idle` is proof that nothing would be lost by replacing it, and comes no sooner than `notBefore`. */
export async function useOf(
  connected: Connected,
  herdrId: string,
  command: string[],
  notBefore: number,
): Promise<Use> {
  // The usual case costs one call.
  const first = programAs(await connected.herdr.foreground({ herdrId }), command)
  if (first?.is === 'wanted') return first

  const wantsShell = isInteractiveShell({ name: command[0] ?? '', argv: command })
  const evidentUse = ({ pane, foreground }: Occupant): Use | undefined => {
    const running = programAs(foreground, command)
    if (running?.is === 'wanted') return running
    if (pane?.agentSession) return running ?? { is: 'other', name: pane.agent ?? 'an agent' }
    return wantsShell && !running ? { is: 'wanted' } : undefined
  }
  const occupant = await waitForIdle(connected, herdrId, {
    patienceMs: slowestShellMs,
    steadyMs: shortestIdleMs,
    notBefore,
    givesUpOn: (occupant) => isTaken(occupant) || evidentUse(occupant) !== undefined,
  })
  const { is, foreground = {}, screen } = occupant
  if (is === 'gone') return { is }
  if (is === 'failed') return { is: 'idle' }
  if (is !== 'idle')
    return (
      evidentUse(occupant) ??
      programAs(foreground, command) ?? { is: 'other', name: 'a shell that is starting or at work' }
    )
  if (endsInTyping(screen)) return { is: 'other', name: 'a line that has not been entered' }
  // A suspended editor would die with its shell.
  return (await jobPidsOf(foreground)).length > 0 ? { is: 'other', name: 'a background job' } : { is }
}
