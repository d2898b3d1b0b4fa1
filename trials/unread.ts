// Agents work, ask and finish while the user looks in, closes, parks and reboots, and the server is killed.
// The mock model's log decides what should be unread.
import pLimit from 'p-limit'
import { withTeardown } from '../bench/support.js'
import { isReal as isHerdrReal } from '../test/support/herdr/index.js'
import { comingBack } from './unread/coming-back.js'
import { playRound } from './unread/round.js'

export async function walk(
  test,
  { size, seed, stepsPerRound = 125, agentCount = 8, roundsAtOnce = 4, isReal = false },
) {
  const rounds = Array.from({ length: Math.ceil(size / stepsPerRound) }, (_, index) => ({
    size: Math.min(stepsPerRound, size - index * stepsPerRound),
    seed: seed + index,
    agentCount,
    isReal,
  }))
  const inTurn = pLimit(roundsAtOnce)
  const play = (options) => withTeardown((t) => playRound({ ...t, options: test.options }, options))
  const played = await Promise.all(rounds.map((options) => inTurn(play, options)))
  const counts = {}
  for (const [name, count] of played.flatMap((round) => Object.entries(round.counts)))
    counts[name] = (counts[name] ?? 0) + count
  const summary = [
    `${counts.steps} steps on ${isHerdrReal ? 'real herdr' : 'the simulator'}, with ${counts.reboots} reboots and ${counts.kills} kills of the server.`,
    `The checks found an agent waiting ${counts.waiting} times, cut off ${counts.cut_off}, finished ${counts.finished} and with nothing new ${counts.nothing}.`,
    `${counts.unsure} times a stay was too close to two seconds to call.`,
    `${counts.unheard} turns were listed though the user had interrupted them, in the two seconds before a kill or a reboot.`,
  ].join(' ')
  const faults = played.flatMap(({ fault }) => fault ?? [])
  const replay = `Replay a round with --seed SEED --size ${stepsPerRound}.`
  if (faults.length > 0) throw new Error([summary, ...faults, replay].join('\n\n'))
  return { ...counts, summary }
}

export async function unread(test, options) {
  for (const reboots of [false, true])
    await withTeardown((t) => comingBack(t, { reboots, isReal: options.isReal ?? false }))
  const { summary } = await walk(test, options)
  return {
    summary: `${summary} The next key visited six agents and a test run in order, also after a reboot.`,
  }
}
