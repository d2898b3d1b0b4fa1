// Finds this host's counterpart of a folder on another.
import { resolve } from 'node:path'
import pLimit from 'p-limit'
import type { Context } from '../../../http/context.js'
import { allConversations } from '../../../model/bindings.js'
import { panesIn } from '../../../model/tree.js'
import { pathWithin } from '../../../panes/plan/moved-folders.js'
import { filesAtAGlance, orIfUnknown } from '../../../platform/outside/files.js'
import { repositoryAround } from '../../../platform/repositories.js'
import { headOf, isSameRepository, type CodeState } from './checkouts.js'

const mostFoldersTried = 300

function fewAtATime<Result>(folders: string[], work: (folder: string) => Promise<Result>) {
  const limit = pLimit(4)
  return Promise.all(folders.map((folder) => limit(work, folder)))
}

/** The path with one folder in the place of another, if it lies in that. */
export function movedPath(path: string, from: string, to: string): string | undefined {
  const below = pathWithin(from, path)
  return below === undefined ? undefined : resolve(to, below)
}

export async function firstFolder(paths: (string | undefined)[]): Promise<string | undefined> {
  for (const path of paths)
    if (path && (await filesAtAGlance.isFolder(path).catch(orIfUnknown(false)))) return path
  return undefined
}

/** That folder in each checkout of the repository that panes have been in here. Only those on its branch, if any are. */
export async function foldersInRepository({ catalog }: Context, far: CodeState): Promise<string[]> {
  const records = catalog.own().map(({ records }) => records.data)
  const used = [
    ...records
      .flatMap(({ workspaces }) => panesIn(workspaces).map(({ pane }) => pane))
      .sort((a, b) => +(b.state === 'open') - +(a.state === 'open')),
    ...records.flatMap(allConversations),
  ]
  const folders = [...new Set(used.flatMap(({ cwd }) => cwd ?? []))].slice(0, mostFoldersTried)
  const around = await fewAtATime(folders, (folder) => repositoryAround(folder).catch(orIfUnknown(undefined)))
  const roots = new Set(around.flatMap((repository) => repository?.checkouts ?? []))
  const same = await fewAtATime([...roots], async (root) => {
    const path = resolve(root, far.below)
    const isSame =
      pathWithin(root, path) !== undefined &&
      (await firstFolder([path])) &&
      (await isSameRepository(root, far))
    return isSame ? { path, ...(await headOf(root)) } : []
  })
  const onBranch = same.flat().filter(({ branch }) => branch === far.branch)
  return (onBranch.length > 0 ? onBranch : same.flat()).map(({ path }) => path)
}

/** Nothing if the code here is at the same point. */
export async function differenceFrom(
  far: CodeState,
  host: string,
  folder: string,
): Promise<string | undefined> {
  const here = await headOf(folder)
  if (here.branch === far.branch && here.commit === far.commit) return undefined
  const text = ({ branch, commit }: typeof here) =>
    [branch && `on ${branch}`, commit && `at ${commit.slice(0, 7)}`].filter(Boolean).join(' ') ||
    'in no repository'
  return `The code differs: on ${host} it is ${text(far)}, and here ${text(here)}.`
}
