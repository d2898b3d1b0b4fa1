import type { Launch } from '../../../model/launch.js'
import type { Order } from '../../../shells/launch-script.js'
import { offerIdOf } from '../offers/ids.js'
import { offerLines } from '../offers/show.js'
import type { Step } from '../step.js'

/** The rule keeps an old line from passing for the new shell's output. */
const rule = '── last lines before it ended ──'

/** What a step asks of its pane's shell. */
export function orderFor(step: Step, lastLines: string[] = []): Order {
  const { place, action, launch, reason, shell, agentStart } = step
  const offered = (launch: Launch) => offerLines({ id: offerIdOf(place.pane.id, launch), launch, reason })
  return {
    launch: { ...launch, cwd: shell.cwd, env: shell.env },
    runs: action === 'run',
    isOurs: action === 'run' && agentStart !== undefined,
    // An agent waits for its turn, and for a last check that it is not running elsewhere.
    isHeld: action === 'run' && agentStart !== undefined,
    notice: [
      ...(lastLines.length > 0 ? [...lastLines, rule] : []),
      ...(action === 'type' && launch ? offered(launch) : []),
    ],
  }
}
