import { existsSync } from 'node:fs'
import type { LimitFunction } from 'p-limit'
import { HerdrUnavailable } from '../../herdr/errors.js'
import type { HerdrEvent } from '../../herdr/events.js'
import type { Herdr } from '../../herdr/herdr.js'
import { incarnationOf } from '../../herdr/sockets.js'
import { observedPanes, type EndEvent, type ObservedPane } from '../../model/observation.js'
import type { Retention } from '../../model/retention.js'
import { locatePane, openPanes } from '../../model/tree.js'
import type { Visit } from '../../model/visits.js'
import { reconcile } from '../../reconcile/reconcile.js'
import type { HerdrPartition } from '../../store/partition.js'
import { Foregrounds } from './foregrounds.js'
import { SnapshotBudget } from './snapshot-budget.js'

export interface RecorderOptions {
  herdr: Herdr
  incarnation: string
  partition: HerdrPartition
  queue: LimitFunction
  retention: Retention
  userHome: string
  onRecorded: (snapshot: Awaited<ReturnType<Herdr['snapshot']>>) => void
  onFailure: (error: unknown) => void
}

/** More than this many unread endEvents or visits can only be a flood, or a store that cannot be written. */
const backlogLimit = 10_000

/** Keeps a partition's records equal to its herdr: events say when to look, and a snapshot says what is. */
export class Recorder {
  /** When the look behind the present records began. */
  snapshotAt = 0
  /** Whether the last look failed, leaving the records behind herdr. */
  isBehind = false
  /** Our id by herdr's, for what queued work has created since the last look. */
  readonly created = new Map<string, string>()
  /** What is read here goes into the next look. */
  readonly foregrounds: Foregrounds
  readonly #options: RecorderOptions
  readonly #budget = new SnapshotBudget()
  readonly #endEvents = new Map<string, EndEvent>()
  #visits: Visit[] = []
  #waiting?: Promise<void>
  #timer?: NodeJS.Timeout
  #stopped = false
  #lastTimeout?: HerdrUnavailable

  constructor(options: RecorderOptions) {
    this.#options = options
    this.foregrounds = new Foregrounds(options.herdr)
  }

  noteEvent(event: HerdrEvent): void {
    if (event.type !== 'focus' && event.type !== 'change' && this.#endEvents.size < backlogLimit) {
      this.#endEvents.set(event.herdrId, { cause: event.type, at: event.at })
    }
    this.refreshSoon()
  }

  noteVisit(visit: Visit): void {
    if (this.#visits.length < backlogLimit) this.#visits.push(visit)
  }

  /** Whether something is known to have changed since the last look. */
  get hasSnapshotDue(): boolean {
    return this.#timer !== undefined || this.#waiting !== undefined
  }

  /** Looks as soon as herdr can spare the time. */
  refreshSoon(): void {
    if (this.#stopped) return
    this.#timer ??= setTimeout(() => {
      this.refresh().catch(this.#options.onFailure)
    }, this.#budget.waitMs())
  }

  /** Resolves once the records reflect a look that began after this call. */
  refresh(): Promise<void> {
    const silence = this.#lastTimeout
    this.#waiting ??= this.#options.queue(() => {
      this.#waiting = undefined
      return this.#recordUnlessSilent(silence)
    })
    return this.#waiting
  }

  /** Takes a turn in the session's queue, for a look and then for work on the fresh records. */
  afterSnapshot<Result>(work: () => Result | Promise<Result>, { thorough = false } = {}): Promise<Result> {
    const silence = this.#lastTimeout
    return this.#options.queue(() => this.#recordUnlessSilent(silence, thorough).then(work))
  }

  /** For work that already holds the session's queue. A `thorough` look also reads what runs in every pane. */
  async record({ thorough = false } = {}): Promise<void> {
    this.#cancelTimer()
    try {
      await this.#takeSnapshot(thorough)
      this.isBehind = false
    } catch (error) {
      this.isBehind = true
      if (error instanceof HerdrUnavailable) this.#lastTimeout = error
      throw error
    }
  }

  /** The old subscription can outlast a handoff by a moment, during which ids would go to the new herdr. */
  assertSameHerdr(): void {
    const { herdr, incarnation } = this.#options
    if (incarnationOf(herdr.socket) === incarnation) return
    herdr.close()
    throw new HerdrUnavailable(`herdr at ${herdr.socket} has stopped or been replaced.`)
  }

  stop(): void {
    this.#stopped = true
    clearTimeout(this.#timer)
  }

  #cancelTimer(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
  }

  /** Those who waited behind an unanswered look share its failure, or each would add a deadline to the next one's wait. */
  async #recordUnlessSilent(silenceWhenAsked?: HerdrUnavailable, thorough = false): Promise<void> {
    const silence = this.isBehind && this.#lastTimeout !== silenceWhenAsked && this.#lastTimeout
    if (!silence) return this.record({ thorough })
    this.#cancelTimer()
    throw silence
  }

  async #takeSnapshot(thorough: boolean): Promise<void> {
    const { herdr, partition, incarnation, retention } = this.#options
    // Taken first: only what was said before the snapshot is sure to be reflected in it.
    const endEvents = new Map(this.#endEvents)
    const visits = [...this.#visits]
    const created = new Map(this.created)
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
    this.foregrounds.keepOnly(panes)
    this.assertSameHerdr()

    const substitutes = this.#substitutes()
    const observation = {
      at,
      incarnation,
      workspaces: snapshot.workspaces,
      endEvents,
      visits,
      created,
      substitutes,
    }
    await partition.records.commit((records) => reconcile(records, observation, retention))
    for (const herdrId of endEvents.keys()) this.#endEvents.delete(herdrId)
    this.#visits = this.#visits.slice(visits.length)
    this.created.clear()
    this.snapshotAt = startedAt
    this.#options.onRecorded(snapshot)
  }

  /** A session must be tied to the process that has it now, not to one that we read earlier. */
  #isStale(pane: ObservedPane): boolean {
    const { herdrId, agent, agentSession } = pane
    const known = this.foregrounds.lastOf(pane)
    const recorded = locatePane(this.#options.partition.records.data, herdrId)?.pane
    return !known || agent !== known.program?.agent || agentSession?.sessionId !== recorded?.agentSessionId
  }

  /** herdr restores a pane whose directory is gone in the home folder, and does not say so. */
  #substitutes(): Map<string, string> {
    const { partition, incarnation, userHome } = this.#options
    if (partition.records.data.run.incarnation === incarnation) return new Map()
    const directories = new Set(
      openPanes(partition.records.data).flatMap(({ pane }) => pane.reportedCwds[0] ?? []),
    )
    return new Map([...directories].filter((cwd) => !existsSync(cwd)).map((cwd) => [cwd, userHome]))
  }
}
