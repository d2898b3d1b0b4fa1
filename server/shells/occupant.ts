// What holds a pane, and the one test of whether its shell is idle.
import { setTimeout as delay } from 'node:timers/promises'
import type { Herdr } from '../herdr/herdr.js'
import type { Foreground, ObservedPane } from '../model/observation.js'
import { pollUntil } from '../timing/poll.js'
import { endsInBarePrompt } from './bare-prompt.js'
import { isRunningBuiltins } from './jobs.js'

/** A herdr, when we connected to it, and what has been seen of it. */
export interface Connected {
  herdr: Herdr
  startedAt: number
  recorder: { hasRunAgent(pane: ObservedPane): boolean }
}

export interface Occupant {
  /**
   * - `failed`: herdr could not restore the pane, so it has no process and can only be replaced.
   * - `agent`: herdr holds a conversation for the pane, and its agent runs or herdr is about to resume it.
   * - `starting`: the pane has no process or no prompt yet, or its shell is running its startup files.
   * - `shell`: only a shell is in the foreground. It may still be in a loop or a `read`.
   * - `idle`: that shell waits at its prompt. Only `waitForIdle` says this.
   */
  is: 'gone' | 'failed' | 'agent' | 'starting' | 'program' | 'shell' | 'idle'
  pane?: ObservedPane
  foreground?: Foreground
  screen: string
}

/** herdr starts the agents that it resumes within seconds of its own start. */
const herdrResumesWithinMs = 30_000

export async function readOccupant(connected: Connected, herdrId: string): Promise<Occupant> {
  const { herdr, startedAt, recorder } = connected
  // The screen is read first, so that a prompt on it is from before the process was read.
  const screen = await herdr.screen(herdrId)
  const pane = await herdr.pane(herdrId)
  if (!pane) return { is: 'gone', screen }
  if (pane.hasFailed) return { is: 'failed', pane, screen }
  const foreground = await herdr.foreground(pane)
  const facts = { pane, foreground, screen }

  // Until herdr types an agent's command, it lists the pane with that agent but with no process, or an idle one.
  // It looks the same for a while after an agent has died, but herdr resumes one only once.
  const mayBeResuming = () => Date.now() - startedAt < herdrResumesWithinMs && !recorder.hasRunAgent(pane)
  if (pane.agent && pane.agentSession && (!foreground || foreground.program?.agent || mayBeResuming()))
    return { is: 'agent', ...facts }
  if (!foreground || foreground.isShellBusy || screen.trim() === '') return { is: 'starting', ...facts }
  return { is: foreground.shell ? 'shell' : 'program', ...facts }
}

interface Wait {
  patienceMs: number
  /** The shell must stay idle for this long, and until this time. A shell between two commands looks idle for an instant. */
  steadyMs?: number
  notBefore?: number
  /** Ends the wait early. By default a program or an agent does. */
  givesUpOn?: (occupant: Occupant) => boolean
}

export const isTaken = ({ is }: Occupant) => is === 'program' || is === 'agent'

/** Waits for a pane's shell to be idle at its prompt. If it is not, says what held the pane at the end. */
export async function waitForIdle(connected: Connected, herdrId: string, wait: Wait): Promise<Occupant> {
  const { patienceMs, steadyMs = 0, notBefore = 0, givesUpOn = isTaken } = wait
  let idleSince: number | undefined
  const judge = async (): Promise<Occupant> => {
    let occupant = await readOccupant(connected, herdrId)
    const { is, foreground = {} } = occupant
    const isEditing = is === 'shell' && !givesUpOn(occupant) && !(await isRunningBuiltins(foreground))
    // The prompt may have come since the screen and the hook's reports were read.
    const showsPrompt = foreground.hook?.isAtPrompt ?? endsInBarePrompt(occupant.screen)
    if (isEditing && !showsPrompt) occupant = await readOccupant(connected, herdrId)
    const isAtPrompt = isEditing && occupant.is === 'shell'
    idleSince = isAtPrompt ? (idleSince ?? Date.now()) : undefined
    const isSteady = idleSince !== undefined && Date.now() >= Math.max(idleSince + steadyMs, notBefore)
    return isSteady ? { ...occupant, is: 'idle' } : occupant
  }
  const isDecided = (occupant: Occupant) =>
    ['idle', 'gone', 'failed'].includes(occupant.is) || givesUpOn(occupant)
  const last = await pollUntil(patienceMs, judge, isDecided, steadyMs / 3 || undefined)
  // On a slow machine one look takes all the patience, and it takes two to find a shell steady.
  if (isDecided(last) || idleSince === undefined || Date.now() < notBefore) return last
  await delay(Math.max(0, idleSince + steadyMs + 1 - Date.now()))
  return judge()
}
