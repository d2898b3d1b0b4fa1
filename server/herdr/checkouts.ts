// What herdr knows about git but does not put in a snapshot.
import { basename, dirname, join, resolve } from 'node:path'
import type { ObservedWorkspace } from '../model/observation.js'
import { filesAtAGlance, orIfUnknown } from '../platform/outside/files.js'
import { directoryOf } from '../platform/paths.js'

export const isCheckout = (folder: string) => filesAtAGlance.exists(join(folder, '.git'))

/**
 * herdr names a workspace after its directory, or after the root of the repository around that. A folder that does
 * not answer may be such a root.
 */
export async function isAutomaticLabel(label: string, cwds: (string | undefined)[]): Promise<boolean> {
  for (const cwd of cwds.map((cwd) => cwd ?? '')) {
    if (['~', cwd, basename(cwd)].includes(label) || directoryOf(label) === basename(cwd)) return label !== ''
    for (let folder = dirname(cwd); folder !== dirname(folder); folder = dirname(folder)) {
      if (basename(folder) === label && (await isCheckout(folder).catch(orIfUnknown(true)))) return true
    }
  }
  return false
}

/** Of a repository or a linked worktree. Nothing if it is detached, or no longer there. */
export async function branchOf(checkout: string): Promise<string | undefined> {
  const pointer = await filesAtAGlance.smallText(join(checkout, '.git'))
  const gitFolder = pointer?.replace(/^gitdir: /, '').trim() ?? '.git'
  const head = await filesAtAGlance.smallText(resolve(checkout, gitFolder, 'HEAD'))
  return /^ref: refs\/heads\/(.+)/.exec(head ?? '')?.[1]
}

export async function addCheckoutFacts(workspace: ObservedWorkspace): Promise<void> {
  const { label, tabs, worktree } = workspace
  const cwds = tabs[0]?.panes.map(({ reportedCwd }) => reportedCwd) ?? []
  workspace.labelLooksAutomatic = await isAutomaticLabel(label, cwds)
  if (worktree?.linked) worktree.branch = await branchOf(worktree.path).catch(orIfUnknown(undefined))
}
