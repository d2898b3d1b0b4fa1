import type { Foreground, ObservedPane } from '../../model/observation.js'
import { locatePane, openPane, openPanes } from '../../model/tree.js'
import type { Session } from '../../sessions/session.js'
import { Task } from '../../timing/task.js'
import { TokenBucket } from '../../timing/token-bucket.js'
import type { OutputReader } from './reader.js'

/** By then herdr has drawn a switch, which a read would have held up, and a shell has drawn its prompt. */
const afterNewsMs = 50
/** A pane that has just printed is read again this soon, so that a burst leaves no gap. */
const whilePrintingMs = 250
/** A read blocks herdr, so reads get this many milliseconds of each second, and a reserve for a burst. */
const budgetMs = { perSecond: 50, reserve: 200 }
/** The focused pane is read at every step while it changes, and at every few once it has been still for long. */
const stepsUntilStill = 15
const stepsApartWhenStill = 4
/** The sweep has a step for each pane, and a round lasts at least this many. */
const fewestStepsPerRound = 5
/** It reads this many and then rests as many steps, since a read that follows another costs far less. */
const panesPerBurst = 10

/** A pane that seems quiet is swept only now and then, since another thread or a disowned process prints unseen. */
const roundsApartWhenQuiet = 5

/** A read that is to come. Without `isSure` it is made only if the screen has changed. */
interface Due {
  at: number
  isSure: boolean
}

/** Decides which pane of a session is read when. Reads take turns, the one that has been due longest first. */
export class Schedule {
  readonly #due = new Map<string, Due>()
  readonly #budget = new TokenBucket(budgetMs)
  #round: (string | undefined)[] = []
  /** What was known to run in each pane just before a read that found nothing new. */
  readonly #stillAt = new WeakSet<Foreground>()
  #rounds = 0
  #stepsToRest = 0
  #stillSteps = 0
  readonly #reading = new Task(() => this.#readWhatIsDue())

  constructor(
    private readonly session: Session,
    private readonly reader: OutputReader,
  ) {
    session.on('seen', (pane) => this.#noteSeen(pane))
    const readNow = (paneId: string) => reader.read(paneId).catch(() => undefined)
    session.on('exiting', (paneId, release) => void readNow(paneId).then(release).catch(session.logFailure))
    session.on('reported', (paneId) => {
      reader.noteReport(paneId).catch(session.logFailure)
      this.#want(paneId, afterNewsMs, true)
    })
    session.on('left', (paneId) => {
      this.#stillSteps = 0
      this.#want(paneId, afterNewsMs, false)
    })
    // That read is thrown away, so it cannot wait its turn.
    session.on('recorded', () => {
      for (const { pane } of openPanes(session.partition.records.data))
        if (reader.isRenewed(pane)) void readNow(pane.id)
    })
    session.agents.on('status', ({ paneId }) => this.#want(paneId, afterNewsMs, false))
    session.on('stepped', () => this.#step())
    session.once('ended', this.#reading.stop)
  }

  #noteSeen(pane: ObservedPane): void {
    const record =
      this.reader.isBehind(pane) && locatePane(this.session.partition.records.data, pane.herdrId)?.pane
    // A first read also notes the screen, so that the next one can tell cheaply that nothing is new.
    if (record) this.#want(record.id, 0, this.reader.hasRead(pane))
  }

  #step(): void {
    const focused = this.session.focus.latest?.paneId
    if (focused) this.#watchFocused(focused)
    if (--this.#stepsToRest > 0) return
    if (this.#round.length === 0) {
      const panes = openPanes(this.session.partition.records.data).map(({ pane }) => pane)
      this.reader.keepOnly(new Set(panes.map(({ terminalId }) => terminalId)))
      this.#rounds += 1
      this.#round = Array.from(
        { length: Math.max(panes.length, fewestStepsPerRound) },
        (_, index) => panes[index]?.id,
      )
    }
    const burst = this.#round.splice(0, panesPerBurst)
    // Until its first read, a pane that closes leaves nothing.
    this.#stepsToRest = this.#rounds === 1 && this.#round.length > 0 ? 1 : burst.length
    const readsAll = this.#rounds % roundsApartWhenQuiet === 0
    for (const swept of burst)
      if (swept && (readsAll || !this.#seemsQuiet(swept))) this.#want(swept, 0, false)
  }

  /** A close gives no warning, so the focused pane cannot wait until it is left. */
  #watchFocused(paneId: string): void {
    const isStill = ++this.#stillSteps >= stepsUntilStill
    if (isStill && this.#stillSteps % stepsApartWhenStill !== 0) return
    if (!isStill || this.#foregroundOf(paneId)?.program || !this.#seemsQuiet(paneId))
      this.#want(paneId, 0, false)
  }

  #foregroundOf(paneId: string): Foreground | undefined {
    const pane = openPane(this.session.partition.records.data, paneId)
    return pane && this.session.recorder.foregrounds.lastOf(pane)
  }

  /** A pane gets a new foreground whenever one of its processes is seen to have run. */
  #seemsQuiet(paneId: string): boolean {
    const foreground = this.#foregroundOf(paneId)
    if (!foreground || foreground.otherJobs || !this.#stillAt.has(foreground)) return false
    return !foreground.program?.agent || this.session.agents.in(paneId)?.agentStatus !== 'working'
  }

  #want(paneId: string, delayMs: number, isSure: boolean): void {
    const earlier = this.#due.get(paneId)
    const at = Math.min(performance.now() + delayMs, earlier?.at ?? Infinity)
    this.#due.set(paneId, { at, isSure: isSure || (earlier?.isSure ?? false) })
    this.#reading.request(delayMs)
  }

  async #readWhatIsDue(): Promise<void> {
    while (this.#due.size > 0 && !this.#reading.isStopped) {
      const [paneId, { at }] = [...this.#due].reduce((first, each) =>
        each[1].at < first[1].at ? each : first,
      )
      const untilAffordableMs = (-this.#budget.balance * 1000) / budgetMs.perSecond
      const waitMs = Math.max(at - performance.now(), untilAffordableMs)
      if (waitMs > 0) return this.#reading.request(waitMs)
      await this.#read(paneId)
    }
  }

  async #read(paneId: string): Promise<void> {
    const { isSure } = this.#due.get(paneId) ?? {}
    const [startedAt, foreground] = [performance.now(), this.#foregroundOf(paneId)]
    this.#due.delete(paneId)
    const pane = openPane(this.session.partition.records.data, paneId)
    const isFirst = pane && !this.reader.hasRead(pane)
    // A read that fails costs only itself. Whether herdr answers is for the session's own step to say.
    const hasChanged = await (
      isSure ? this.reader.read(paneId) : this.reader.readIfScreenChanged(paneId)
    ).catch(() => undefined)
    if (foreground) this.#stillAt[hasChanged === false ? 'add' : 'delete'](foreground)
    // A wait for a worker or a stalled herdr is not herdr's work, so no read costs more than the reserve's quarter.
    const costMs = Math.min(performance.now() - startedAt, budgetMs.reserve / 4)
    // Each pane has one first read, and leaves nothing if it closes before that. So it is not held up.
    if (!(isFirst && this.reader.hasRead(pane))) this.#budget.spend(costMs)
    if (hasChanged && paneId === this.session.focus.latest?.paneId) this.#stillSteps = 0
    if (!hasChanged) return
    this.#want(paneId, whilePrintingMs, false)
    this.session.emit('printed', paneId)
  }
}
