// git forgets a worktree once it is removed, and what happened there still belongs to its repository.
import type { Context } from '../../http/context.js'
import { liesIn } from '../../http/folders.js'
import { openPanes } from '../../model/tree.js'
import type { Pane } from '../../model/workspace.js'
import { filesAtAGlance } from '../../platform/outside/files.js'
import { repositoryAround } from '../../platform/repositories.js'

const mostWorktrees = 500

async function noteFolderOf({ indexing }: Context, { id: paneId, cwd }: Pane): Promise<void> {
  const { root, store = '' } = (await repositoryAround(cwd ?? '/')) ?? {}
  // A pane can stay in a worktree that has been removed.
  if (!cwd || !(await filesAtAGlance.exists(cwd))) return
  await indexing.commit((data) => {
    const { worktrees = [] } = data
    if (worktrees.some((each) => each.path === root && each.store === store)) return data
    // The folder of a former worktree may be something else's now.
    const others = worktrees.filter(
      ({ path }) => !liesIn([path], cwd) || (root && liesIn([path], root) && root !== path),
    )
    const isLinked = root && !liesIn([root], store)
    if (!isLinked && others.length === worktrees.length) return data
    return {
      ...data,
      worktrees: [...others, ...(isLinked ? [{ path: root, store, paneId }] : [])].slice(-mostWorktrees),
    }
  })
}

/** Stores each worktree that a pane is seen in, until that pane is forgotten. */
export function rememberWorktrees(context: Context): void {
  const { sessions, forgetting, indexing } = context
  sessions.on('attached', (session) => {
    let seen = new Map<string, string | undefined>()
    session.on('recorded', () => {
      const panes = openPanes(session.partition.records.data).map(({ pane }) => pane)
      for (const pane of panes)
        if (seen.get(pane.id) !== pane.cwd) noteFolderOf(context, pane).catch(() => seen.delete(pane.id))
      seen = new Map(panes.map(({ id, cwd }) => [id, cwd]))
    })
  })
  forgetting.register({
    forget: ({ paneIds }) =>
      indexing.commit((data) => {
        const worktrees = data.worktrees?.filter(({ paneId }) => !paneIds.includes(paneId))
        return worktrees?.length === data.worktrees?.length ? data : { ...data, worktrees }
      }),
  })
}
