import { join } from 'node:path'
import type { Worktree } from '../../../model/workspace.js'

export interface DirectoryChoice {
  /** Folders that have moved. What is under `from` is looked for under `to`. */
  directories?: { from: string; to: string }[]
  /** Stands in for any directory that is missing. */
  cwd?: string
}

/** The part of `path` below `folder`, if it is that folder or in it. */
export function pathWithin(folder: string, path: string): string | undefined {
  const prefix = join(folder, '/')
  return `${path}/`.startsWith(prefix) ? path.slice(prefix.length) : undefined
}

export function moved(path: string, { directories = [] }: DirectoryChoice): string {
  const rule = directories
    .filter(({ from }) => pathWithin(from, path) !== undefined)
    .sort((a, b) => b.from.length - a.from.length)[0]
  return rule ? join(rule.to, pathWithin(rule.from, path) ?? '') : path
}

/** The worktree as it is after the moves. Its repository may have moved too. */
export function movedWorktree(worktree: Worktree, choice: DirectoryChoice): Worktree {
  return { ...worktree, path: moved(worktree.path, choice), repoRoot: moved(worktree.repoRoot, choice) }
}
