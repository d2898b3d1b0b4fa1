// The routes that only retrace's own commands and popups call. They are not in the contract.

export const internalPaths = {
  stop: '/internal/stop',
  warnings: '/internal/warnings',
  progress: '/internal/partitions/:partition/progress',
  postponeLoss: '/internal/partitions/:partition/losses/:id/later',
  askHerdrs: '/internal/herdrs/:question',
  setupInvitation: '/internal/setup/invitation',
  setupNews: '/internal/setup/news',
  knownAgents: '/internal/setup/agents',
  spaceForCopies: '/internal/setup/copies',
  moveReport: '/internal/popups/report',
} as const

/** What each of those routes takes in its path and query, and what it answers. */
export interface InternalRoutes {
  stop: { params: object; reply: { pid: number } }
  warnings: { params: object; reply: Warning[] }
  progress: { params: { partition: string }; reply: Progress }
  postponeLoss: { params: { partition: string; id: string }; reply: undefined }
  askHerdrs: { params: { question: 'ping' | 'reload' }; reply: RunningHerdr[] }
  setupInvitation: { params: { herdrSocket: string }; reply: { mayStay: boolean } }
  setupNews: { params: object; body: SetupNews; reply: undefined }
  knownAgents: { params: object; reply: KnownAgent[] }
  spaceForCopies: { params: object; reply: { conversations: number; bytes: number } }
  moveReport: {
    params: { herdrSocket: string }
    body: { lines: string[]; retry?: object }
    reply: { moved: boolean }
  }
}

/** A background server exits with this when its store was written by a newer retrace. */
export const newerFormatExitCode = 3
/** And with this when another machine holds the data folder. */
export const heldElsewhereExitCode = 4

/** Something wrong that the server carries on with. `status` gives the text, and doctor chooses a fix by the kind. */
export interface Warning {
  kind:
    | 'settings'
    | 'settingsNote'
    | 'port'
    | 'unwritable'
    | 'unreadable'
    | 'damagedFile'
    | 'damagedDraft'
    | 'lostCommands'
    | 'watching'
    | 'integration'
    | 'copies'
    | 'unreadableTranscripts'
  text: string
  /** The file that was set aside, the partition that cannot be watched, or what puts it right. */
  about?: string
}

/** What setup tells the server. */
export interface SetupNews {
  hasAddedHook?: boolean
  /** The files of the integrations that the user has unticked. */
  declined?: string[]
  /** The socket of the herdr whose popup has set all up, and is closing. */
  hasEndedIn?: string
}

/** An agent whose accounts retrace can tell apart. */
export interface KnownAgent {
  agent: string
  accountVariable: string
  /** Where an account has its transcripts, below its folder. */
  transcripts: string
  /** The usual one, and those that have been seen in a pane. */
  accounts: string[]
  hasIntegration: boolean
  mcp?: McpCommands
}

/** How an agent keeps its MCP servers for all of an account's projects. */
export interface McpCommands {
  /** Its arguments that add the server called retrace, before that one's command, and those that remove it. */
  add: string
  remove: string
  /** Below an account: the JSON or TOML that lists them in `table`, and where that is while no variable names the account. */
  file: string
  usualFile?: string
  table: string
}

/** A herdr that is running on this machine. */
export interface RunningHerdr {
  name: string
  version?: string
  /** The newest herdr that the server knows, if this one is newer still. */
  newestKnown?: string
  problem?: string
  isTooOld?: boolean
}

/** What a restore or reopen is doing now. All are counts of panes. */
export interface Progress {
  toCreate: number
  created: number
  /** Getting their directory and program. */
  filling: number
  /** Of those, the ones in which herdr sees an agent. */
  agents: number
}
