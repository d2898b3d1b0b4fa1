import type { Launch } from '../model/launch.js'
import type { HookEntry } from './hook-entries.js'

/** One line that a hooked shell has run, or is running. */
export interface Run {
  launch: Launch
  /** The pids of its shell and of those above it. */
  ancestry: Promise<number[]>
  startedAt: number
  status?: number
  durationMs?: number
}

/** Pairs each line of one shell with the prompt after it. */
export class Runs {
  #current?: { run: Run; isTimed: boolean }

  /** `writtenAt` is given for entries that were written while no server ran. Returns the run that has begun or ended. */
  note(
    entry: HookEntry,
    begun: Pick<Run, 'launch' | 'ancestry'> | undefined,
    writtenAt?: number,
  ): Run | undefined {
    const at = entry.at ?? writtenAt ?? Date.now()
    const isTimed = entry.at !== undefined || writtenAt === undefined
    const previous = this.#current
    this.#current = begun && { run: { ...begun, startedAt: at }, isTimed }
    if (entry.kind !== 'prompt' || !previous) return this.#current?.run
    const durationMs =
      entry.durationMs ?? (isTimed && previous.isTimed ? Math.max(0, at - previous.run.startedAt) : undefined)
    return Object.assign(previous.run, { status: entry.status, durationMs })
  }
}
