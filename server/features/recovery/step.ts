import type { Conversation } from '../../model/conversation.js'
import type { Records } from '../../model/records.js'
import { findRecord, type PanePlace } from '../../model/tree.js'
import type { RunningIn } from '../../panes/find-running.js'
import { shellLine } from '../../shells/quote.js'
import type { Relaunch } from './plan/relaunch.js'

/** Why a pane is left out, and whether that counts as a failure. */
export const skips = {
  already_open: false,
  ambiguous: false,
  agent_resuming: false,
  busy: false,
  directory_missing: true,
  worktree_missing: true,
  untypable: true,
  agent_failed: true,
  refused: true,
} as const

export interface Skip {
  code: keyof typeof skips
  reason: string
  /** The command that resolves it. */
  fix?: string
}

/** What is to be done for one pane. Each stage of a restore returns new steps, and the last stage's say what was done. */
export interface Step extends Readonly<Relaunch> {
  readonly place: PanePlace
  readonly cwd: string
  /** The pane is open already, and only lacks its program or directory. */
  readonly isInPlace: boolean
  /** The pane was open with no process, and has been given a new shell. */
  readonly isReplaced?: boolean
  /** What `argv` resumes. */
  readonly conversation?: Conversation
  readonly skip?: Skip
}

export const commandText = (argv: string[]) => shellLine('bash', [argv]) ?? ''

export const hasFailed = ({ skip }: Step) => skip !== undefined && skips[skip.code]

export function alreadyRunning({ session, pane }: RunningIn) {
  const reason = `its conversation is running in ${pane.herdrId} of ${session.partition.name}`
  return { action: 'shell' as const, argv: undefined, reason }
}

export function isOpenNow(records: Records, id: string): boolean {
  return findRecord(records, id)?.record.state === 'open'
}

export const busy = (what = 'something'): Skip => ({
  code: 'busy',
  reason: `${what} is running there; try again when it ends`,
})
