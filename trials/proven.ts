// A user works in real shells while panes close and herdr reboots. Stand-in programs log each run, and that log
// decides whether retrace ran only what the user meant and lost nothing. It needs Linux.
import pLimit from 'p-limit'
import { withTeardown } from '../bench/support.js'
import { isReal } from '../test/support/herdr/index.js'
import { playRound } from './proven/round.js'

/** A round waits for longer than it computes, above all on the simulator. */
const roundsAtOnce = isReal ? 4 : 6

function describeViolations(violations, stepsPerRound) {
  const kinds = [...new Set(violations.map(({ kind }) => kind))]
  const counts = kinds.map((kind) => [violations.filter((each) => each.kind === kind).length, kind])
  return [
    ...violations.map(({ report }) => `${report}\n`),
    `${violations.length} violations. Replay a round with: npm run trials -- --seed SEED --size ${stepsPerRound} proven`,
    ...counts.sort(([a], [b]) => b - a).map(([count, kind]) => `${String(count).padStart(5)}  ${kind}`),
  ].join('\n')
}

export async function proven(
  test,
  { size, seed, stepsPerRound = 125, setUpFolder = process.env.RETRACE_SET_UP },
) {
  const rounds = Array.from({ length: Math.ceil(size / stepsPerRound) }, (_, index) => ({
    size: Math.min(stepsPerRound, size - index * stepsPerRound),
    seed: seed + index,
    setUpFolder,
  }))
  const counts = { steps: 0, reboots: 0, closes: 0, cutOff: 0, asked: 0, unasked: 0, found: 0, probed: 0 }
  const violations = []
  const inTurn = pLimit(roundsAtOnce)
  const play = (options) =>
    withTeardown((t) => playRound({ ...t, options: test.options }, { ...options, counts, violations }))
  await Promise.all(rounds.map((options) => inTurn(play, options)))

  const summary = [
    `${counts.steps} steps on ${isReal ? 'real herdr' : 'the simulator'}.`,
    `${counts.reboots} reboots and ${counts.closes} closes cut off ${counts.cutOff} jobs.`,
    `retrace ran ${counts.unasked} by itself and ${counts.asked} when asked, of which ${counts.found} were found by search.`,
    `${counts.probed} shells were probed afterwards.`,
  ].join(' ')
  if (violations.length > 0) throw new Error(`${summary}\n\n${describeViolations(violations, stepsPerRound)}`)
  return { ...counts, summary }
}
