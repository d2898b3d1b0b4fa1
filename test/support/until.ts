import { setTimeout as sleep } from 'node:timers/promises'

/** Each poll can cost a request or a process, so a long wait polls less often. */
const [firstPauseMs, longestPauseMs] = [5, 50]

/** Polls `check` until it gives something truthy, and returns that. A throw counts as "not yet". */
export async function until(check, what = String(check), timeoutMs = 15_000) {
  const deadline = Date.now() + timeoutMs
  let lastError
  let pauseMs = firstPauseMs
  do {
    try {
      const value = await check()
      if (value) return value
    } catch (error) {
      lastError = error
    }
    await sleep(pauseMs)
    pauseMs = Math.min(1.5 * pauseMs, longestPauseMs)
  } while (Date.now() < deadline)
  const detail = lastError ? ` (last error: ${lastError.message ?? lastError})` : ''
  throw new Error(`Timed out after ${timeoutMs} ms waiting for ${what}${detail}`, { cause: lastError })
}
