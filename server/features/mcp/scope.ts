// Which folders an agent may hear of.
import type { Context } from '../../http/context.js'
import { liesIn, realFolder, repositoryOf } from '../../http/folders.js'
import { orIfUnknown } from '../../platform/outside/files.js'
import { repositoryAround, rootAround } from '../../platform/repositories.js'

export interface FolderScope {
  /** All that it holds lies in these, or with none anywhere. */
  folders?: string[]
  /** Nothing is outside it. */
  isWhole?: boolean
  /** For an answer, after "in". */
  name: string
  holds: (folder?: string) => Promise<boolean>
}

/** The repository around `cwd` with its worktrees and submodules, or else that folder. Another repository below is no part of it. */
async function projectAround(context: Context, cwd: string): Promise<FolderScope> {
  const [real, home] = await Promise.all([realFolder(cwd), realFolder(context.transcripts.home)])
  // The home folder is no project, even if it is a repository of dotfiles.
  const isProject = (folder: string) => !liesIn([folder], home)
  const around = await repositoryOf(context, real)
  const own = around && isProject(around.root) ? around : undefined
  const folders = [...new Set([cwd, real, ...(own?.checkouts ?? [])])]

  const liesBelow = async (spelt: string) => {
    const folder = await realFolder(spelt)
    if (folder === real) return true
    if (!isProject(real) || !liesIn(folders, folder)) return false
    const root = await rootAround(folder).catch(orIfUnknown(undefined))
    if (!root || folders.includes(root) || !liesIn(folders, root)) return true
    const inner = await repositoryAround(root).catch(orIfUnknown(undefined))
    return liesIn(own ? [own.store] : [], inner?.store)
  }
  const known = new Map(folders.map((folder) => [folder, Promise.resolve(true)]))
  return {
    folders,
    name: own ? 'your repository' : 'your folder',
    async holds(folder) {
      if (!folder) return false
      if (!known.has(folder)) known.set(folder, liesBelow(folder))
      return (await known.get(folder)) ?? false
    },
  }
}

export async function isIgnored({ ignoring }: Context, folder?: string): Promise<boolean> {
  await ignoring.followLinksIn(folder)
  return ignoring.mayHideFolder(folder)
}

/** What an ignored folder had before it was ignored stays for the user, and not for an agent. */
export async function scopeAround(context: Context, cwd: string): Promise<FolderScope> {
  const project = context.settings.mcp_scope === 'all' ? undefined : await projectAround(context, cwd)
  return {
    folders: project?.folders,
    isWhole: !project && !context.ignoring.hasFolders,
    name: project?.name ?? 'the folders that you can read',
    holds: async (folder) => !(await isIgnored(context, folder)) && (project?.holds(folder) ?? true),
  }
}
