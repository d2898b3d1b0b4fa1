// Tells from the user's moves and typing what they have read.
import type { Agents } from '../../agents/agents.js'
import { isOpen } from '../../model/tree.js'
import { endsByReading, withoutItems, type UnreadItem } from '../../model/unread.js'
import type { Visit } from '../../model/visits.js'
import type { Session } from '../../sessions/session.js'
import { isShownIn, paneOf, startsAgent } from './subjects.js'

/** Anything shorter is a glance. */
const readingMs = 2000
/** By then herdr's last moves for a restore have been heard, and so has the reason why a pane ended. */
const lateNewsMs = 1000
/** Far more than are made while news of a pane is on its way. */
const mostStays = 50

interface Stay {
  paneId: string
  since: number
  until?: number
  /** herdr's start or a restore put the focus there, and the user may not have seen what it held. */
  isPlaced: boolean
  /** It has shown that what had begun by this time is read. */
  readUpTo?: number
}

export class Presence {
  #stays: Stay[] = []
  #timer?: NodeJS.Timeout

  constructor(
    private readonly session: Session,
    agents: Agents,
  ) {
    const follow = () => session.focus.latest && this.#noteVisit(session.focus.latest)
    session.on('moved', follow).on('visit', follow).on('stepped', follow)
    session.on('command', (paneId, launch, isGiven) => {
      // herdr resumes an agent by typing its line.
      if (isGiven || startsAgent(launch, agents)) return
      const now = Date.now()
      // The line may be the one that makes the mark.
      this.#end(
        paneId,
        (item) => endsByReading(item) || (item.state === 'marked' && now - item.since > readingMs),
      )
    })
    session.once('ended', () => clearTimeout(this.#timer))
  }

  /** Whether the focus was in the pane at some time between the two. */
  wasIn(paneId: string, from: number, to = from): boolean {
    return this.#stays.some(
      ({ until = Infinity, ...stay }) => stay.paneId === paneId && stay.since <= to && until > from,
    )
  }

  /** For a state that is found late. */
  readUpTo(paneId: string): number {
    return Math.max(0, ...this.#stays.map((stay) => (stay.paneId === paneId && stay.readUpTo) || 0))
  }

  #noteVisit({ paneId, at, via, forced }: Visit): void {
    const left = this.#stays.at(-1)
    if (left?.paneId === paneId) return
    const { startedAt, restoredAt, isFirstOfRun } = this.session
    // Where the focus is found as it was left, the last visit goes on.
    const isFound = via === 'attach' || at < startedAt
    const isPlaced = isFound ? isFirstOfRun : via === 'restore' || at - restoredAt < lateNewsMs
    const isOwnMove = !isPlaced && !isFound && !forced && via !== 'return'
    const stay = { paneId, since: isPlaced ? Math.max(at, startedAt) : at, isPlaced }
    this.#stays = [...this.#stays.slice(1 - mostStays), stay]
    clearTimeout(this.#timer)
    if (isOwnMove)
      this.#timer = setTimeout(() => this.#readIfStillIn(stay), at + readingMs - Date.now()).unref()
    if (!left) return
    left.until = at
    if (at - left.since < readingMs) return
    const record = () => paneOf(this.session.partition.records.data, left)
    const read = () => this.#read(left, at - readingMs)
    const pane = record()
    if (pane && isOpen(pane)) return void (isOwnMove && read())
    // A user who closes a pane has been in it. One that ends by itself throws the focus out too.
    setTimeout(() => record()?.ended?.cause === 'close' && read(), lateNewsMs).unref()
  }

  /** herdr is asked, since it tells of a move late. */
  #readIfStillIn(stay: Stay): void {
    const { focus, logFailure } = this.session
    focus.poll().then(() => stay === this.#stays.at(-1) && this.#read(stay, stay.since), logFailure)
  }

  #read(stay: Stay, begunBy: number): void {
    const begunAfter = stay.isPlaced ? stay.since : 0
    if (!stay.isPlaced) stay.readUpTo = begunBy
    this.#end(stay.paneId, (item) => endsByReading(item) && item.since > begunAfter && item.since <= begunBy)
  }

  /** Only what the pane shows can end. */
  #end(paneId: string, ends: (item: UnreadItem) => boolean): void {
    const { records, unread } = this.session.partition
    const goes = (item: UnreadItem) =>
      item.paneId === paneId && ends(item) && isShownIn(paneOf(records.data, item), item)
    unread.commit((stored) => withoutItems(stored, goes)).catch(this.session.logFailure)
  }
}
