// Follows the focus of one herdr, and turns it into visits in their true order.
//
// No one source will do. Events name every move, but come up to 100 ms late and carry no time. A nudge runs at
// once, but only says that something moved. A poll says where the focus is now, but misses short stays.
//
// Say the user goes from A through B to C within 50 ms, and presses `last`:
//   1. A nudge makes the tracker poll. It finds C, which waits `ahead` because no event has confirmed it.
//   2. The key calls `catchUp`, which waits while events may still be on their way.
//   3. The event for B arrives. B is not the visit that waits, so it is confirmed first.
//   4. The event for C confirms C. History reads C, B, A, and `last` goes to B.
import { setTimeout as delay } from 'node:timers/promises'
import pLimit from 'p-limit'
import type { Herdr } from '../../herdr/herdr.js'
import { eventPassMs, type Quirks } from '../../herdr/quirks.js'
import type { ObservedPane } from '../../model/observation.js'
import { findRecord, locatePane, type HerdrPlace } from '../../model/tree.js'
import type { Visit } from '../../model/visits.js'
import type { HerdrPartition } from '../../store/partition.js'
import { Task } from '../../timing/task.js'
import type { Recorder } from '../recording/recorder.js'
import { FocusActivity } from './activity.js'
import { VisitCauses } from './causes.js'
import { VisitOrder } from './order.js'
import { FocusThrottle } from './throttle.js'

interface TrackerOptions {
  herdr: Herdr
  quirks: Quirks
  partition: HerdrPartition
  recorder: Recorder
  /** Whether herdr runs our nudges, which it does only while the plugin is enabled. */
  hasNudges: () => boolean
  onConfirmed: (visit: Visit) => void
  onLeft: (paneId: string) => void
  onFailure: (error: unknown) => void
}

const drainedAfterMs = 2.5 * eventPassMs
const longestCatchUpMs = 1000

export class FocusTracker {
  readonly #options: TrackerOptions
  readonly #order: VisitOrder
  readonly #causes: VisitCauses
  readonly #activity = new FocusActivity()
  readonly #inTurn = pLimit(1)
  readonly #hops = new FocusThrottle(
    (herdrPaneId, at) => this.#inBackground(() => this.#hear(herdrPaneId, at)),
    () => this.#inTurn.pendingCount,
  )
  #drainTimer?: NodeJS.Timeout
  /** Counts events and changes of place, to tell whether any came during a poll. */
  #news = 0
  readonly #polling = new Task(() => this.#poll(), {
    inTurn: this.#inTurn,
    onFailure: (error) => this.#options.onFailure(error),
  })

  constructor(options: TrackerOptions) {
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
    this.#drainTimer = setTimeout(() => {
      const news = this.#news
      this.#inBackground(() => this.#checkDrained(news))
    }, drainedAfterMs)
  }

  noteEvent(herdrPaneId: string, at: number): void {
    this.#noteNews()
    this.#hops.note(herdrPaneId, at)
  }

  /** A nudge runs the moment the focus changes, up to a pass before the event arrives. */
  noteNudge(): void {
    if (this.#activity.nudgeRan()) this.pollSoon()
  }

  noteExit(): void {
    if (this.#options.quirks.hidesFocusAfterExit) this.pollSoon()
  }

  pollSoon(): void {
    this.#polling.request()
  }

  poll(): Promise<ObservedPane | undefined> {
    return this.#inTurn(() => this.#poll())
  }

  /**
   * Resolves when every visit so far is known, or after a second with at least the present one.
   * A key press names its pane, so when history already ends there it costs herdr no call.
   */
  async catchUp(callerHerdrPaneId?: string): Promise<void> {
    const { recorder, partition, hasNudges } = this.#options
    const deadline = performance.now() + longestCatchUpMs
    // Without nudges, a quick trip away and back shows only in the next pass of events.
    if (!hasNudges()) this.#activity.markBusy()
    recorder.assertSameHerdr()
    if (recorder.isBehind) await recorder.refresh()
    const latest = this.latest && findRecord(partition.records.data, this.latest.paneId)
    if (!callerHerdrPaneId || latest?.record.herdrId !== callerHerdrPaneId) await this.poll()

    // A stall of ours can outlast the wait and leave events unread. They are read during the poll, and begin another.
    while (await this.#waitUntilQuiet(deadline)) await this.poll()
  }

  /** Confirms what polls have found, without waiting for its events. */
  flush(): Promise<void> {
    return this.#inTurn(() => this.#order.flush())
  }

  /** Moves the focus, and knows of it before herdr's event does. False if the place has just gone. */
  async go({ kind, record }: HerdrPlace, via: Visit['via']): Promise<boolean> {
    return this.#inTurn(async () => {
      this.#activity.expectOwnNudge()
      const { herdr } = this.#options
      // A return within a tab was not asked for by a key, so it leaves other windows where they are.
      const isInPlace = via === 'return' && kind === 'pane'
      if (!(await (isInPlace ? herdr.focusInPlace(record.herdrId) : herdr.focus(kind, record.herdrId))))
        return false
      this.#causes.intent = { id: record.id, via }
      // The switch has happened, whether or not herdr can tell us more about it.
      await this.#poll().catch(this.#options.onFailure)
      return true
    })
  }

  /** Takes in the events already received, then confirms what polls have found. */
  async stop(): Promise<void> {
    this.#hops.release()
    await this.#inTurn(() => {
      clearTimeout(this.#drainTimer)
      this.#order.flush()
    })
  }

  /** Returns whether it had to wait. */
  async #waitUntilQuiet(deadline: number): Promise<boolean> {
    let waited = false
    while (!(await this.#isQuiet()) && performance.now() < deadline) {
      await delay(Math.max(0, Math.min(this.#activity.busyForMs || 10, deadline - performance.now())))
      waited = true
    }
    return waited
  }

  #isQuiet(): Promise<boolean> {
    return this.#inTurn(
      () =>
        !this.#order.isReplaying &&
        !this.#hops.isHolding &&
        this.#activity.busyForMs === 0 &&
        this.ahead.every(({ via }) => via),
    )
  }

  async #hear(herdrPaneId: string, at: number): Promise<void> {
    const { recorder } = this.#options
    const isUnknown = !this.#visitTo(herdrPaneId, at) && !this.#order.isReplaying
    if (isUnknown && recorder.snapshotAt <= at) await recorder.refresh()
    let visit = this.#visitTo(herdrPaneId, at)
    // Only the latest move can be explained by asking herdr. A replayed or lagging event is an earlier one.
    if (visit && !this.#order.isReplaying)
      visit =
        this.ahead.length > 0
          ? this.#causes.markIfOurs(visit)
          : await this.#causes.explain(visit, this.latest)
    const heard = visit && this.#moving(() => this.#order.heard(visit))
    this.#activity.eventArrived(heard?.via !== undefined)
  }

  async #poll(): Promise<ObservedPane | undefined> {
    const { herdr, partition, recorder } = this.#options
    const pane = await herdr.focusedPane()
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

  /**
   * The events count as drained only if none arrives from the timer's firing to the end of a poll, which may have to
   * wait its turn. A timer alone would fire after a stall of ours.
   */
  async #checkDrained(newsAtTimer: number): Promise<void> {
    await this.#poll().catch((error: unknown) => {
      this.#drainTimer?.refresh()
      throw error
    })
    if (newsAtTimer !== this.#news) return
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
