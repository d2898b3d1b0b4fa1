// opencode's export and import may exit while an install in their background holds a lock. Its next start then
// draws nothing for a minute, until it takes that lock for stale.
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { isAlive } from '../../platform/processes.js'
import { jsonIn } from '../parsing.js'

/** Removes the locks in this folder that were taken since `since`, by a process of this host that has ended. */
export function removeLeftLocks(folder: string, since: number): void {
  for (const name of orNothing(() => readdirSync(folder)) ?? []) {
    const holder = jsonIn(orNothing(() => readFileSync(join(folder, name, 'meta.json'), 'utf8')) ?? '')
    const isNew = holder.hostname === hostname() && Date.parse(String(holder.createdAt)) >= since
    if (isNew && typeof holder.pid === 'number' && !isAlive(holder.pid))
      orNothing(() => rmSync(join(folder, name), { recursive: true }))
  }
}

/** Locks come and go meanwhile, and one that stays costs only time. */
function orNothing<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt()
  } catch {
    return undefined
  }
}
