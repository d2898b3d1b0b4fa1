import type { LimitFunction } from 'p-limit'
import { HerdrUnavailable } from '../../herdr/errors.js'
import type { HerdrEvent } from '../../herdr/events.js'
import type { Herdr } from '../../herdr/herdr.js'
import { incarnationOf } from '../../herdr/sockets.js'
import { asHeld } from '../../model/conversation.js'
import { observedPanes, type EndEvent, type LastReport, type ObservedPane } from '../../model/observation.js'
import type { Retention } from '../../model/retention.js'
import { locateOpenPane, openPanes } from '../../model/tree.js'
import type { Visit } from '../../model/visits.js'
import type { HerdrPane } from '../../model/workspace.js'
import { filesAtAGlance, orIfUnknown } from '../../platform/outside/files.js'
import { reconcileOpenFirst } from '../../reconcile/open-first.js'
import { noteLastEvents } from '../../reconcile/reconcile.js'
import { endsInInterrupt } from '../../shells/bare-prompt.js'
import type { HerdrPartition } from '../../store/partition.js'
import { Task } from '../../timing/task.js'
import { Foregrounds } from './foregrounds.js'
import { SnapshotBudget } from './snapshot-budget.js'

export type Snapshot = Awaited<ReturnType<Herdr['snapshot']>>

/** Says that what herdr calls `herdrId` was created for our record `id`. */
export type Claim = (herdrId: string, id: string) => void

export interface RecorderOptions {
  herdr: Herdr
  incarnation: string
  partition: HerdrPartition
  queue: LimitFunction
  retention: Retention
  userHome: string
  lastReportOf: (pane: HerdrPane) => Promise<LastReport | undefined>
  isStalled: () => boolean
  onRecorded: (snapshot: Snapshot) => void
  onFailure: (error: unknown) => void
}

/** More than this many unread end events or visits can only be a flood, or a store that cannot be written. */
const backlogLimit = 10_000

/** Keeps a partition's records equal to its herdr: events say when to take a snapshot, and the snapshot says what is there. */
export class Recorder {
  /** When the snapshot behind the present records was asked for. */
  snapshotAt = 0
  /** Whether the last snapshot failed, leaving the records behind herdr. */
  isBehind = false
  /** The session has stalled since the last snapshot. */
  wasBlind = false
  /** What is read here goes into the next snapshot. */
  readonly foregrounds: Foregrounds
  readonly #options: RecorderOptions
  readonly #budget = new SnapshotBudget()
  readonly #endEvents = new Map<string, EndEvent>()
  readonly #startCwds = new Map<string, string>()
  /** Our id by herdr's, for what has been created since the last snapshot. */
  readonly #created = new Map<string, string>()
  #visits: Visit[] = []
  #agentTerminalIds = new Set<string>()
  readonly #recording: Task
  #lastTimeout?: { error: HerdrUnavailable; at: number }

  constructor(options: RecorderOptions) {
    this.#options = options
    this.foregrounds = new Foregrounds(options.herdr)
    this.#recording = new Task((askedAt) => this.#recordUnlessTimedOut(askedAt), {
      inTurn: options.queue,
      onFailure: options.onFailure,
    })
    this.#noteAgents()
  }

  /** Whether an agent has been seen to run in the pane's present terminal. */
  hasRunAgent({ terminalId }: ObservedPane): boolean {
    return this.#agentTerminalIds.has(terminalId)
  }

  noteEvent(event: HerdrEvent): void {
    if (event.type !== 'focus' && event.type !== 'change' && this.#endEvents.size < backlogLimit) {
      this.#endEvents.set(event.herdrId, { cause: event.type, at: event.at })
    }
    if (event.type === 'change' && event.started && this.#startCwds.size < backlogLimit)
      this.#startCwds.set(event.started.terminalId, event.started.cwd)
    this.refreshSoon()
  }

  noteVisit(visit: Visit): void {
    if (this.#visits.length < backlogLimit) this.#visits.push(visit)
  }

  /** Whether something is known to have changed since the last snapshot. */
  get hasSnapshotDue(): boolean {
    return this.#recording.isDue
  }

  /** Takes a snapshot as soon as herdr can spare the time, or after `longestWaitMs` whether it can or not. */
  refreshSoon(longestWaitMs = Infinity): void {
    this.#recording.request(Math.min(this.#budget.waitMs(), longestWaitMs))
  }

  /** Resolves once the records reflect a snapshot that began after this call. */
  refresh(): Promise<void> {
    return this.#recording.run()
  }

  /** Like `refresh`, and also reads what runs in every pane. */
  refreshThoroughly(): Promise<void> {
    const askedAt = performance.now()
    return this.#options.queue(() => this.#recordUnlessTimedOut(askedAt, true))
  }

  /** For `createPanes` alone. Runs `work` and then a snapshot in one turn, so that no snapshot sees the work half done. */
  beforeSnapshot(work: (claim: Claim) => Promise<void>): Promise<void> {
    return this.#options.queue(async () => {
      await work((herdrId, id) => this.#created.set(herdrId, id))
      await this.#record()
    })
  }

  /** Our ids for what has been created and is not in the records yet. */
  get claimedIds(): Set<string> {
    return new Set(this.#created.values())
  }

  /** The old subscription can outlast a handoff by a moment, during which ids would go to the new herdr. */
  assertSameHerdr(): void {
    const { herdr, incarnation } = this.#options
    if (incarnationOf(herdr.socket) === incarnation) return
    herdr.close()
    throw new HerdrUnavailable(`herdr at ${herdr.socket} has stopped or been replaced.`)
  }

  stop(): void {
    this.#recording.stop()
  }

  /** Stores what was heard after the last snapshot, once the connection has ended at `at`, by our doing or by herdr's. */
  recordLastEvents(at: number, isWatched: boolean): Promise<void> {
    const { queue, partition } = this.#options
    return queue(async () => {
      await partition.records.commit((records) => {
        const panes = openPanes(records).map(({ pane }) => pane)
        return noteLastEvents(records, this.#endEvents, at, isWatched ? this.#lastReads(panes) : undefined)
      })
    })
  }

  #lastReads(panes: HerdrPane[]) {
    return new Map(panes.map((pane) => [pane.id, this.foregrounds.lastOf(pane)]))
  }

  /** What is known of the last moments of each pane whose terminal is not among these. */
  async #evidenceOfGone(present: ObservedPane[]) {
    const { partition, lastReportOf, isStalled } = this.#options
    const terminals = new Set(present.map(({ terminalId }) => terminalId))
    const gone = openPanes(partition.records.data).flatMap(({ pane }) =>
      terminals.has(pane.terminalId) ? [] : pane,
    )
    const reports = await Promise.all(gone.map(async (pane) => [pane.id, await lastReportOf(pane)] as const))
    return {
      wasBlind: this.wasBlind || isStalled(),
      lastReads: this.#lastReads(gone),
      lastReports: new Map(reports),
    }
  }

  /**
   * Fails at once if a snapshot has timed out since the caller asked. Otherwise each caller that is queued
   * behind a stalled herdr would add a whole deadline to the next one's wait.
   */
  async #recordUnlessTimedOut(askedAt: number, thorough = false): Promise<void> {
    if (this.isBehind && this.#lastTimeout && this.#lastTimeout.at > askedAt) throw this.#lastTimeout.error
    return this.#record(thorough)
  }

  async #record(thorough = false): Promise<void> {
    this.#recording.cancel()
    try {
      await this.#takeSnapshot(thorough)
      this.isBehind = false
    } catch (error) {
      this.isBehind = true
      if (error instanceof HerdrUnavailable) this.#lastTimeout = { error, at: performance.now() }
      throw error
    }
  }

  async #takeSnapshot(thorough: boolean): Promise<void> {
    const { herdr, partition, incarnation, retention } = this.#options
    // Events and visits are copied first: only those from before the snapshot are sure to be reflected in it.
    const endEvents = new Map(this.#endEvents)
    const startCwds = new Map(this.#startCwds)
    const visits = [...this.#visits]
    const created = new Map(this.#created)
    const startedAt = Date.now()
    const known = thorough ? openPanes(partition.records.data).map(({ pane }) => pane) : []
    const [snapshot] = await Promise.all([
      herdr.snapshot(),
      ...known.map((pane) => this.foregrounds.readIfChanged(pane, false)),
    ])
    const at = Date.now()
    this.#budget.spend(at - startedAt)

    const panes = observedPanes(snapshot.workspaces)
    await Promise.all(panes.filter((pane) => this.#isStale(pane)).map((pane) => this.foregrounds.read(pane)))
    for (const pane of panes) pane.foreground = this.foregrounds.lastOf(pane)
    const evidence = await this.#evidenceOfGone(panes)
    await Promise.all(panes.map((pane) => this.#lookForInterrupt(pane)))
    const isNewRun = partition.records.data.run.incarnation !== incarnation
    const restoredFrom = isNewRun ? await herdr.sessionFile.restoredFrom() : undefined
    const substitutes = isNewRun ? await this.#substitutes() : new Map<string, string>()
    this.assertSameHerdr()

    const observation = {
      at,
      incarnation,
      previousAt: this.snapshotAt || undefined,
      workspaces: snapshot.workspaces,
      focusedHerdrPaneId: snapshot.focusedHerdrPaneId,
      endEvents,
      visits,
      created,
      startCwds,
      restoredFrom,
      substitutes,
      ...evidence,
    }
    await partition.records.commit((records) => reconcileOpenFirst(records, observation, retention))
    for (const herdrId of endEvents.keys()) this.#endEvents.delete(herdrId)
    for (const terminalId of startCwds.keys()) this.#startCwds.delete(terminalId)
    this.#visits = this.#visits.slice(visits.length)
    this.#created.clear()
    this.foregrounds.keepOnly(panes)
    this.#noteAgents()
    this.wasBlind = false
    this.snapshotAt = startedAt
    this.#options.onRecorded(snapshot)
  }

  #noteAgents(): void {
    const withAgents = openPanes(this.#options.partition.records.data).filter(
      ({ pane }) => pane.program?.agent || this.#agentTerminalIds.has(pane.terminalId),
    )
    this.#agentTerminalIds = new Set(withAgents.map(({ pane }) => pane.terminalId))
  }

  /** A pane's process is read again when its agent or conversation changes, so that the two are never tied to an older process. */
  #isStale(pane: ObservedPane): boolean {
    const { herdrId, agent, agentSession } = pane
    const known = this.foregrounds.lastOf(pane)
    const recorded = locateOpenPane(this.#options.partition.records.data, herdrId)?.pane
    return !known || agent !== known.program?.agent || asHeld(agentSession) !== recorded?.heldSession
  }

  /** Without the hook, only the screen tells of Ctrl+C. An agent takes the key without an echo. */
  async #lookForInterrupt(pane: ObservedPane): Promise<void> {
    const { partition, herdr } = this.#options
    const { program, terminalId } = locateOpenPane(partition.records.data, pane.herdrId)?.pane ?? {}
    const { shell, hook } = pane.foreground ?? {}
    if (!program || program.agent || terminalId !== pane.terminalId || !shell || hook) return
    pane.showsInterrupt = endsInInterrupt(await herdr.screen(pane.herdrId))
  }

  /** herdr restores a pane whose directory is gone in the home folder, and does not say so. */
  async #substitutes(): Promise<Map<string, string>> {
    const { partition, userHome } = this.#options
    const directories = new Set(
      openPanes(partition.records.data).flatMap(({ pane }) => pane.reportedCwds[0] ?? []),
    )
    const substitutes = new Map<string, string>()
    const check = async (cwd: string) => {
      if (!(await filesAtAGlance.isFolder(cwd).catch(orIfUnknown(true)))) substitutes.set(cwd, userHome)
    }
    await Promise.all([...directories].map(check))
    return substitutes
  }
}
