import pLimit from 'p-limit'
import { messageOf } from '../../../common/errors.js'
import type { Account } from '../../agents/messages.js'
import type { KeeperWorker } from '../../copies/copies.js'
import type { RoundOrder, RoundReport } from '../../copies/round.js'
import type { Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import type { Conversation, ConversationRef } from '../../model/conversation.js'
import { openPane } from '../../model/tree.js'
import type { Pane } from '../../model/workspace.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import { removeCopy } from '../../store/copies-folder.js'
import { paceMs } from '../../timing/paces.js'
import { Task } from '../../timing/task.js'
import { hiddenAmong, orderOf, scopesOf } from './order.js'
import { chosenIn } from './reasons.js'

export type ReachableAccounts = () => Promise<{
  accounts: Account[]
  silent: string[]
  hasTranscripts: boolean
}>

/** Looking for changes takes at most this share of the time, however many conversations there are. */
const shareOfTime = 0.02
/** The answer to a mark or a save goes first. */
const afterChoiceMs = 50
const stepsPerRefresh = 8
const longestPauseMs = 10 * 60_000

/**
 * Has the copies kept up, in rounds. Nothing watches the files: a round follows each change of the reasons and each
 * turn of an agent, and then others follow ever more rarely.
 */
export class Keeping {
  /** Of the last round. */
  report?: RoundReport
  /** Why the last round did not end. */
  failure?: string
  /** The space that the copies take. Unknown until the first round is under way. */
  bytes?: number
  #worker: KeeperWorker
  /** How many steps the round under way has taken. */
  #steps?: number
  /** Counts the workers that were ended in the middle of a round. */
  #interruptions = 0
  #urgent = 0
  #pauseMs = 0
  #lookMs = 0
  #lastRoundAt = -Infinity
  #reasons = ''
  readonly #parking = new Set<Conversation>()
  readonly #inTurn = pLimit(1)
  readonly #fail = (error: unknown) => void (this.failure = messageOf(error))
  readonly #rounds = new Task(() => this.#routineRound(), { inTurn: this.#inTurn, onFailure: this.#fail })
  readonly #noticing = new Task(() => this.#notice(), { onFailure: this.#fail })

  constructor(
    private readonly context: Context,
    private readonly accounts: ReachableAccounts,
  ) {
    this.#worker = context.copies.newWorker()
  }

  /** A round is taking more than a moment. */
  get isBusy(): boolean {
    return Boolean(this.#steps)
  }

  start(): void {
    const { catalog, sessions, settingsFile } = this.context
    const seen = new WeakSet<object>()
    const isNew = (data: object) => !seen.has(data) && Boolean(seen.add(data))
    catalog.on('changed', ({ saves, unread }) => {
      const mayBeChoice = [saves.data, unread.data].filter(isNew).length > 0
      this.#noticing.request(mayBeChoice ? afterChoiceMs : paceMs('copyRound'))
    })
    settingsFile.on('changed', () => this.#startOver())
    sessions.on('attached', ({ agents, partition }) =>
      agents.on('status', ({ paneId }) => this.#afterTurnIn(openPane(partition.records.data, paneId))),
    )
    this.#noticing.request(paceMs('copyRound'))
    this.#soon()
  }

  async stop(): Promise<void> {
    this.#noticing.stop()
    this.#rounds.stop()
    await this.#worker.close()
  }

  /** Resolves after a round, unless a long one is under way, or the last is this recent and nothing has happened since. */
  async catchUp(unlessWithinMs: number): Promise<void> {
    const wantedMs = this.#pauseMs === 0 ? 0 : unlessWithinMs
    const isRecent = performance.now() - this.#lastRoundAt < Math.max(wantedMs, this.#lookMs / shareOfTime)
    if (!isRecent && !this.isBusy && !this.#rounds.isStopped) await this.#rounds.run()
  }

  /** Has the conversation copied before `end` ends its agent, and again after. Throws if the first cannot be written. */
  async whileParking(conversation: Conversation, end: (copy: () => Promise<void>) => Promise<void>) {
    const copy = async (isThorough: boolean) => {
      if (scopesOf(this.context).copies === 'none' || !this.context.transcripts.canRead(conversation)) return
      const only = { id: transcriptIdOf(conversation), isThorough }
      const { writeFailure } = await this.#atOnce(() => this.#round(only)).catch((error: unknown) => ({
        writeFailure: `No copy could be made: ${messageOf(error)}`,
      }))
      if (writeFailure)
        throw new Problem('storage_failed', `${conversation.agent} was left running. ${writeFailure}`)
    }
    this.#parking.add(conversation)
    try {
      await end(() => copy(true))
      // An agent writes its last lines as it ends. The next round tries again, and reports.
      await copy(false).catch(() => undefined)
    } finally {
      this.#parking.delete(conversation)
    }
  }

  async forget(conversations: ConversationRef[]): Promise<void> {
    const { copies } = this.context
    if (conversations.length === 0) return
    await this.#atOnce(async () => {
      for (const conversation of conversations) removeCopy(copies.folder, transcriptIdOf(conversation))
      copies.refresh()
    })
  }

  #chosen() {
    const { catalog, indexing } = this.context
    const chosen = chosenIn(catalog.own(), indexing.data.forgotten)
    for (const conversation of this.#parking) chosen.set(transcriptIdOf(conversation), conversation)
    return chosen
  }

  #notice(): void {
    const reasons = [...this.#chosen()].map(([id, each]) => `${id} ${each?.transcriptPath}`).join()
    if (reasons !== this.#reasons) this.#startOver()
    this.#reasons = reasons
  }

  #afterTurnIn(pane?: Pane): void {
    const isChosen = (each: Conversation) => this.#reasons.includes(transcriptIdOf(each))
    if (scopesOf(this.context).copies === 'all' || pane?.conversations?.some(isChosen)) this.#soon()
  }

  #soon(): void {
    this.#pauseMs = 0
    const restsUntil = this.#lastRoundAt + this.#lookMs / shareOfTime
    this.#rounds.request(Math.max(paceMs('copyRound'), restsUntil - performance.now()))
  }

  /** The user has changed what is to be kept, and a long round would go on by the old order. */
  #startOver(): void {
    if (this.isBusy && this.#urgent === 0) void this.#replaceWorker()
    this.#pauseMs = 0
    this.#lastRoundAt = -Infinity
    this.#rounds.request()
  }

  /** A user waits for this, so a round that is under way ends, as it would at a kill, and begins again afterwards. */
  async #atOnce<Result>(work: () => Promise<Result>): Promise<Result> {
    const isRoutine = this.#steps !== undefined && this.#urgent === 0
    this.#urgent++
    const ended = isRoutine ? this.#replaceWorker() : undefined
    try {
      return await this.#inTurn(async () => (await ended, work()))
    } finally {
      this.#urgent--
      this.#lastRoundAt = -Infinity
      this.#soon()
    }
  }

  #replaceWorker(): Promise<void> {
    const worker = this.#worker
    this.#interruptions++
    this.#worker = this.context.copies.newWorker()
    return worker.close()
  }

  async #routineRound(): Promise<void> {
    const { copies: scope } = scopesOf(this.context)
    if (this.#urgent > 0) return
    const hasWork =
      this.context.copies.count > 0 || scope === 'all' || (scope === 'chosen' && this.#chosen().size > 0)
    if (!hasWork) return void (this.report = this.failure = this.bytes = undefined)
    const interruptions = this.#interruptions
    try {
      this.report = await this.#round()
      this.#lookMs = this.report.lookMs
      this.failure = undefined
    } catch (error) {
      if (interruptions === this.#interruptions) this.#fail(error)
    }
    this.#lastRoundAt = performance.now()
    const hasChanged = !this.failure && this.report?.hasChanged
    const pauseMs = Math.max(
      paceMs('copyRound'),
      this.#lookMs / shareOfTime,
      hasChanged ? 0 : 2 * this.#pauseMs,
    )
    this.#pauseMs = Math.min(pauseMs, longestPauseMs)
    this.#rounds.request(this.#pauseMs)
  }

  async #round(only?: RoundOrder['only']): Promise<RoundReport> {
    const { copies, ignoring } = this.context
    const worker = this.#worker
    this.#steps = 0
    try {
      const { tooLittle = {}, problems = {} } = (!only && this.report) || {}
      const last = { tooLittle, problems }
      const order = await orderOf(this.context, this.#chosen(), await this.accounts(), { only, last })
      const hidden = await hiddenAmong(ignoring, await worker.call('plan', [order, ignoring.hasFolders]))
      for (;;) {
        const { bytes, report, hasGivenWay } = await worker.call('work', [hidden, !only])
        this.bytes = bytes
        // One that has lowered its priority would keep parking waiting.
        if (report && hasGivenWay) await worker.stop()
        if (report) return report
        if (this.#steps++ % stepsPerRefresh === 0) copies.refresh()
      }
    } finally {
      this.#steps = undefined
      copies.refresh()
    }
  }
}
