import { setTimeout as delay } from 'node:timers/promises'

/** Checks ever less often, and gives the first result that is done, or the last one when patience runs out. */
export async function pollUntil<Result>(
  patienceMs: number,
  check: () => Promise<Result>,
  isDone: (result: Result) => boolean,
  longestPauseMs = 200,
): Promise<Result> {
  const deadline = performance.now() + patienceMs
  for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs * 2, longestPauseMs)) {
    const result = await check()
    if (isDone(result) || performance.now() > deadline) return result
    await delay(pauseMs)
  }
}
