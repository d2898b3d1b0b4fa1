// Which folders are one git repository, read from git's own files: git itself would cost a process at each search.
import { basename, dirname, join, resolve } from 'node:path'
import { filesAtAGlance as files } from './outside/files.js'

export interface Repository {
  /** The checkout that holds the folder asked about. */
  root: string
  /** That one, the main one and every linked worktree. */
  checkouts: string[]
  /** The folder of git's files that they share. A submodule's lies within its parent's. */
  store: string
}

export async function rootAround(folder: string): Promise<string | undefined> {
  if (await files.exists(join(folder, '.git'))) return folder
  return folder === dirname(folder) ? undefined : rootAround(dirname(folder))
}

/** Where a file that holds a path leads, if there is one. */
async function pathIn(folder: string, name: string): Promise<string | undefined> {
  const text = await files.smallText(join(folder, name))
  return text && resolve(folder, text.replace(/^gitdir: |\r?\n$/g, ''))
}

export async function repositoryAround(folder: string): Promise<Repository | undefined> {
  const root = await rootAround(folder)
  if (!root) return undefined
  const own = (await pathIn(root, '.git')) ?? join(root, '.git')
  const shared = (await pathIn(own, 'commondir')) ?? own
  const worktrees = join(shared, 'worktrees')
  const names = await files.namesIn(worktrees)
  const linked = await Promise.all(names.map((name) => pathIn(join(worktrees, name), 'gitdir')))
  // A bare repository and a submodule keep their files apart from any checkout.
  const others = [shared, ...linked].flatMap((path) =>
    path && basename(path) === '.git' ? dirname(path) : [],
  )
  return { root, checkouts: [...new Set([root, ...others])], store: shared }
}
