import { reopenMark } from '../../../../common/output-marks.js'
import type { Launch } from '../../../model/launch.js'
import type { Order } from '../../../shells/launch-script.js'
import { offerIdOf } from '../offers/ids.js'
import { offerLines } from '../offers/show.js'
import type { Step } from '../step.js'

/** What a step asks of its pane's shell. */
export function orderFor(step: Step, output: string[] = []): Order {
  const { place, action, launch, reason, shell, agentStart } = step
  const offered = (launch: Launch) => offerLines({ id: offerIdOf(place.pane.id, launch), launch, reason })
  return {
    launch: { ...launch, cwd: shell.cwd, env: shell.env },
    runs: action === 'run',
    isOurs: action === 'run' && agentStart !== undefined,
    // An agent waits for its turn, and for a last check that it is not running elsewhere.
    isHeld: action === 'run' && agentStart !== undefined,
    notice: [
      ...(output.length > 0 ? [...output, reopenMark] : []),
      ...(action === 'type' && launch ? offered(launch) : []),
    ],
  }
}
