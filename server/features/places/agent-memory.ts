import { ProcessTree } from '../../platform/process-tree.js'
import type { UnplacedEntry } from './schemas.js'

/** The memory of the running agents in one listing. It takes a run of `ps`, which a listing without agents is spared. */
export class AgentMemory {
  readonly #pids = new Map<UnplacedEntry, number | undefined>()

  want(entry: UnplacedEntry, pid?: number): void {
    this.#pids.set(entry, pid)
  }

  async add(): Promise<void> {
    const tree = this.#pids.size > 0 ? await ProcessTree.read().catch(() => undefined) : undefined
    for (const [entry, pid] of this.#pids) {
      const memoryBytes = tree?.jobOf(pid).reduce((sum, { residentBytes }) => sum + residentBytes, 0)
      if (memoryBytes) entry.memoryBytes = memoryBytes
    }
  }
}
