import type { Launch, Variables } from '../../model/launch.js'
import type { Records } from '../../model/records.js'
import { findRecord, type PanePlace } from '../../model/tree.js'
import type { RunningIn } from '../../panes/find-running.js'
import { NotAnswering } from '../../platform/outside/files.js'
import { shellLine } from '../../shells/quote.js'
import type { Ticket } from '../../shells/ticket.js'
import type { Relaunch } from './plan/relaunch.js'

/** Why a pane is left out, and whether that counts as a failure. */
export const skips = {
  already_open: false,
  ambiguous: false,
  agent_resuming: false,
  busy: false,
  directory_missing: true,
  worktree_missing: true,
  folder_unknown: true,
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
  /** The directory that the pane starts in, as herdr will report it. */
  readonly cwd: string
  /** The directory and variables that its shell is to have. */
  readonly shell: Pick<Launch, 'cwd' | 'env'>
  /** The pane is open already, and only lacks its program or directory. */
  readonly isInPlace: boolean
  /** The command that asked for this restore runs in the pane, and has to end first. */
  readonly followsCaller?: boolean
  /** For a pane that is yet to be created: its launch, and the variables that lead its shell to that. */
  readonly issued?: { ticket: Ticket; env: Variables }
  readonly skip?: Skip
}

export const commandText = (argv: string[]) => shellLine('bash', argv)

export const hasFailed = ({ skip }: Step) => skip !== undefined && skips[skip.code]

export function alreadyRunning({ session, pane }: RunningIn) {
  const reason = `its conversation is running in ${pane.herdrId} of ${session.partition.name}`
  // herdr has resumed it in another's place. Once that is put right, a restore can still bring it back here.
  const isPostponed = pane.conversations?.some(({ displaced }) => displaced) || undefined
  return { action: 'shell' as const, launch: undefined, agentStart: undefined, reason, isPostponed }
}

export function isOpenNow(records: Records, id: string): boolean {
  return findRecord(records, id)?.record.state === 'open'
}

/** The skip for a folder that gave no answer. Any other failure is passed on. */
export function skipIfUnknown(error: unknown, fix: string): Skip {
  if (!(error instanceof NotAnswering)) throw error
  return { code: 'folder_unknown', reason: `${error.path} does not answer`, fix }
}

export const busy = (what = 'something'): Skip => ({
  code: 'busy',
  reason: `${what} is running there; try again when it ends`,
})
