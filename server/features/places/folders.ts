import { dirname } from 'node:path'
import { branchOf, isCheckout } from '../../herdr/checkouts.js'
import type { PanePlace } from '../../model/tree.js'
import { filesAtAGlance, orIfUnknown } from '../../platform/outside/files.js'
import type { Listed } from './schemas.js'

function onceEach<Value>(ask: (folder: string) => Promise<Value>) {
  const answers = new Map<string, Promise<Value>>()
  return (folder: string) => {
    const answer = answers.get(folder) ?? ask(folder)
    answers.set(folder, answer)
    return answer
  }
}

/** What this machine's disk says now. One serves one listing, and asks only about the entries that are sent. */
export class Folders {
  readonly #checks = new Map<Listed, () => Promise<Partial<Listed> | undefined>>()
  readonly #has = onceEach((folder) => filesAtAGlance.isFolder(folder))
  readonly #branchIn: (folder: string) => Promise<string | undefined> = onceEach(async (folder) => {
    if (await isCheckout(folder)) return branchOf(folder)
    return folder === dirname(folder) ? undefined : this.#branchIn(dirname(folder))
  })

  /** An open entry is to get the branch that its folder is on. */
  wantBranch(entry: Listed): void {
    const { cwd } = entry
    if (cwd) this.#checks.set(entry, async () => ({ branch: await this.#branchIn(cwd) }))
  }

  /** An ended entry is to say why its place cannot come back as it was, if it cannot. */
  wantObstacle(entry: Listed, { workspace: { worktree }, pane: { cwd } }: PanePlace): void {
    this.#checks.set(entry, async () => {
      const missing = (note: string) => ({ note, folder: 'missing' as const })
      if (worktree?.linked && !(await this.#has(worktree.path))) return missing('worktree missing')
      return cwd && !(await this.#has(cwd)) ? missing('folder missing') : undefined
    })
  }

  async addTo(entries: Listed[]): Promise<void> {
    const orUnknown = orIfUnknown({ note: 'folder unknown', folder: 'unknown' })
    await Promise.all(
      entries.map(async (entry) => Object.assign(entry, await this.#checks.get(entry)?.().catch(orUnknown))),
    )
  }
}
