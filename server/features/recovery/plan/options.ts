export interface DirectoryChoice {
  /** Folders that have moved. What is under `from` is looked for under `to`. */
  directories?: { from: string; to: string }[]
  /** Stands in for any directory that is missing. */
  cwd?: string
}

/** What the caller asked for, besides which panes. Only the plan reads these. */
export interface Options extends DirectoryChoice {
  relaunch?: 'safe' | 'none'
  recreateWorktrees?: boolean
  /** What the caller has to give as `--partition` to reach this session, if anything. */
  partition?: string
}
