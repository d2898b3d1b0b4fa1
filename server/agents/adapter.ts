import type { McpCommands } from '../../common/internal.js'
import type { Variables } from '../model/launch.js'
import type { AgentSpec } from './flag-lists.js'
import type { SideFiles, TranscriptForms } from './forms.js'

export interface Generation {
  /** The only flags that it takes beside a resume. */
  flags: string
  /** The flag without which it would use the usual account's server, whatever its own account. */
  ownServerFlag: string
  /** It has no flag for a fork. These arguments copy a session, and `idScript` has sed print the copy's id from their output. */
  copy: (sessionId: string, flags: string[]) => string[]
  idScript: string
}

/** An agent's own way to get a conversation out of its database, and into one. */
export interface Exporting {
  /** The program's names, and where below the home folder its installers put it. */
  programs: string
  folders: string
  /** The name of an export as a part. One of the agent's forms reads it. */
  nameOf: (sessionId: string) => string
  export: (sessionId: string, generation: number) => string[]
  import: (file: string, generation: number) => string[]
  /** Whether an import adds to a conversation that is there. */
  canAppend: (generation: number) => boolean
}

/** How a conversation is put where its agent looks. */
export interface Carrying {
  /** An account that has been used has one of these in it. */
  accountFiles: string
  /** The folder of the files that a transcript refers to. */
  sideFolderOf?: (transcript: string) => string | undefined
  /** Below an account: where the transcripts of a working folder lie. */
  folderFor?: (cwd: string) => string
  /** The field of the first line that names the working folder, for an agent that goes back there. */
  folderField?: string
  /** The flags that name the working folder, for an agent that would ask which to use. */
  folderFlags?: string[]
  /** The flags that say where its transcripts are. */
  storeFlags?: string[]
  exporting?: Exporting
}

/** All that retrace knows of one agent. With an account and `transcripts` it is searched, and with `inputIn` it is parked. */
export interface Adapter {
  flags: AgentSpec
  /** The variable that names an account's folder, and that folder without it, below the home folder. */
  accountVariable?: string
  defaultAccount?: string
  /** A flag that names the account, and overrules the variable. */
  accountFlag?: string
  transcripts?: TranscriptForms
  /** Without it, a copy of a conversation can be read, and not resumed. */
  carrying?: Carrying
  /** It deletes a transcript that has not changed for some days, which its `setting` can change. */
  cleanUp?: { setting: string; days: (account: string, side: SideFiles) => number }
  /** What a resume must set because of where the transcript lies, such as a profile. */
  variablesFor?: (transcriptPath: string) => Variables | undefined
  /** By a transcript's `generation`: how that major version differs. */
  generations?: Record<number, Generation>
  /** The arguments that bring an archived conversation back. */
  unarchive?: (sessionId: string) => string[]
  /** A child that serves all its terminals and outlives them, so it is no task. */
  service?: RegExp
  /** Below an account: the JSON file in which the process with this pid names its `sessionId`. */
  processFile?: (pid: number) => string
  /**
   * The agent's terminals share a daemon, which reports every session to the pane that started it and runs their
   * commands. `history` has a JSON line for what was typed in any of them, `marker` begins such a message on the screen,
   * and `sessionVariable` marks each command.
   */
  daemon?: {
    command: RegExp
    history: { file: string; sessionField: string }
    marker: string
    sessionVariable: string
  }
  /** The file that `herdr integration install` writes. */
  integration?: (account: string, home: string) => string
  /** Only if its own command can both add and remove a server. */
  mcp?: McpCommands
  /** It names its session at its start, and writes the transcript at the first message. */
  namesSessionFirst?: boolean
  /** It resumes only in the conversation's own folder. */
  needsOwnFolder?: boolean
  /** If it cannot resume, it exits within this long of the last change to its screen. */
  failsWithinMs?: number
  /** It draws its input box before it has found the conversation, and shows this meanwhile. */
  whileStarting?: RegExp
  /** It shows this while it works and herdr 0.8.2 calls it idle. */
  whileWorking?: RegExp
  /** What ends it tidily, if SIGTERM does not. */
  quitCommand?: string
  /** The same, as keys to press in turn, for an agent whose list of commands hides its input box. */
  quitKeys?: string[]
  inputIn?: (styledScreen: string) => string | undefined
}
