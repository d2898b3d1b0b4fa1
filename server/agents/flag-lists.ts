/** How to recognise an agent, resume it, and which of its launch flags may be replayed. Lists are space-separated. */
export interface AgentSpec {
  /** Default: the agent's name. */
  program?: string
  /** Its other program and package names. */
  names?: string
  /** The arguments that resume `{session}`, as herdr types them. */
  resume?: string
  /** The arguments that start a copy of `{session}`. */
  fork?: string
  /** Flags with one value. One that turns out to be inline configuration or a sentence is like a text. */
  values?: string
  /** Flags with several values, such as tools or folders. */
  lists?: string
  /** Flags that restrict or give context with a prompt or a secret. That is never stored, so their agent is only offered. */
  texts?: string
  /** Flags that a resume cannot repeat, and without which it would run in another place or with other limits. */
  unrepeatable?: string
  /** Harmless flags that a resume does without, such as those that choose a session. The values are optional. */
  droppedSwitches?: string
  droppedValues?: string
  /** The same, with a value that is never stored. */
  prompts?: string
  /** Its commands that hold a conversation, besides those in `resume` and `fork`. */
  subcommands?: string
  /** Its commands that hold none. What follows one is no flag of a launch. */
  chores?: string
  /** Flags that set `key=value`. `kept` settings are replayed, `bypasses` count as such, and any other is like a text. */
  settings?: { flags: string; kept: RegExp; bypasses: RegExp }
  switches?: string
  /** Flags that skip permission prompts or the sandbox. */
  bypasses?: string
  bypassLists?: string
  /** Flags that set a permission mode, each with the values that restrict. Any other value counts as a bypass. */
  modes?: Record<string, string>
}

export const resume = '--resume {session}'
export const session = '--session {session}'
export const model = '--model -m'
export const skipPermissions = '--dangerously-skip-permissions'
export const shortSessionFlags = { droppedSwitches: '-c', droppedValues: '-r' }
