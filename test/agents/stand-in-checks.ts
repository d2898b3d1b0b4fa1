import { checksFor } from '../../trials/agents/checks.js'
import { needs } from '../support/real-shells.js'

/** Makes the checks of the trial of real agents with one's stand-in. */
export function testStandIn(t, agent) {
  for (const [name, check] of checksFor(agent))
    t.test(`${agent}: ${name}`, needs('bash', 'tmux'), (t) => t.resolves(check(t, agent)))
}
