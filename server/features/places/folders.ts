import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { branchOf } from '../../herdr/checkouts.js'
import type { PanePlace } from '../../model/tree.js'

/** What this machine's disk says now. One serves one listing, and asks about each folder once. */
export class Folders {
  readonly #branches = new Map<string, string | undefined>()
  readonly #present = new Map<string, boolean>()

  branchIn(folder: string): string | undefined {
    if (!this.#branches.has(folder)) {
      const isTop = folder === dirname(folder)
      const isCheckout = existsSync(join(folder, '.git'))
      this.#branches.set(
        folder,
        isCheckout ? branchOf(folder) : isTop ? undefined : this.branchIn(dirname(folder)),
      )
    }
    return this.#branches.get(folder)
  }

  /** Why the place cannot come back as it was, if it cannot. */
  obstacleFor({ workspace: { worktree }, pane: { cwd } }: PanePlace): string | undefined {
    if (worktree?.linked && !this.#has(worktree.path)) return 'worktree missing'
    return cwd && !this.#has(cwd) ? 'folder missing' : undefined
  }

  #has(folder: string): boolean {
    if (!this.#present.has(folder)) this.#present.set(folder, existsSync(folder))
    return this.#present.get(folder) === true
  }
}
