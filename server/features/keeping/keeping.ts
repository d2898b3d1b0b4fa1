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
  #worker: KeeperWorker
  #isInRound = false
  /** Counts the workers that were ended in the middle of a round. */
  #interruptions = 0
  #urgent = 0
  #pauseMs = 0
  #lookMs = 0
  #lastRoundAt = -Infinity
  #reasons = ''
  readonly #parking = new Set<Conversation>()
  readonly #inTurn = pLimit(1)
  readonly #rounds = new Task(() => this.#routineRound(), { inTurn: this.#inTurn })
  readonly #noticing = new Task(() => this.#notice())

  constructor(
    private readonly context: Context,
    private readonly accounts: ReachableAccounts,
  ) {
    this.#worker = context.copies.newWorker()
  }

  get isBusy(): boolean {
    return this.#isInRound
  }

  start(): void {
    const { catalog, sessions, settingsFile } = this.context
    const notice = () => this.#noticing.request(paceMs('copyRound'))
    catalog.on('changed', notice)
    settingsFile.on('changed', () => this.#soon())
    sessions.on('attached', ({ agents, partition }) =>
      agents.on('status', ({ paneId }) => this.#afterTurnIn(openPane(partition.records.data, paneId))),
    )
    notice()
    this.#soon()
  }

  async stop(): Promise<void> {
    this.#noticing.stop()
    this.#rounds.stop()
    await this.#worker.close()
  }

  /** Resolves after a round, unless the last one is this recent. */
  async catchUp(unlessWithinMs: number): Promise<void> {
    const isRecent =
      performance.now() - this.#lastRoundAt < Math.max(unlessWithinMs, this.#lookMs / shareOfTime)
    if (!isRecent && !this.#rounds.isStopped) await this.#rounds.run()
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
    if (reasons !== this.#reasons) this.#soon(0)
    this.#reasons = reasons
  }

  #afterTurnIn(pane?: Pane): void {
    const isChosen = (each: Conversation) => this.#reasons.includes(transcriptIdOf(each))
    if (scopesOf(this.context).copies === 'all' || pane?.conversations?.some(isChosen)) this.#soon()
  }

  #soon(withinMs = paceMs('copyRound')): void {
    this.#pauseMs = 0
    const restsUntil = this.#lastRoundAt + this.#lookMs / shareOfTime
    this.#rounds.request(Math.max(withinMs, withinMs && restsUntil - performance.now()))
  }

  /** A user waits for this, so a round that is under way ends, as it would at a kill, and begins again afterwards. */
  async #atOnce<Result>(work: () => Promise<Result>): Promise<Result> {
    const isRoutine = this.#isInRound && this.#urgent === 0
    this.#urgent++
    const ended = isRoutine ? this.#replaceWorker() : undefined
    try {
      return await this.#inTurn(async () => (await ended, work()))
    } finally {
      this.#urgent--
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
    if (!hasWork) return void (this.report = this.failure = undefined)
    const interruptions = this.#interruptions
    try {
      this.report = await this.#round()
      this.failure = undefined
    } catch (error) {
      if (interruptions === this.#interruptions) this.failure = messageOf(error)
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
    this.#isInRound = true
    try {
      const tooLittle = (!only && this.report?.tooLittle) || {}
      const order = await orderOf(this.context, this.#chosen(), await this.accounts(), { only, tooLittle })
      const hidden = await hiddenAmong(ignoring, await worker.call('plan', [order, ignoring.hasFolders]))
      for (let steps = 1; ; steps++) {
        const report = await worker.call('work', [hidden, !only])
        if (!report) continue
        if (!only) this.#lookMs = report.lookMs
        // It has lowered its priority for good, and parking waits for it.
        if (steps > 1 && !only) await worker.stop()
        return report
      }
    } finally {
      this.#isInRound = false
      copies.refresh()
    }
  }
}
