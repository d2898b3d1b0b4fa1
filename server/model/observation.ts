import type { Masked } from '../../common/secrets.js'
import type { Conversation } from './conversation.js'
import type { Variables } from './launch.js'
import type { Layout } from './layout.js'
import type { Program } from './program.js'
import type { Visit } from './visits.js'
import type { Worktree } from './workspace.js'

/** What runs in a pane. No program means an idle shell. */
export interface Foreground {
  shellPid?: number
  program?: Program
  /** The shell's suspended and background jobs. */
  otherJobs?: Program[]
  /** The name of the idle shell. */
  shell?: string
  /** The shell has children in its own job, as while it reads its startup files. */
  isShellBusy?: boolean
  /** The program is the pane's first process, not a job that a shell was given. */
  isPaneCommand?: boolean
  /** Set if the shell that the user types into has retrace's hook. That shell need not be the pane's first process. */
  hook?: {
    pid: number
    takesKeys: boolean
    isAtPrompt: boolean
    env?: Variables
    /** The shell's directory, as the user spelt it. */
    cwd?: string
    /** How many lines it has started. */
    linesStarted?: number
    isHistoryOff?: boolean
    /** At a prompt, the exit status of the last command. */
    status?: number
    /** At a prompt, how the last job in the foreground ended. A job that was suspended has not. */
    ended?: JobEnd
    /** The start ids of the last jobs that were aside, and then ended in the foreground. */
    resumedToEnd?: string[]
    /** The start ids of the last lines of a pasted block that a shutdown may have ended, though the block went on. */
    endedInBlock?: string[]
  }
}

export interface JobEnd {
  startId: string
  status: number
  at: number
  /** Since its line started, through any Ctrl+Z and `fg`. */
  ranMs: number
}

/** What the hook of a pane's shell had reported by the time the shell died, whether or not a server was running. */
export interface LastReport {
  /** Every report since the shell's start was written, so that no later prompt means that there was none. */
  isIntact: boolean
  cwd: string
  env?: Variables
  /** The last line, if no prompt followed it. Made from the line alone; `typed` only if that is proven. */
  running?: Program
  /** The last line before the reports broke off, likewise, if no job of it was ever seen. */
  unseen?: Program
  /** The line before the last prompt, likewise, if it ended and was not suspended. */
  ended?: JobEnd & { program: Program }
  /** Of what was seen in the foreground with no line: the jobs that a later report followed, and the shells that report. */
  passedPids: number[]
  /** The suspended and background jobs at the last prompt, likewise. */
  otherJobs: Program[]
  /** The last such jobs that ended without coming to the foreground, each with when the shell noticed. */
  endedAside: { program: Program; at: number }[]
}

export interface ObservedPane {
  herdrId: string
  herdrTabId: string
  herdrWorkspaceId: string
  terminalId: string
  label?: string
  /** Stays at the last OSC 7 report once a shell has sent one. */
  reportedCwd?: string
  foregroundCwd?: string
  agent?: string
  /** herdr holds a conversation for it, which it resumes by itself after a restart. */
  agentSession?: Pick<Conversation, 'agent' | 'sessionId' | 'sessionKind'>
  /** That conversation was reported by a daemon that several panes share, so it may be another pane's. */
  mayHoldAnothers?: boolean
  /** `done` is an idle agent that the user has not looked at since. */
  agentStatus?: string
  /** Only a snapshot and a list of agents have these: its name, which is empty for none, and a count of its changes of status. */
  agentName?: string
  agentChanges?: number
  isFocused?: boolean
  /** How many rows have scrolled off its screen and are still kept, and how high that screen is. */
  scroll?: { rows: number; screenRows: number }
  /** The command that an agent has reported as the way to resume it. Only a snapshot and a list of agents have it. */
  resumeArgv?: string[]
  /** herdr could not restore its folder or its shell. It has no process, and gets none before herdr's next start. */
  hasFailed?: boolean
  /** Only one that an agent has given its terminal. */
  title?: Masked
  /** Its program has just ended in a shell without the hook, and the screen shows that Ctrl+C did that. */
  showsInterrupt?: boolean
  /** Absent when it could not be read. */
  foreground?: Foreground
}

export interface ObservedTab {
  herdrId: string
  label: string
  /** Its leaves are herdr's pane ids. */
  layout: Layout
  zoomed: boolean
  focusedHerdrPaneId: string
  panes: ObservedPane[]
}

export interface ObservedWorkspace {
  herdrId: string
  label: string
  /** Whether herdr could have chosen this label itself. */
  labelLooksAutomatic: boolean
  worktree?: Worktree
  activeHerdrTabId: string
  tabs: ObservedTab[]
}

/** What an event said about something that is no longer there. */
export interface EndEvent {
  /** `removal` is a worktree's, for which herdr first ends the shells. */
  cause: 'close' | 'exit' | 'removal'
  at: number
}

/** One complete snapshot of a partition's own herdr, with what we heard and did before it. Nothing less may end a record. */
export interface Observation {
  at: number
  /** Differs between two runs of herdr on one socket. */
  incarnation: string
  /** When the previous snapshot was asked for. Absent if nothing was watching, so that what is new may be of any age. */
  previousAt?: number
  workspaces: ObservedWorkspace[]
  focusedHerdrPaneId?: string
  /** By herdr id, from the events since the previous observation. */
  endEvents: Map<string, EndEvent>
  /** The focus changes that were confirmed since the previous observation. Some may have happened before it. */
  visits: Visit[]
  /** What we have created since then to bring records back: our id by herdr's. */
  created: Map<string, string>
  /** By terminal id, the directories that new panes began in, from the events since then. */
  startCwds: Map<string, string>
  /** herdr or the server has stalled since the previous snapshot, so an end may have been missed. */
  wasBlind?: boolean
  /** By our id, for each open pane whose terminal is gone: our last read of it, and its hook's last report. */
  lastReads?: Map<string, Foreground | undefined>
  lastReports?: Map<string, LastReport | undefined>
  /** For a new run: when its session file was saved, and the directory and the agent of each pane in it by herdr id. */
  restoredFrom?: {
    savedAt: number
    cwds: Map<string, string | undefined>
    agents?: Map<string, string | undefined>
  }
  /** Recorded directories that no longer exist, each with the one that herdr starts a pane in instead. */
  substitutes: Map<string, string>
}

export function observedPanes(workspaces: ObservedWorkspace[]): ObservedPane[] {
  return workspaces.flatMap((workspace) => workspace.tabs.flatMap((tab) => tab.panes))
}
