import type { Selection } from '../select/selection.js'
import { commandText } from '../step.js'
import type { Options } from './options.js'

export type Fixes = ReturnType<typeof fixesFor>

/** Writes the commands that resolve a skip. Each repeats the caller's own options, or it would do something else. */
export function fixesFor({ command }: Pick<Selection, 'command'>, options: Options) {
  const { partition, directories = [], relaunch, cwd, recreateWorktrees } = options
  const option = (flag: string, value?: string) => (value === undefined ? [] : [flag, value])
  const inPartition = option('--partition', partition)

  const retry = (id: string, changes: Pick<Options, 'cwd' | 'recreateWorktrees'> = {}) =>
    commandText([
      'retrace',
      ...command,
      ...(command[0] === 'restore' ? ['--only', id] : []),
      ...inPartition,
      ...directories.flatMap(({ from, to }) => ['--map', `${from}=${to}`]),
      ...option('--relaunch', relaunch),
      ...(options.run?.includes('all') ? ['--run', 'all'] : []),
      ...option('--cwd', changes.cwd ?? cwd),
      ...((changes.recreateWorktrees ?? recreateWorktrees) ? ['--recreate-worktrees'] : []),
    ])

  return {
    retry,
    retryElsewhere: (id: string) => retry(id, { cwd: 'DIR' }),
    resume: (conversationId: string) => commandText(['retrace', 'resume', conversationId, ...inPartition]),
  }
}
