// Tells an agent that is up from one that is about to fail. Some take seconds to find that they cannot resume.
import { stripVTControlCharacters } from 'node:util'
import { adapters } from '../../agents/adapters.js'
import type { Herdr } from '../../herdr/herdr.js'
import { processOf } from '../../platform/processes.js'
import { isInLineMode } from '../../platform/terminals.js'
import { pollUntil } from '../../timing/poll.js'

const slowestProcessMs = 3000
/** A launcher may download the agent first. */
const longestWatchMs = 30_000
const failsWithinMsByDefault = 300
const linesOfBox = 60
/** Copilot CLI follows an error with several. */
const linesOfAdvice = 8

export const styledScreenOf = (herdr: Herdr, herdrId: string) =>
  herdr.styledLines(herdrId, linesOfBox, 'recent')

/** What is typed in the agent's input box. Nothing if no box can be made out. */
export const inputOf = async (herdr: Herdr, herdrId: string, agent: string) =>
  adapters.get(agent)?.inputIn?.(await styledScreenOf(herdr, herdrId))

/** The screen is as quiet while it waits for a lock, a download or its wrapper, as while it asks a question. */
async function isYetToDraw(pid?: number): Promise<boolean> {
  const terminal = pid && (await processOf(pid))?.terminal
  return terminal ? isInLineMode(terminal) : false
}

/**
 * An agent is up once it shows its input box, or has taken the terminal and outlasted the time in which it would fail,
 * as one does that asks a question. `hadBox` says that an earlier agent has left its box on the screen.
 */
export async function watchStart(
  herdr: Herdr,
  herdrId: string,
  agent: string,
  hadBox: boolean,
  pauseMs = 100,
): Promise<'up' | 'starting' | 'ended'> {
  const { inputIn, whileStarting, failsWithinMs = failsWithinMsByDefault } = adapters.get(agent) ?? {}
  let [lastScreen, quietSince, isBoxOld] = ['', Date.now(), hadBox]
  let [ranAt, hasRun] = [Date.now(), false]
  let pid: number | undefined
  const isStarting = async () => inputIn !== undefined && (await isYetToDraw(pid).catch(() => false))
  const judge = async () => {
    const screen = inputIn ? await styledScreenOf(herdr, herdrId) : ''
    const { program } = (await herdr.foreground({ herdrId })) ?? {}
    // A wrapper that is a shell function has no process between two of its commands.
    if (!program) return hasRun || Date.now() - ranAt > slowestProcessMs ? 'ended' : undefined
    pid = program.pid
    if (!hasRun) quietSince = ranAt = Date.now()
    hasRun ||= program.agent !== undefined || !inputIn
    const text = stripVTControlCharacters(screen)
    const hasBox = inputIn?.(screen) !== undefined && !whileStarting?.test(text)
    isBoxOld &&= hasBox
    // An agent that has only cleared the screen is still starting.
    if (screen !== lastScreen || (inputIn && text.trim() === '')) quietSince = Date.now()
    lastScreen = screen
    if (hasBox && hasRun && !isBoxOld) return 'up'
    if (Date.now() - quietSince <= failsWithinMs) return undefined
    quietSince = Date.now()
    return (await isStarting()) ? undefined : 'up'
  }
  return (
    (await pollUntil(longestWatchMs, judge, Boolean, pauseMs)) ?? ((await isStarting()) ? 'starting' : 'up')
  )
}

/** What an agent that has ended printed last: the nearest line above the prompt that tells of an error, or else any. */
export async function lastWords(herdr: Herdr, herdrId: string): Promise<string> {
  const lines = (await herdr.screen(herdrId)).split('\n').flatMap((line) => line.trim() || [])
  const above = lines.slice(-linesOfAdvice - 2, -1)
  return (
    above.findLast((line) => /error|not found|no \w+ \w*\s?found|cannot|failed/i.test(line)) ??
    above.at(-1) ??
    ''
  )
}
