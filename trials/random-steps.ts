import pLimit from 'p-limit'
import { withTeardown } from '../bench/support.js'
import { isReal } from '../test/support/herdr/index.js'
import { walk } from './random-steps/walk.js'

const stepsPerWalk = 200
/** A walk mostly waits for retrace to settle. */
const walksAtOnce = 10

export async function randomSteps(_, { size, seed }) {
  const walks = Array.from({ length: Math.ceil(size / stepsPerWalk) }, (_, index) => ({
    size: Math.min(stepsPerWalk, size - index * stepsPerWalk),
    seed: seed + index,
  }))
  const failures = []
  const inTurn = pLimit(walksAtOnce)
  const attempt = (options) =>
    withTeardown((t) => walk(t, options)).catch((error) => void failures.push(error))
  const results = await Promise.all(walks.map((options) => inTurn(attempt, options)))
  if (failures.length > 0) throw new Error(failures.map(({ message }) => message).join('\n\n'))

  const total = (name) => results.reduce((sum, counts) => sum + counts[name], 0)
  const summary = [
    `${total('steps')} steps on ${isReal ? 'real herdr' : 'the simulator'}, with ${total('restarts')} restarts,`,
    `${total('handoffs')} handoffs and ${total('serverRestarts')} server restarts.`,
    `herdr reused ${total('idsReused')} ids, ${total('idsReusedInPlace')} for a pane in the same folder.`,
    `${total('recognised')} of ${total('survivors')} things kept their id through a restart,`,
    `and ${total('doubles')} ids went to a double.`,
  ].join(' ')
  return { steps: total('steps'), restarts: total('restarts'), summary }
}
