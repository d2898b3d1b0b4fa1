import { EventEmitter } from 'node:events'
import type { LimitFunction } from 'p-limit'
import type { Logger } from 'pino'
import { messageOf } from '../../common/errors.js'
import { HerdrUnavailable } from '../herdr/errors.js'
import type { HerdrEvent } from '../herdr/events.js'
import type { Herdr } from '../herdr/herdr.js'
import { eventPassMs, type Quirks } from '../herdr/quirks.js'
import type { Launch } from '../model/launch.js'
import type { ObservedPane } from '../model/observation.js'
import type { Retention } from '../model/retention.js'
import { openPane } from '../model/tree.js'
import type { Visit } from '../model/visits.js'
import type { HookedShells } from '../shells/hooked-shells.js'
import type { HerdrPartition } from '../store/partition.js'
import { every } from '../timing/every.js'
import { paceMs } from '../timing/paces.js'
import { AgentWatcher } from './agent-watcher.js'
import { FocusTracker } from './focus/tracker.js'
import { watchEnds } from './recording/ends.js'
import { followHooks } from './recording/hook-reports.js'
import { Recorder, type RecorderOptions, type Snapshot } from './recording/recorder.js'
import { Sweeper } from './recording/sweeper.js'

export interface SessionOptions extends Pick<RecorderOptions, 'lastReportOf'> {
  herdr: Herdr
  version: string
  quirks: Quirks
  incarnation: string
  partition: HerdrPartition
  queue: LimitFunction
  hooked: HookedShells
  retention: Retention
  userHome: string
  log: Logger
}

interface SessionEvents {
  /** A visit whose place in the order is final. */
  visit: [Visit]
  /** The focus is somewhere else, as far as we can tell so far. */
  moved: []
  /** The id of the pane that the focus has left. */
  left: [string]
  /** About once a second, while herdr answers. */
  stepped: []
  recorded: []
  /** A shell with the hook has started a line in this pane. A hidden line comes without its launch, and retrace's own `isGiven`. */
  command: [paneId: string, launch?: Launch, isGiven?: boolean]
  /** Such a shell has started a line or shown its prompt. */
  reported: [paneId: string]
  /** Such a shell is about to exit, and waits until it is released. */
  exiting: [paneId: string, release: () => void]
  /** A pane's output has been seen to change. */
  printed: [paneId: string]
  /** The sweeper has read herdr's record of a pane. */
  seen: [ObservedPane]
  /** A restore has brought panes back. */
  restored: []
  /** herdr has stopped or resumed answering. */
  status: []
  ended: []
}

/** herdr sends no event when a plugin is disabled. */
const stepsBetweenPluginChecks = 10
const longestStepMs = 5000
const untilRestMs = 10_000
const stepsApartAtRest = 4

/** One connection to a live herdr, from its subscription until that ends. */
export class Session extends EventEmitter<SessionEvents> {
  readonly herdr: Herdr
  readonly version: string
  readonly startedAt = Date.now()
  readonly partition: HerdrPartition
  /** Snapshots take turns here with whatever they must not see half done, such as creating panes. */
  readonly queue: LimitFunction
  readonly recorder: Recorder
  readonly focus: FocusTracker
  readonly agents: AgentWatcher
  /** No earlier session has seen this run of herdr. */
  isFirstOfRun = false
  /** When a restore last may have moved the focus, which is any time while one is under way. */
  restoredAt = 0
  pluginEnabled = false
  isAnswering = true
  /** Why the records may be behind, until a step succeeds. */
  problem?: unknown
  readonly #log: Logger
  readonly #sweeper: Sweeper
  #snapshot?: Snapshot
  #stops: (() => void)[] = []
  readonly #leftPaneIds = new Set<string>()
  #steps = 0
  #steppedAt = Date.now()
  #ended = false

  constructor(options: SessionOptions) {
    super()
    this.setMaxListeners(0)
    this.herdr = options.herdr
    this.version = options.version
    this.partition = options.partition
    this.queue = options.queue
    this.#log = options.log
    this.recorder = new Recorder({
      ...options,
      isStalled: () => this.isStalled,
      onFailure: this.logFailure,
      onRecorded: (snapshot) => {
        this.#snapshot = snapshot
        this.emit('recorded')
      },
    })
    this.#sweeper = new Sweeper(this.herdr, this.partition, this.recorder, (pane) => this.emit('seen', pane))
    this.agents = new AgentWatcher(this.herdr, this.partition, this.recorder)
    followHooks(this, options.hooked, (pane) => this.#sweeper.recheck(pane))
    watchEnds(this, (pane) => this.#sweeper.recheck(pane))
    this.focus = new FocusTracker({
      ...options,
      recorder: this.recorder,
      hasNudges: () => this.pluginEnabled,
      onFailure: this.logFailure,
      onLeft: (paneId) => {
        this.#leftPaneIds.add(paneId)
        this.#sweeper.checkLeftPane(paneId).catch(this.logFailure)
        this.emit('moved')
        this.emit('left', paneId)
      },
      onConfirmed: (visit) => {
        this.recorder.noteVisit(visit)
        this.emit('visit', visit)
      },
    })
  }

  /** The snapshot behind the present records. */
  get snapshot(): Snapshot | undefined {
    return this.#snapshot
  }

  /** herdr or this server has stood still, so a program may have ended unseen. */
  get isStalled(): boolean {
    return Date.now() - this.#steppedAt > longestStepMs
  }

  /** Whether the pane has had the focus since we connected, and so may have been typed in. */
  hasHadFocus(paneId: string): boolean {
    return this.focus.latest?.paneId === paneId || this.#leftPaneIds.has(paneId)
  }

  /** For failures in the background, where no caller waits. A lasting one is logged once. */
  readonly logFailure = (error: unknown): void => {
    if (this.#ended) return
    if (messageOf(this.problem) !== messageOf(error))
      this.#log.warn({ partition: this.partition.name, err: error }, messageOf(error))
    this.problem = error
    if (error instanceof HerdrUnavailable) this.#setAnswering(false)
  }

  /** Takes the first snapshot. Events may be passed on only after this. */
  async attach(): Promise<void> {
    this.pluginEnabled = await this.herdr.hasPluginEnabled()
    const { number } = this.partition.records.data.run
    await this.recorder.refresh()
    this.isFirstOfRun = this.partition.records.data.run.number !== number
  }

  follow(): void {
    this.focus.attachAt(this.#snapshot?.focusedHerdrPaneId)
    const stopPolling = every(eventPassMs, () =>
      this.focus.needsPolling ? this.focus.pollSoon() : stopPolling(),
    )
    this.#stops = [stopPolling, every(paceMs('step'), () => this.#step())]
  }

  noteEvent(event: HerdrEvent): void {
    if (event.type === 'focus') this.focus.noteEvent(event.herdrId, event.at)
    else this.recorder.noteEvent(event)
    if (event.type === 'exit') this.focus.noteExit()
  }

  /** herdr runs a plugin's keys and nudges only while it is enabled. */
  notePluginRan(): void {
    this.pluginEnabled = true
  }

  noteNudge(): void {
    this.notePluginRan()
    this.focus.noteNudge()
  }

  async end(): Promise<void> {
    this.#ended = true
    this.herdr.close()
    this.recorder.stop()
    for (const stop of this.#stops) stop()
    await this.focus.stop()
    this.emit('ended')
  }

  async #step(): Promise<void> {
    try {
      const mayRest = this.#steps % stepsApartAtRest !== 0 && this.#isAtRest()
      await this.#sweeper.step(mayRest ? undefined : await this.focus.poll())
      await this.agents.step()
      if (++this.#steps % stepsBetweenPluginChecks === 0)
        this.pluginEnabled = await this.herdr.hasPluginEnabled()
      if (this.isStalled) this.recorder.wasBlind = true
      this.#steppedAt = Date.now()
      this.#setAnswering(true)
      if (!this.recorder.isBehind) this.problem = undefined
      this.emit('stepped')
    } catch (error) {
      this.logFailure(error)
    }
  }

  /** The focus has long been in an idle shell with the hook, or in an agent. What happens there is told by other means. */
  #isAtRest(): boolean {
    const { paneId, at = Infinity } = this.focus.latest ?? {}
    const pane = openPane(this.partition.records.data, paneId)
    if (!pane || !this.isAnswering || Date.now() - at <= untilRestMs) return false
    const { hook, program } = this.recorder.foregrounds.lastOf(pane) ?? {}
    return Boolean(hook?.isAtPrompt || (program?.agent && this.agents.in(pane.id)?.isFocused))
  }

  #setAnswering(isAnswering: boolean): void {
    if (isAnswering === this.isAnswering) return
    this.isAnswering = isAnswering
    this.emit('status')
  }
}
