import { setTimeout as delay } from 'node:timers/promises'

export { delay }

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

/** Gives `work` something with a test's `teardown`, and runs the teardowns after it. */
export async function withTeardown(work) {
  const teardowns = []
  try {
    return await work({ teardown: (step) => teardowns.push(step) })
  } finally {
    for (const step of teardowns.reverse()) await step()
  }
}

/** A repeatable sequence of whole numbers below a limit. */
export function seededPicker(seed = 1) {
  return (limit) => {
    seed = (seed * 48271) % 2147483647
    return seed % limit
  }
}

export async function timed(work) {
  const startedAt = performance.now()
  await work()
  return performance.now() - startedAt
}

export const inMb = (value) => `${value.toFixed(0)} MB`
export const ms = (value) => `${value.toFixed(1)} ms`

/** A row for a target that is a ratio to something measured in the same run. */
export function ratioRow(measure, ours, theirs, limit, format = ms) {
  const result = `${(ours / theirs).toFixed(2)}× (${format(ours)} against ${format(theirs)})`
  return { measure, result, target: `at most ${limit}×`, met: ours / theirs <= limit }
}
