import pLimit from 'p-limit'
import type { Herdr } from '../../herdr/herdr.js'
import { eventPassMs, type Quirks } from '../../herdr/quirks.js'
import type { Partition } from '../../store/catalog.js'
import type { ObservedPane } from '../../model/observation.js'
import { locatePane, type Place } from '../../model/tree.js'
import type { Visit } from '../../model/visits.js'
import { FocusActivity } from './activity.js'
import { FocusThrottle } from './throttle.js'
import type { Recorder } from '../recording/recorder.js'
import { VisitCauses } from './causes.js'
import { VisitOrder } from './order.js'

interface Options {
  herdr: Herdr
  quirks: Quirks
  partition: Partition
  recorder: Recorder
  onConfirmed: (visit: Visit) => void
  onLeft: (paneId: string) => void
  onFailure: (error: unknown) => void
}

const drainedAfterMs = 2.5 * eventPassMs

/** Follows the focus of one herdr, from its events, its hooks and our own looks. */
export class FocusTracker {
  readonly #options: Options
  readonly #order: VisitOrder
  readonly #causes: VisitCauses
  readonly activity = new FocusActivity()
  readonly #inTurn = pLimit(1)
  readonly #hops = new FocusThrottle(
    (herdrPaneId, at) => this.#inBackground(() => this.#hear(herdrPaneId, at)),
    () => this.#inTurn.pendingCount,
  )
  #drainTimer?: NodeJS.Timeout
  /** Counts events and sightings, to tell whether any came in between. */
  #news = 0
  #pollIsQueued = false

  constructor(options: Options) {
    this.#options = options
    this.#causes = new VisitCauses(options)
    this.#order = new VisitOrder(
      options.partition.visits.data.here,
      options.quirks.replaysEvents,
      options.onConfirmed,
    )
  }

  /** Visits that were seen but whose place in the order is not final yet. */
  get ahead(): Visit[] {
    return this.#order.ahead
  }

  get latest(): Visit | undefined {
    return this.#order.latest
  }

  /** Whether events cannot be relied on to tell us promptly. */
  get needsPolling(): boolean {
    return this.#order.isReplaying || this.#options.quirks.hidesManualFocus
  }

  attachAt(herdrPaneId: string | undefined): void {
    const visit = this.#visitTo(herdrPaneId, Date.now())
    if (visit) this.#order.saw({ ...visit, via: 'attach' })
    this.#drainTimer = setTimeout(() => this.#inBackground(() => this.#checkDrained()), drainedAfterMs)
  }

  noteEvent(herdrPaneId: string, at: number): void {
    this.#noteNews()
    this.#hops.note(herdrPaneId, at)
  }

  /** A hook runs the moment the focus changes, up to a pass before the event arrives. */
  noteHook(): void {
    if (this.activity.hookRan()) this.pollSoon()
  }

  pollSoon(): void {
    if (this.#pollIsQueued) return
    this.#pollIsQueued = true
    this.#inBackground(async () => {
      this.#pollIsQueued = false
      await this.#poll()
    })
  }

  poll(routine = false): Promise<ObservedPane | undefined> {
    return this.#inTurn(() => this.#poll(routine))
  }

  isQuiet(): Promise<boolean> {
    return this.#inTurn(
      () =>
        !this.#order.isReplaying &&
        !this.#hops.isHolding &&
        this.activity.busyForMs === 0 &&
        this.ahead.every(({ via }) => via),
    )
  }

  /** Stops waiting for events to confirm what was seen. */
  flush(): Promise<void> {
    return this.#inTurn(() => this.#order.flush())
  }

  /** Moves the focus, and knows of it before herdr's event does. False if the place has just gone. */
  async go({ kind, record }: Place, via: Visit['via']): Promise<boolean> {
    return this.#inTurn(async () => {
      this.activity.expectOwnHook()
      if (!(await this.#options.herdr.focus(kind, record.herdrId))) return false
      this.#causes.intent = { id: record.id, via }
      // The switch has happened, whether or not herdr can tell us more about it.
      await this.#poll().catch(this.#options.onFailure)
      return true
    })
  }

  /** Takes in the events already received, then keeps what was seen. */
  async stop(): Promise<void> {
    this.#hops.release()
    await this.#inTurn(() => {
      clearTimeout(this.#drainTimer)
      this.#order.flush()
    })
  }

  async #hear(herdrPaneId: string, at: number): Promise<void> {
    const { recorder } = this.#options
    const isUnknown = !this.#visitTo(herdrPaneId, at) && !this.#order.isReplaying
    if (isUnknown && recorder.snapshotAt <= at) await recorder.refresh()
    let visit = this.#visitTo(herdrPaneId, at)
    // A replayed or lagging event is not the latest move, so the present says nothing about its cause.
    if (visit && !this.#order.isReplaying)
      visit =
        this.ahead.length > 0
          ? this.#causes.markIfOurs(visit)
          : await this.#causes.explain(visit, this.latest)
    const heard = visit && this.#moving(() => this.#order.heard(visit))
    this.activity.eventArrived(heard?.via !== undefined)
  }

  async #poll(routine = false): Promise<ObservedPane | undefined> {
    const { herdr, partition, recorder } = this.#options
    const pane = await herdr.focusedPane(routine)
    if (!pane) return undefined
    const at = Date.now()
    const known = locatePane(partition.records.data, pane.herdrId)
    if (known?.pane.terminalId !== pane.terminalId || known.tab.herdrId !== pane.herdrTabId)
      await recorder.refresh()
    const visit = this.#visitTo(pane.herdrId, at)
    const explained = visit && (await this.#causes.explain(visit, this.latest))
    if (explained) this.#moving(() => this.#order.saw(explained))
    return pane
  }

  /** Silence counts only after a round trip: our own stall would otherwise pass for herdr's. */
  async #checkDrained(): Promise<void> {
    const before = this.#news
    await this.#poll().catch((error: unknown) => {
      this.#drainTimer?.refresh()
      throw error
    })
    if (before !== this.#news) return
    this.#causes.intent = undefined
    this.#order.drained()
  }

  #moving<Result>(change: () => Result): Result {
    const before = this.#order.latest
    const result = change()
    const after = this.#order.latest
    if (after !== before) this.#noteNews()
    if (before && after?.paneId !== before.paneId) this.#options.onLeft(before.paneId)
    return result
  }

  #noteNews(): void {
    this.#news += 1
    this.#drainTimer?.refresh()
  }

  #visitTo(herdrPaneId: string | undefined, at: number): Visit | undefined {
    const place = herdrPaneId ? locatePane(this.#options.partition.records.data, herdrPaneId) : undefined
    return place && { workspaceId: place.workspace.id, tabId: place.tab.id, paneId: place.pane.id, at }
  }

  #inBackground(work: () => Promise<void>): void {
    this.#inTurn(work).catch(this.#options.onFailure)
  }
}
