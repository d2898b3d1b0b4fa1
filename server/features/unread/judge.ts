// What a look at an agent means for its state. Pure.
//
// herdr's status flickers while an agent starts or resumes, and around a live upgrade. So where there is a transcript,
// only its messages make a turn. Without one, a status counts once the agent has been steady.
import { endsByReading, isSameSubject, withItem, withoutItems } from '../../model/unread.js'
import type { FollowedTurn, Unread, UnreadState } from '../../model/unread.js'
import type { Story } from './story.js'

export interface AgentLook {
  /** herdr's. None once the process has gone. */
  status?: string
  /** When that was first seen, and when the one before it was last seen, if it was. */
  since: number
  changedAfter?: number
  /** It has lasted too long to be a flicker. */
  hasLasted?: boolean
  /** The process has rested since its start; it is so young that its screen may still show an earlier one's. */
  isSteady?: boolean
  isYoung?: boolean
  /** It has worked between two looks. */
  hasWorkedUnseen?: boolean
  /** The user was in its pane when the status changed. */
  wasWatched?: boolean
  /** What had begun there by this time has been read. */
  readUpTo?: number
  story?: Story
}

export interface Verdict {
  turn: Pick<FollowedTurn, 'phase' | 'knownUpTo'>
  begins?: { state: UnreadState; since: number }
  /** It has gone on with new work, so how its last turn ended is of no interest. */
  isOutdated?: boolean
}

function ofGone({ phase, knownUpTo }: Verdict['turn'], { story, since }: AgentLook): Verdict['begins'] {
  const hasNews = story !== undefined && story.lastAt > knownUpTo
  if (hasNews && story.isAnswered) return { state: 'finished', since: story.lastAt }
  return phase !== 'resting' || (hasNews && !story.isAside) ? { state: 'cut_off', since } : undefined
}

function ofResting(turn: Verdict['turn'], look: AgentLook): Verdict {
  const { story, since, changedAfter = 0, hasLasted, isSteady, wasWatched } = look
  const wasBusy = turn.phase !== 'resting'
  const rested = { phase: 'resting', knownUpTo: Math.max(turn.knownUpTo, story?.lastAt ?? since) } as const
  if (story?.isAnswered && story.lastAt > turn.knownUpTo)
    // Some agents date a reply from its beginning.
    return {
      turn: rested,
      begins: { state: 'finished', since: Math.max(story.lastAt, wasBusy ? changedAfter : 0) },
    }
  if (!(wasBusy || look.hasWorkedUnseen) || !isSteady) return { turn }
  if (story && story.lastAt <= turn.knownUpTo) return { turn: { ...turn, phase: 'resting' } }
  // An agent that is being killed may look idle for a moment.
  if (!hasLasted) return { turn }
  // A turn that stops short in front of the user has been interrupted by them.
  return { turn: rested, begins: story && wasWatched ? undefined : { state: 'finished', since } }
}

export function judge({ phase, knownUpTo }: FollowedTurn, look: AgentLook): Verdict {
  const turn = { phase, knownUpTo }
  const { status, story, since, isSteady, hasLasted } = look
  if (status === undefined) return { turn, begins: ofGone(turn, look) }
  if (status === 'idle' || status === 'done') return ofResting(turn, look)
  const hasNews = story !== undefined && story.lastAt > knownUpTo
  if (status === 'blocked') {
    // A restored pane shows its earlier output until the agent has drawn, and that may end in a question.
    if (look.isYoung && phase === 'resting' && story?.lastAt && !hasNews) return { turn }
    return { turn: { ...turn, phase: 'waiting' }, begins: { state: 'waiting', since }, isOutdated: hasNews }
  }
  if (status !== 'working') return { turn }
  const isOutdated = story ? hasNews : isSteady
  const isAtWork = isOutdated === true || phase === 'waiting' || (isSteady && hasLasted)
  return isAtWork ? { turn: { ...turn, phase: 'working' }, isOutdated } : { turn }
}

/** The states once the look is taken into account. */
export function withVerdict(unread: Unread, before: FollowedTurn, look: AgentLook): Unread {
  const { turn, begins, isOutdated } = judge(before, look)
  const { paneId, transcriptId } = before
  const { status, story, changedAfter = 0, readUpTo = 0 } = look
  // Without a transcript, new work is the only sign that the user has said something.
  const askedAt = story?.askedAt ?? (isOutdated && before.phase === 'resting' ? changedAfter : 0)
  const ended = withoutItems(unread, (item) => {
    if (!isSameSubject(item, before)) return false
    if (item.state === 'waiting') return status === undefined || turn.phase !== 'waiting'
    return item.since < askedAt || (endsByReading(item) && Boolean(isOutdated))
  })
  const item = begins && { paneId, transcriptId, ...begins }
  const isNew = item && !(endsByReading(item) && item.since <= readUpTo)
  return {
    ...unread,
    // A conversation takes its state along to the pane that resumes it, and takes over one from before it was known.
    items: (isNew ? withItem(ended, item) : ended).items.map((each) =>
      transcriptId && each.state !== 'failed' && isSameSubject(each, before)
        ? { ...each, paneId, transcriptId }
        : each,
    ),
    turns: [
      ...unread.turns.filter((each) => each.paneId !== paneId),
      ...(status === undefined ? [] : [{ ...before, ...turn }]),
    ].sort((a, b) => a.paneId.localeCompare(b.paneId)),
  }
}
