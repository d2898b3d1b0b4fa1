import { execFile } from 'node:child_process'
import { lstat } from 'node:fs/promises'
import { promisify } from 'node:util'
import { ignoreMissing } from '../../../../common/errors.js'
import type { Worktree } from '../../../model/workspace.js'

const slowestGitMs = 120_000

const exists = async (path: string) => (await lstat(path).catch(ignoreMissing)) !== undefined

function git(repoRoot: string, ...args: string[]): Promise<string> {
  return promisify(execFile)('git', ['-C', repoRoot, ...args], { timeout: slowestGitMs }).then(
    ({ stdout }) => stdout,
    (error: { stderr?: string; message: string }) => {
      throw new Error(error.stderr?.trim().split('\n').at(-1) || error.message)
    },
  )
}

/** The folders in which git believes the branch to be checked out. They need not exist. */
async function checkoutsOf(repoRoot: string, branch: string): Promise<string[]> {
  const entries = (await git(repoRoot, 'worktree', 'list', '--porcelain')).split('\n\n')
  return entries
    .filter((entry) => entry.split('\n').includes(`branch refs/heads/${branch}`))
    .flatMap((entry) => /^worktree (.*)$/m.exec(entry)?.[1] ?? [])
}

/**
 * Checks a branch out again in a folder that is gone. This never runs `git worktree remove` or `prune`:
 * the first deletes a checkout's ignored files, and the second drops checkouts on unmounted disks.
 */
export async function recreateCheckout({ repoRoot, path }: Worktree, branch: string): Promise<void> {
  if (await exists(path)) throw new Error('something else has that name')
  for (const checkout of await checkoutsOf(repoRoot, branch))
    if (await exists(checkout)) throw new Error(`${branch} is checked out in ${checkout}`)
  // git still lists a checkout that was deleted by hand, and adds it again only by force.
  await git(repoRoot, 'worktree', 'add', '--force', '--', path, branch)
}
