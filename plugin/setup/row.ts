import type { HerdrConfig } from '../../common/herdr-config.js'
import type { Locations } from '../../common/locations.js'
import type { HookShell } from '../../common/shell-hooks.js'
import type { Addition } from './additions.js'

/** What the user should know, or what is left for them to do. */
export type Remark = string | { toDo: string[] } | void

export interface SetupStep {
  summary: string
  /** In two columns. */
  details?: [string, string][]
  run(): Remark | Promise<Remark>
}

/** One choice on setup's screen. */
export interface SetupRow {
  /** What the user gains, in at most 27 characters, which is what fits at 80 columns. */
  gain: string
  /** The file that changes, as the user would name it. */
  file: string
  /** In its place where that does not fit. */
  shortFile?: string
  /** Shown while the row is selected. */
  about: string
  /** What is left as the user has it, and why. */
  notes?: string[]
  /** Only the first two can be changed. `left` is as the user has chosen elsewhere, or cannot be had. */
  state: 'ticked' | 'unticked' | 'done' | 'left'
  step?: SetupStep
  /** For herdr's config. They are left out if `step` fails. */
  additions?: Addition[]
  /** For what is on unless the user declines it. */
  stepIfUnticked?: SetupStep
  /** The file of an agent's integration. If the user declines it, no toast brings it up again. */
  integration?: string
}

export interface Situation {
  locations: Locations
  config: HerdrConfig
  /** The user has asked for the hook, for this shell or for that of herdr's panes. */
  shell?: HookShell | true
  /** The user has asked that agents get the MCP server. */
  mcp?: boolean
}

/** One thing that setup can do, in any number of rows. */
export interface Topic {
  /** Otherwise `--yes` takes it only with `--all`. */
  isBasic?: boolean
  rows(situation: Situation): SetupRow[] | Promise<SetupRow[]>
  /** Takes back what the rows' steps have done. Additions to herdr's config need none. */
  undo?(locations: Locations): SetupStep[]
}
