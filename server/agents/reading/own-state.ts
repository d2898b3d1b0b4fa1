// opencode's export and import may exit while an install in their background holds a lock in its state folder.
// The user's next opencode would then draw nothing for a minute, until it takes that lock for stale.
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import { side } from './disk.js'

/** Gives `work` an `XDG_STATE_HOME` without the agent's folder. It has the others, since a version manager needs its own. */
export function withOwnState<Result>(agent: string, work: (stateHome: string) => Result): Result {
  const usual = process.env.XDG_STATE_HOME || join(homedir(), '.local/state')
  const own = mkdtempSync(join(tmpdir(), 'retrace-state-'))
  try {
    for (const name of side.names(usual)) if (name !== agent) symlinkSync(join(usual, name), join(own, name))
    return work(own)
  } finally {
    rmSync(own, { recursive: true, force: true })
  }
}
