import { setTimeout as delay } from 'node:timers/promises'
import { messageOf } from '../../../common/errors.js'
import { shortHash } from '../../../common/hash.js'
import type { Courier } from '../../agents/carrying/courier.js'
import { agentLaunchOf } from '../../model/agent-launch.js'
import { amend } from '../../model/amend.js'
import { allConversations, bind, conversationOf, dropOffersOf } from '../../model/bindings.js'
import {
  isParentOf,
  isSameConversation,
  type Conversation,
  type ConversationRef,
} from '../../model/conversation.js'
import type { Proven } from '../../model/launch.js'
import type { Records } from '../../model/records.js'
import { openPane } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import type { Session } from '../../sessions/session.js'
import type { Sessions } from '../../sessions/sessions.js'
import { KeyedQueue } from '../../timing/keyed-queue.js'
import type { AgentStart, AgentStarts } from './agent-start.js'
import { findRunning, type RunningIn } from './find-running.js'
import type { Delivery, Launcher, LaunchOutcome } from '../launcher.js'
import { inputOf, lastWords, watchStart } from './watch-agent.js'

/** `ended` comes with the last thing that the pane printed. */
type Failure = { result: Exclude<LaunchOutcome, 'started'> } | { result: 'ended'; said: string }
type Resumption = Failure | { result: 'resumed'; isFresh: boolean; isStarting: boolean }

const slowWatchPauseMs = 1000

/** Starts agents for this whole host: each conversation in one place at most, and not all at once. */
export class Resumer {
  readonly #turns = new KeyedQueue()
  #nextStartAt = 0

  constructor(
    private readonly sessions: Sessions,
    readonly starts: AgentStarts,
    private readonly launcher: Launcher,
    private readonly courier: Courier,
    private readonly settings: { resumes_per_second: number },
  ) {}

  /** Nothing for an agent that cannot be resumed. */
  plan({ partition }: Session, conversation: Conversation, cwd: string): Promise<AgentStart | undefined> {
    const known = conversation.forkedFrom ? allConversations(partition.records.data) : []
    return this.starts.resume(
      conversation,
      cwd,
      known.find((other) => isParentOf(other, conversation)),
    )
  }

  /** Holds a conversation's turn, from the check that it is not running until it has been seen to start. */
  inTurn<Result>({ agent, sessionId }: ConversationRef, work: () => Promise<Result>): Promise<Result> {
    return this.#turns.take(`${agent} ${sessionId}`, work)
  }

  findRunning(ref: ConversationRef) {
    return findRunning(ref, this.sessions.live(), this.starts.agents)
  }

  /** Puts back the copy of a transcript that has gone. Returns why it could not, as a sentence. */
  async putBack({ putsBack }: AgentStart): Promise<string | undefined> {
    return putsBack && this.courier.put({ copy: putsBack.copy }, putsBack.to).then(() => undefined, messageOf)
  }

  /** Starts the agent in a pane, watches it come up, and binds the conversation to its process. `bare` is for an empty one. */
  async start(
    session: Session,
    pane: HerdrPane,
    start: AgentStart,
    bare: Proven,
    delivery: Delivery,
  ): Promise<Resumption> {
    const { herdr } = session
    const { conversation, kind } = start
    await this.#pace()
    const hadBox = (await inputOf(herdr, pane.herdrId, conversation.agent)) !== undefined
    const outcome = await this.launcher.start(session, pane.id, delivery)
    if (outcome !== 'started') return { result: outcome }

    const state = await watchStart(herdr, pane.herdrId, conversation.agent, hadBox)
    const { cwd } = delivery.order.launch
    if (state === 'starting') this.#watchOn({ session, pane }, start, cwd, hadBox).catch(session.logFailure)
    else await record({ session, pane }, start, state === 'up' ? cwd : undefined)
    if (state !== 'ended')
      return { result: 'resumed', isFresh: kind === 'fresh', isStarting: state === 'starting' }
    if (kind !== 'resume' || !conversation.isUnprompted)
      return { result: 'ended', said: await lastWords(herdr, pane.herdrId) }
    const order = { ...delivery.order, runs: true as const, launch: bare }
    return this.start(session, pane, { ...start, kind: 'fresh' }, bare, {
      ...delivery,
      order,
      ticket: undefined,
    })
  }

  /** Until a slow agent is up, its conversation stays as it was. */
  async #watchOn(place: RunningIn, start: AgentStart, cwd: string, hadBox: boolean): Promise<void> {
    const [{ session, pane }, { agent }] = [place, start.conversation]
    while (this.sessions.live().includes(session)) {
      const state = await watchStart(session.herdr, pane.herdrId, agent, hadBox, slowWatchPauseMs)
      if (state === 'up') await record(place, start, cwd)
      if (state !== 'starting') return
    }
  }

  async #pace(): Promise<void> {
    const startAt = Math.max(performance.now(), this.#nextStartAt)
    this.#nextStartAt = startAt + 1000 / this.settings.resumes_per_second
    await delay(startAt - performance.now())
  }
}

async function record({ session, pane }: RunningIn, start: AgentStart, cwd?: string): Promise<void> {
  const { herdr, recorder, partition } = session
  const observed = await herdr.pane(pane.herdrId)
  if (observed) await recorder.foregrounds.read(observed)
  await recorder.refresh()
  await partition.records.edit((next) => noteStart(next, pane.id, start, cwd))
}

/**
 * The process list shows less of a launch than we know, such as a wrapper that has gone or flags that were not
 * replayed, so ours replaces what was read from it meanwhile. `cwd` is given if the agent is up.
 */
function noteStart(next: Records, paneId: string, { conversation, kind }: AgentStart, cwd?: string): void {
  const pane = openPane(next, paneId)
  if (!pane) return
  const { agent, sessionId, sessionKind, transcriptPath, title, hasOwnTitle, herdrName } = conversation
  const launch = agentLaunchOf(conversation)
  const program = pane.program?.agent === agent ? pane.program : undefined
  if (program) amend(program, { ...launch, knownFrom: 'retrace' })
  if (program && kind === 'fork') program.forkedFrom = shortHash(sessionId)

  // What the agent has reported since it started wins.
  const reported = program && conversationOf(pane, program)
  if (reported) amend(reported, { ...launch, forkedFrom: program.forkedFrom ?? reported.forkedFrom })
  if (kind === 'fresh' && reported) reported.herdrName ??= herdrName
  if (kind !== 'resume' || (reported && !isSameConversation(conversation, reported))) return
  if (cwd) dropOffersOf(next, conversation)
  const resumed = cwd
    ? bind(next, pane, { agent, sessionId, sessionKind, transcriptPath, title }, Date.now())
    : pane.conversations?.find((each) => isSameConversation(conversation, each))
  if (resumed)
    amend(resumed, { ...launch, hasOwnTitle, herdrName, cwd: cwd ?? conversation.cwd, bareResume: undefined })
}
