import { setTimeout as delay } from 'node:timers/promises'

/** The result of `work`, or nothing if it takes longer than this. The work itself goes on. */
export function withTimeout<Result>(work: Promise<Result>, ms: number): Promise<Result | undefined> {
  return Promise.race([work, delay(ms, undefined, { ref: false })])
}
