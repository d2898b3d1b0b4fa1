// What a look at an agent means for its state. Pure.
//
// herdr's status flickers while an agent starts or resumes, and around a live upgrade. So where there is a transcript,
// only its messages make a turn. Without one, a status counts once the agent has been steady.
import type { FollowedTurn, UnreadState } from '../../model/unread.js'

/** The end of a transcript. */
export interface Story {
  /** Of its last message, and of the user's last. */
  lastAt: number
  askedAt: number
  /** The last message is a reply that calls no tool. */
  isAnswered: boolean
}

export interface AgentLook {
  /** herdr's. None once the process has gone. */
  status?: string
  /** When that began, and whether it has lasted too long to be a flicker. */
  since: number
  hasLasted: boolean
  /** The process is past its start. */
  isSteady: boolean
  /** It has worked between two looks. */
  hasWorkedUnseen: boolean
  isFocused: boolean
  story?: Story
}

export interface Verdict {
  turn: Pick<FollowedTurn, 'phase' | 'knownUpTo'>
  begins?: { state: UnreadState; since: number }
  /** It has gone on with new work, so how its last turn ended is of no interest. */
  isOutdated?: boolean
}

function ofGone(turn: Verdict['turn'], { story, since }: AgentLook): Verdict['begins'] {
  const hasNews = story ? story.lastAt > turn.knownUpTo : turn.phase === 'working'
  if (story?.isAnswered && hasNews) return { state: 'finished', since: story.lastAt }
  return hasNews || turn.phase === 'waiting' ? { state: 'cut_off', since } : undefined
}

function ofResting(turn: Verdict['turn'], look: AgentLook): Verdict {
  const { story, since, hasLasted, isSteady, isFocused } = look
  const wasBusy = turn.phase !== 'resting' || look.hasWorkedUnseen
  const rested = { phase: 'resting', knownUpTo: Math.max(turn.knownUpTo, story?.lastAt ?? since) } as const
  const finished = { state: 'finished', since: story?.isAnswered ? story.lastAt : since } as const
  if (story?.isAnswered && story.lastAt > turn.knownUpTo) return { turn: rested, begins: finished }
  if (!wasBusy || !isSteady) return { turn }
  if (story && story.lastAt <= turn.knownUpTo) return { turn: { ...turn, phase: 'resting' } }
  // An agent that is being killed may look idle for a moment.
  if (!hasLasted) return { turn }
  // A turn that stops short in front of the user has been interrupted by them.
  return { turn: rested, begins: story && isFocused ? undefined : finished }
}

export function judge({ phase, knownUpTo }: FollowedTurn, look: AgentLook): Verdict {
  const turn = { phase, knownUpTo }
  const { status, story, since } = look
  if (status === undefined) return { turn, begins: ofGone(turn, look) }
  if (status === 'blocked')
    return { turn: { ...turn, phase: 'waiting' }, begins: { state: 'waiting', since } }
  if (status === 'idle' || status === 'done') return ofResting(turn, look)
  if (status !== 'working') return { turn }
  const isAtWork = story ? story.lastAt > knownUpTo : look.isSteady
  return isAtWork || phase === 'waiting'
    ? { turn: { ...turn, phase: 'working' }, isOutdated: isAtWork }
    : { turn }
}
