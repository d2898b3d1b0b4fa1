import type { Conversation } from '../../model/conversation.js'
import type { Records } from '../../model/records.js'
import { findRecord, type HerdrPanePlace, type PanePlace } from '../../model/tree.js'
import { isAwaitingHerdr, type RunningIn } from '../../panes/find-running.js'
import type { Session } from '../../sessions/session.js'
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

/** What will be done for one pane. Carrying it out updates it to what was done. */
export interface Step extends Relaunch {
  place: PanePlace
  cwd: string
  /** The open pane to refill. Without one the pane has to be created. */
  inPlace?: HerdrPanePlace
  /** What `argv` resumes. */
  conversation?: Conversation
  skip?: Skip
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

export async function obstacleIn(session: Session, { pane }: HerdrPanePlace): Promise<Skip | undefined> {
  if (await isAwaitingHerdr(session, pane))
    return { code: 'agent_resuming', reason: 'herdr resumes its agent' }
  const foreground = await session.herdr.foreground(pane)
  return foreground?.shell ? undefined : busy(foreground?.program?.name)
}
