import type { HerdrRecords } from '../../../model/records.js'
import { openPane } from '../../../model/tree.js'
import type { Worktree } from '../../../model/workspace.js'
import { files } from '../../../platform/outside/files.js'
import { moved } from '../moved-folders.js'
import type { Selection } from '../select/selection.js'
import { isOpenNow, skipIfUnknown, type Skip } from '../step.js'
import type { Fixes } from './fixes.js'
import type { Options } from './options.js'

/** A worktree whose folder is gone, and that is to be checked out again. */
export interface Checkout {
  workspaceId: string
  worktree: Worktree
  branch: string
}

/** Sorts the worktrees of the workspaces to create or mend into those that are there, can be recreated, or are in the way. */
export async function planWorktrees(
  records: HerdrRecords,
  { places }: Selection,
  options: Options,
  fixes: Fixes,
) {
  const worktrees = new Map<string, Worktree>()
  const checkouts: Checkout[] = []
  const obstacles = new Map<string, Skip>()
  // herdr keeps a workspace open at its start even if the checkout is gone.
  const interrupted = new Set(
    places.flatMap(({ workspace, pane }) =>
      openPane(records, pane.id)?.interrupted?.lossId ? workspace.id : [],
    ),
  )
  for (const { id, worktree: recorded } of new Set(places.map(({ workspace }) => workspace))) {
    if (!recorded || (isOpenNow(records, id) && !interrupted.has(id))) continue
    const worktree = {
      ...recorded,
      path: moved(recorded.path, options),
      repoRoot: moved(recorded.repoRoot, options),
    }
    const { linked, path, repoRoot, branch } = worktree
    try {
      await Promise.all([path, repoRoot].map((folder) => files.isFolder(folder)))
    } catch (error) {
      obstacles.set(id, skipIfUnknown(error, fixes.retry(id)))
      continue
    }
    worktrees.set(id, worktree)
    if (!linked || options.cwd || (await files.usableDirectory(path))) continue

    const missing = (reason: string, fix: string) =>
      obstacles.set(id, { code: 'worktree_missing', reason, fix })
    if (!branch) missing(`the worktree ${path} is gone, and was on no branch`, fixes.retryElsewhere(id))
    else if (options.recreateWorktrees) checkouts.push({ workspaceId: id, worktree, branch })
    else
      missing(
        `the worktree ${path} of branch ${branch} is gone`,
        fixes.retry(id, { recreateWorktrees: true }),
      )
  }
  return { worktrees, checkouts, obstacles }
}
