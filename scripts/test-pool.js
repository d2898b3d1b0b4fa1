// How many test files run at once. Some mostly compute and others mostly wait, so no one number suits.
import { availableParallelism, cpus } from 'node:os'
import pLimit from 'p-limit'

/** A file has several processes, and a test that has to wait for a core is much likelier to fail by a race. */
const usual = Math.min(availableParallelism(), 8)
/** Files that were waiting may all begin to compute at once. */
const most = Math.min(2 * availableParallelism(), 12)
const lookMs = 500

const idleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0)

/** Runs the usual number, and one more whenever half a core has been idle. `TAP_JOBS` sets a number instead. */
export function createPool() {
  if (process.env.TAP_JOBS) return pLimit(Number(process.env.TAP_JOBS))
  const pool = pLimit(usual)
  let before = idleMs()
  setInterval(() => {
    const now = idleMs()
    pool.concurrency = now - before > lookMs / 2 ? Math.min(pool.activeCount + 1, most) : usual
    before = now
  }, lookMs).unref()
  return pool
}
