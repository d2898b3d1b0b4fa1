import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { Worktree } from '../../../model/records.js'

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

export async function recreateCheckout({ repoRoot, path }: Worktree, branch: string): Promise<void> {
  const git = (...args: string[]) =>
    promisify(execFile)('git', ['-C', repoRoot, ...args], { timeout: 120_000 })
  // git keeps a checkout that was deleted by hand on its list. `prune` would also drop others, on unmounted disks.
  await git('worktree', 'remove', '--', path).catch(() => undefined)
  await git('worktree', 'add', '--', path, branch).catch((error: { stderr?: string; message: string }) => {
    throw new Error(error.stderr?.trim().split('\n').at(-1) || error.message)
  })
}
