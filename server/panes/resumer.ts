import { constants } from 'node:fs'
import { access } from 'node:fs/promises'
import { setTimeout as delay } from 'node:timers/promises'
import type { Agents } from '../agents/agents.js'
import { bind, conversationOf } from '../model/bindings.js'
import { isSameConversation, type Conversation, type ConversationRef } from '../model/conversation.js'
import { openPane } from '../model/tree.js'
import type { HerdrPane } from '../model/workspace.js'
import type { Session } from '../sessions/session.js'
import type { Sessions } from '../sessions/sessions.js'
import { typeAtPrompt, type Command, type Typing } from '../shells/type-command.js'
import { KeyedQueue } from '../timing/keyed-queue.js'
import { pollUntil } from '../timing/poll.js'
import { findRunning } from './find-running.js'

/** `missing` and `failed` come with the last thing that the pane printed. */
export type Resumption =
  { result: Exclude<Typing, 'entered'> | 'resumed' } | { result: 'missing' | 'failed'; said: string }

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
  readonly #settings: Settings
  readonly #turns = new KeyedQueue()
  #nextStartAt = 0

  constructor(sessions: Sessions, agents: Agents, settings: Settings) {
    this.#sessions = sessions
    this.#agents = agents
    this.#settings = settings
  }

  /** Stored flags pass the list again, so a changed setting or an edited file cannot smuggle one in. */
  flagsOf({ agent, flags = [] }: Conversation): string[] {
    return this.#agents.flagsIn(agent, flags, this.#settings.resume_bypass_flags)
  }

  async commandFor(conversation: Conversation): Promise<string[] | undefined> {
    const { agent, sessionId, path = '' } = conversation
    const [program, ...args] = this.#agents.resumeCommand(agent, sessionId) ?? []
    if (!program) return undefined
    // An upgrade can move the program, and then the pane's shell has to find it.
    return [
      await access(path, constants.X_OK).then(
        () => path,
        () => program,
      ),
      ...args,
      ...this.flagsOf(conversation),
    ]
  }

  /** Holds a conversation's turn, from the check that it is not running until it has been seen to start. */
  inTurn<Result>({ agent, sessionId }: ConversationRef, work: () => Promise<Result>): Promise<Result> {
    return this.#turns.take(`${agent} ${sessionId}`, work)
  }

  findRunning(ref: ConversationRef) {
    return findRunning(ref, this.#sessions.live())
  }

  /** Enters the command at a pane's prompt, and binds the conversation to the process that appears. */
  async start(
    session: Session,
    pane: HerdrPane,
    conversation: Conversation,
    command: Pick<Command, 'cwd' | 'lastLines'> & { argv: string[] },
    isNew: boolean,
  ): Promise<Resumption> {
    const { herdr, recorder, partition } = session
    await this.#pace()
    const typing = await typeAtPrompt(session, pane.herdrId, { ...command, enter: true }, isNew)
    if (typing !== 'entered') return { result: typing }

    await untilStartedOrEnded(session, pane)
    const observed = await herdr.pane(pane.herdrId)
    if (!observed || !(await recorder.foregrounds.read(observed))?.program) {
      const said = await lastWords(session, pane)
      return { result: notFound.test(said) ? 'missing' : 'failed', said }
    }
    await recorder.refresh()
    const { agent, sessionId, sessionKind, transcriptPath, title, flags, path } = conversation
    const { cwd } = command
    await partition.records.edit((next) => {
      const host = openPane(next, pane.id)
      // What the agent has reported since it started wins. Otherwise it keeps the flags that were not replayed.
      const current = host && conversationOf(host, host.program)
      if (!host || (current && !isSameConversation(conversation, current))) return
      bind(
        next,
        host,
        { agent, sessionId, sessionKind, transcriptPath, cwd, title, flags, path },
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

const notFound = /not found|Unknown command|No such file/

async function untilStartedOrEnded(session: Session, pane: HerdrPane): Promise<void> {
  const readForeground = () => session.herdr.foreground(pane)
  const hasBegun = async () => {
    const { program, shell } = (await readForeground()) ?? {}
    return { program, isMissing: !program && shell && notFound.test(await lastWords(session, pane)) }
  }
  const { program } = await pollUntil(
    slowestAgentMs,
    hasBegun,
    (now) => Boolean(now.program ?? now.isMissing),
    50,
  )
  if (program) await pollUntil(shortestRunMs, readForeground, (now) => now?.shell !== undefined, 50)
}

/** The line above the prompt. */
async function lastWords({ herdr }: Session, { herdrId }: HerdrPane): Promise<string> {
  return (await herdr.screen(herdrId)).trim().split('\n').at(-2)?.trim() ?? ''
}
