// Which repository a folder is in, in terms that hold on another host, and how far it is.
import { Type, type Static } from 'typebox'
import { shortHash } from '../../../../common/hash.js'
import { runProgram } from '../../../platform/outside/programs.js'

const slowestGitMs = 5000
const commit = Type.String({ pattern: '^[0-9a-f]{40,64}$' })

export const CodeStateSchema = Type.Object({
  /** The folder's path within it. */
  below: Type.String(),
  branch: Type.Optional(Type.String({ maxLength: 300 })),
  commit: Type.Optional(commit),
  firstCommit: Type.Optional(commit),
  /** Hashes, since an address may have a password in it. */
  remotes: Type.Array(Type.String()),
})

export type CodeState = Static<typeof CodeStateSchema>

/** Nothing if git fails, is slow or is not there. */
async function git(folder: string, ...args: string[]): Promise<string | undefined> {
  const result = await runProgram('git', ['-C', folder, ...args], slowestGitMs).catch(() => undefined)
  return result && !result.hasFailed ? result.stdout.replace(/\n$/, '') : undefined
}

export async function headOf(folder: string): Promise<Pick<CodeState, 'branch' | 'commit'>> {
  const [branch, commit] = await Promise.all([
    git(folder, 'symbolic-ref', '--quiet', '--short', 'HEAD'),
    git(folder, 'rev-parse', '--quiet', '--verify', 'HEAD'),
  ])
  return { branch, commit }
}

/** The same whether they are reached by ssh or by https. */
async function remotesOf(folder: string): Promise<string[]> {
  const lines = (await git(folder, 'config', '--get-regexp', '^remote\\..*\\.url$'))?.split('\n') ?? []
  return lines.map((line) =>
    shortHash(
      line
        .replace(/^\S+ (\w+:\/\/)?([^/]*@)?|(\.git)?\/?$/g, '')
        .replace(/:(\d+\/)?/, '/')
        .toLowerCase(),
    ),
  )
}

export async function checkoutOf(folder: string): Promise<CodeState | undefined> {
  const below = await git(folder, 'rev-parse', '--show-prefix')
  if (below === undefined) return undefined
  const firstCommit =
    (await git(folder, 'rev-list', '--max-parents=0', '--first-parent', 'HEAD')) || undefined
  return { below, firstCommit, remotes: await remotesOf(folder), ...(await headOf(folder)) }
}

export async function isSameRepository(
  folder: string,
  { remotes, firstCommit }: CodeState,
): Promise<boolean> {
  if ((await remotesOf(folder)).some((remote) => remotes.includes(remote))) return true
  return firstCommit !== undefined && (await git(folder, 'cat-file', '-e', firstCommit)) !== undefined
}
