// What herdr knows about git but does not put in a snapshot.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { directoryOf } from '../platform/paths.js'

/** herdr names a workspace after its directory, or after the root of the repository around that. */
export function isAutomaticLabel(label: string, cwd = ''): boolean {
  if (['~', cwd, basename(cwd)].includes(label) || directoryOf(label) === basename(cwd)) return label !== ''
  for (let folder = dirname(cwd); folder !== dirname(folder); folder = dirname(folder)) {
    if (basename(folder) === label && existsSync(join(folder, '.git'))) return true
  }
  return false
}

/** Of a repository or a linked worktree. Nothing if it is detached, or no longer there. */
export function branchOf(checkout: string): string | undefined {
  try {
    const git = join(checkout, '.git')
    const gitFolder = statSync(git).isDirectory()
      ? git
      : readFileSync(git, 'utf8')
          .replace(/^gitdir: /, '')
          .trim()
    return /^ref: refs\/heads\/(.+)/.exec(readFileSync(resolve(checkout, gitFolder, 'HEAD'), 'utf8'))?.[1]
  } catch {
    return undefined
  }
}
