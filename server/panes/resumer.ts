import { setTimeout as delay } from 'node:timers/promises'
import type { Agents } from '../agents/agents.js'
import { bind, conversationOf } from '../model/bindings.js'
import { isSameConversation, type Conversation, type ConversationRef } from '../model/conversation.js'
import { launchOfArguments, type Launch } from '../model/launch.js'
import { openPane } from '../model/tree.js'
import type { HerdrPane } from '../model/workspace.js'
import { files } from '../platform/outside/files.js'
import type { Session } from '../sessions/session.js'
import type { Sessions } from '../sessions/sessions.js'
import { KeyedQueue } from '../timing/keyed-queue.js'
import { pollUntil } from '../timing/poll.js'
import { findRunning } from './find-running.js'
import type { Delivery, Launcher, Outcome } from './launcher.js'

/** `ended` comes with the last thing that the pane printed. */
export type Failure = { result: Exclude<Outcome, 'started'> } | { result: 'ended'; said: string }
export type Resumption = Failure | { result: 'resumed' }

const slowestAgentMs = 3000
/** An agent that cannot find its conversation exits about this soon. */
const shortestRunMs = 300

interface Settings {
  resume_bypass_flags: boolean
  resumes_per_second: number
}

/** Resumes conversations for this whole host: each in one place at most, and not all at once. */
export class Resumer {
  readonly #sessions: Sessions
  readonly #agents: Agents
  readonly #launcher: Launcher
  readonly #settings: Settings
  readonly #turns = new KeyedQueue()
  #nextStartAt = 0

  constructor(sessions: Sessions, agents: Agents, launcher: Launcher, settings: Settings) {
    this.#launcher = launcher
    this.#sessions = sessions
    this.#agents = agents
    this.#settings = settings
  }

  /** Stored flags pass the list again, so a changed setting or an edited file cannot smuggle one in. */
  flagsOf({ agent, flags = [] }: Conversation): string[] {
    return this.#agents.flagsIn(agent, flags, this.#settings.resume_bypass_flags)
  }

  /** Nothing for an agent that cannot be resumed. */
  async launchFor(conversation: Conversation, cwd: string): Promise<Launch | undefined> {
    const { agent, sessionId, path = '', env } = conversation
    const [name, ...args] = this.#agents.resumeCommand(agent, sessionId) ?? []
    if (!name) return undefined
    // An upgrade can move the program, and then the pane's shell has to find it.
    const program = path && (await files.isProgram(path)) ? path : name
    return launchOfArguments(cwd, [program, ...args, ...this.flagsOf(conversation)], env)
  }

  /** Holds a conversation's turn, from the check that it is not running until it has been seen to start. */
  inTurn<Result>({ agent, sessionId }: ConversationRef, work: () => Promise<Result>): Promise<Result> {
    return this.#turns.take(`${agent} ${sessionId}`, work)
  }

  findRunning(ref: ConversationRef) {
    return findRunning(ref, this.#sessions.live())
  }

  /** Starts the agent in a pane, and binds the conversation to the process that appears. */
  async start(
    session: Session,
    pane: HerdrPane,
    conversation: Conversation,
    delivery: Delivery,
  ): Promise<Resumption> {
    const { herdr, recorder, partition } = session
    await this.#pace()
    const outcome = await this.#launcher.start(session, pane.id, delivery)
    if (outcome !== 'started') return { result: outcome }

    await untilStartedOrEnded(session, pane)
    const observed = await herdr.pane(pane.herdrId)
    if (!observed || !(await recorder.foregrounds.read(observed))?.program)
      return { result: 'ended', said: await lastWords(session, pane) }
    await recorder.refresh()
    const { agent, sessionId, sessionKind, transcriptPath, title, flags, path, env } = conversation
    const { cwd } = delivery.order.launch
    await partition.records.edit((next) => {
      const host = openPane(next, pane.id)
      // What the agent has reported since it started wins. Otherwise it keeps the flags that were not replayed.
      const current = host && conversationOf(host, host.program)
      if (!host || (current && !isSameConversation(conversation, current))) return
      bind(
        next,
        host,
        { agent, sessionId, sessionKind, transcriptPath, cwd, title, flags, path, env },
        Date.now(),
      ).flags = flags
    })
    return { result: 'resumed' }
  }

  async #pace(): Promise<void> {
    const startAt = Math.max(performance.now(), this.#nextStartAt)
    this.#nextStartAt = startAt + 1000 / this.#settings.resumes_per_second
    await delay(startAt - performance.now())
  }
}

async function untilStartedOrEnded({ herdr }: Session, pane: HerdrPane): Promise<void> {
  const read = () => herdr.foreground(pane)
  const started = await pollUntil(slowestAgentMs, read, (now) => now?.program !== undefined, 50)
  if (started?.program) await pollUntil(shortestRunMs, read, (now) => now?.program === undefined, 50)
}

/** The line above the prompt. */
async function lastWords({ herdr }: Session, { herdrId }: HerdrPane): Promise<string> {
  return (await herdr.screen(herdrId)).trim().split('\n').at(-2)?.trim() ?? ''
}
