// A shutdown ends programs and agents a moment before it stops herdr. So a pane keeps the program that has just
// ended in it, unless that is known to have finished or to have been quit by the user.
import { conversationOf } from '../model/bindings.js'
import { shutdownWindowMs } from '../model/exits.js'
import type { ObservedPane } from '../model/observation.js'
import type { Program } from '../model/program.js'
import type { HerdrPane } from '../model/workspace.js'

type Work = Pick<HerdrPane, 'program' | 'cwd'>

/** The statuses of a command that HUP, KILL or TERM ended. */
const signalled = [129, 137, 143]
/** These catch such a signal and exit with a small status of their own, as agents may. A quit gives 0. */
const catchesSignals = /^(g?n?vim?(\.\w+)?|view|less|nano|man)$/

/** Only a shell's hook knows the status. */
function mayHaveBeenKilled({ agent, name }: Program, status?: number): boolean {
  if (status === undefined || signalled.includes(status)) return true
  return status > 0 && status < 128 && (agent !== undefined || catchesSignals.test(name))
}

/** What `pane.cutShort` becomes, now that the pane is observed at `at` with this work in it. */
export function cutShortIn(
  pane: HerdrPane,
  observed: ObservedPane,
  now: Work,
  at: number,
): HerdrPane['cutShort'] {
  // A `cd` since the program ended shows that the user has moved on.
  const earlier = now.cwd === pane.cwd ? pane.cutShort : undefined
  const ended = pane.program ? { program: pane.program, at } : earlier
  const status = observed.foreground?.hook?.status
  if (!ended || now.program || observed.showsInterrupt || at - ended.at > shutdownWindowMs) return undefined
  if (conversationOf(pane, ended.program)?.parkedAt || !mayHaveBeenKilled(ended.program, status))
    return undefined
  const isProved = status !== undefined && signalled.includes(status)
  return { ...ended, program: { ...ended.program, mayHaveFinished: isProved ? undefined : true } }
}

/** The program that a shutdown at `at` took from the pane, though it was seen to end first. */
export function programCutShort({ cutShort }: HerdrPane, at: number): Program | undefined {
  return cutShort && at - cutShort.at <= shutdownWindowMs ? cutShort.program : undefined
}
