import { writeFile } from 'node:fs/promises'
import { constants, setPriority } from 'node:os'

/**
 * Gives a worker the lowest priority for the rest of its life. Linux has one for each thread, which later threads
 * inherit, and one for each session.
 */
export function lowerPriority(): void {
  const lowest = constants.priority.PRIORITY_LOW
  setPriority(lowest)
  writeFile('/proc/self/autogroup', String(lowest)).catch(() => undefined)
}
