import type { Job, Offer } from '../model/job.js'
import { pathLabel } from '../model/labels.js'
import type { Launch, Variables } from '../model/launch.js'
import type { Records } from '../model/records.js'
import { findRecord, locatePane } from '../model/tree.js'
import { NotAnswering } from '../platform/outside/files.js'
import { shellLine } from '../shells/quote.js'
import type { Ticket } from '../shells/ticket.js'
import type { RunningIn } from './agents/find-running.js'
import type { Decision, Evidence } from './plan/decide.js'
import type { Where, Wish } from './wish.js'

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
  /** Of an agent that failed: what it lacked. */
  cause?: 'transcript_missing' | 'directory_missing' | 'program_not_found'
}

export type NewOffer = Pick<Offer, 'launch' | 'reason' | 'conversationId'>

/** What is to be done for one wish. Each stage returns new steps, and the last stage's say what was done. */
export interface Step {
  readonly wish: Wish
  readonly place: Where
  readonly evidence: Evidence
  readonly decision: Decision
  /** A pane runs one thing, and these wait beside it. */
  readonly alsoOffered: NewOffer[]
  /** The jobs that the pane lacks and this step deals with. */
  readonly jobs: Job[]
  /** The directory that the pane starts in, as herdr will report it. */
  readonly cwd: string
  /** The directory and variables that its shell is to have, if that stands in for an old one. */
  readonly shell: Pick<Launch, 'cwd' | 'env'>
  /** The pane is open already. */
  readonly isInPlace: boolean
  /** The command that asked for this runs in the pane, and has to end first. */
  readonly followsCaller?: boolean
  /** For a pane that is yet to be created: its launch, and the variables that lead its shell to that. */
  readonly issued?: { ticket: Ticket; env: Variables }
  /** Its conversation was found there. */
  readonly runningIn?: RunningIn
  /** Nothing had been said in its conversation, so the agent began a new one. */
  readonly isFresh?: boolean
  /** Its agent was not up when the answer was due. */
  readonly isStarting?: boolean
  readonly skip?: Skip
}

export const commandText = (argv: string[]) => shellLine('bash', argv)

/** A refusal is a skip too, though its pane is made. */
export function skipOf({ skip, decision, evidence }: Step): Skip | undefined {
  if (skip || decision.action !== 'refuse') return skip
  const reason = `${evidence.agent?.conversation.agent} was not started: ${decision.reason}`
  return { code: 'agent_failed', reason, cause: decision.cause }
}

export function hasFailed(step: Step): boolean {
  const skip = skipOf(step)
  return skip !== undefined && skips[skip.code]
}

export function alreadyRunning(runningIn: RunningIn): Pick<Step, 'decision' | 'runningIn'> {
  const { session, pane } = runningIn
  const place = locatePane(session.partition.records.data, pane.herdrId)
  const reason = `its conversation is running in ${place ? pathLabel(place, 'pane') : 'another pane'}`
  // herdr has resumed it in another's place. Once that is put right, a restore can still bring it back here.
  const isPostponed = pane.conversations?.some(({ displaced }) => displaced)
  return { decision: { action: 'shell', reason, isPostponed }, runningIn }
}

/** Whether the step settles what the pane lacks. Something else that is put in an open pane leaves that for a restore. */
export const restoresPane = ({ wish, isInPlace }: Pick<Step, 'wish' | 'isInPlace'>) =>
  !wish.what || !isInPlace

export function isOpenNow(records: Records, id: string): boolean {
  return findRecord(records, id)?.record.state === 'open'
}

/** The skip for a folder that gave no answer. Any other failure is passed on. */
export function skipIfUnknown(error: unknown, fix?: string): Skip {
  if (!(error instanceof NotAnswering)) throw error
  return { code: 'folder_unknown', reason: `${error.path} does not answer`, fix }
}

export const busy = (what = 'something'): Skip => ({
  code: 'busy',
  reason: `${what} is running there; try again when it ends`,
})
