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
  /** Offers to run, each by its own id or its pane's, or `all`. With `remember` they are approved too. */
  run?: string[]
  remember?: boolean
  /** Offers to run and approve, and panes whose program is to be offered though it could run. */
  approve?: string[]
  hold?: string[]
  /** The pane that the caller is a command in. Its shell will be idle once we have answered. */
  fromHerdrPaneId?: string
  /** What the caller has to give as `--partition` to reach this session, if anything. */
  partition?: string
}
