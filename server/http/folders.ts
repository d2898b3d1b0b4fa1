// Which folders a user means by one: a repository is all its checkouts.
import { filesAtAGlance, orIfUnknown } from '../platform/outside/files.js'
import { repositoryAround, type Repository } from '../platform/repositories.js'
import { isHerdrPartition } from '../store/partition.js'
import type { Context } from './context.js'

export const liesIn = (folders: string[], path = '') =>
  folders.some((folder) => `${path}/`.startsWith(folder === '/' ? folder : `${folder}/`))

/** A folder that is gone, or does not answer, is taken as it is spelt. */
export const realFolder = async (path: string) =>
  (await filesAtAGlance.usableDirectory(path).catch(orIfUnknown(undefined))) ?? path

/** With the worktrees that have since been removed, of which herdr's records know, or in which a pane was seen. */
export async function repositoryOf(context: Context, folder: string): Promise<Repository | undefined> {
  const found = await repositoryAround(folder).catch(orIfUnknown(undefined))
  if (!found) return undefined
  const former = context.catalog
    .own()
    .filter(isHerdrPartition)
    .flatMap(({ records }) => records.data.workspaces)
    .flatMap(({ worktree }) => (worktree && found.checkouts.includes(worktree.repoRoot) ? worktree.path : []))
  const seen = context.indexing.data.worktrees?.flatMap(({ path, store }) =>
    store === found.store ? path : [],
  )
  return { ...found, checkouts: [...new Set([...found.checkouts, ...former, ...(seen ?? [])])] }
}

/** The top of a checkout stands for its whole repository, and with `isAround` so does any folder in one. */
export async function foldersOf(context: Context, path: string, isAround: boolean): Promise<string[]> {
  const real = await realFolder(path)
  const { root, checkouts = [] } = (await repositoryOf(context, real)) ?? {}
  return [...new Set([path, real, ...(isAround || root === real ? checkouts : [])])]
}
