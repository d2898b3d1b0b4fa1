// Tells from the user's moves and typing what they have read.
import { openPane } from '../../model/tree.js'
import { endsByReading, withoutItems, type UnreadItem } from '../../model/unread.js'
import type { Visit } from '../../model/visits.js'
import type { Session } from '../../sessions/session.js'
import { isShownIn, paneOf } from './subjects.js'

/** Anything shorter is a glance. */
export const readingMs = 2000
/** herdr's last moves for a restore are heard by then. */
const afterRestoreMs = 1000

interface Stay {
  paneId: string
  since: number
  /** Leaving it shows that the user has been there. They may not have seen where herdr's start or a restore put them. */
  counts: boolean
}

export class Presence {
  #stay?: Stay
  readonly #leftAt = new Map<string, number>()
  #timer?: NodeJS.Timeout

  constructor(private readonly session: Session) {
    const follow = () => session.focus.latest && this.#noteVisit(session.focus.latest)
    session.on('moved', follow).on('visit', follow).on('stepped', follow)
    session.on('command', (paneId, _launch, isGiven) => {
      // The line may be the one that makes the mark.
      const isAnswered = (item: UnreadItem) => item.state === 'marked' && Date.now() - item.since > readingMs
      if (!isGiven) this.#read(paneId, Date.now(), isAnswered)
    })
    session.once('ended', () => clearTimeout(this.#timer))
  }

  /** Whether the focus was in the pane at that time, or has been since. */
  wasIn(paneId: string, at: number): boolean {
    const { paneId: here, since = Infinity } = this.#stay ?? {}
    return (here === paneId && since <= at) || (this.#leftAt.get(paneId) ?? 0) > at
  }

  #noteVisit({ paneId, at, via, forced }: Visit): void {
    const left = this.#stay
    if (left?.paneId === paneId) return
    const isPlaced =
      at - this.session.restoredAt < afterRestoreMs || (via === 'attach' && this.session.isFirstOfRun)
    const isOwnMove = !isPlaced && !forced && via !== 'attach' && via !== 'return'
    this.#stay = { paneId, since: at, counts: !isPlaced }
    clearTimeout(this.#timer)
    if (isOwnMove)
      this.#timer = setTimeout(() => this.#readIfStillIn(paneId, at), at + readingMs - Date.now()).unref()
    if (!left) return
    for (const id of this.#leftAt.keys())
      if (!openPane(this.session.partition.records.data, id)) this.#leftAt.delete(id)
    this.#leftAt.set(left.paneId, at)
    // A user who closes a pane has been in it. One that ends by itself throws the focus out too.
    const isClosed = forced && paneOf(this.session.partition.records.data, left)?.ended?.cause === 'close'
    if (left.counts && (isOwnMove || isClosed) && at - left.since >= readingMs)
      this.#read(left.paneId, at - readingMs)
  }

  /** herdr is asked, since it tells of a move late. */
  #readIfStillIn(paneId: string, enteredAt: number): void {
    const { focus, logFailure } = this.session
    focus.poll().then(() => focus.latest?.paneId === paneId && this.#read(paneId, enteredAt), logFailure)
  }

  /** Ends the states in a pane that had begun by then. */
  #read(paneId: string, begunBy: number, alsoEnds: (item: UnreadItem) => boolean = () => false): void {
    const { records, unread } = this.session.partition
    const isRead = (item: UnreadItem) =>
      item.paneId === paneId &&
      item.since <= begunBy &&
      (endsByReading(item) || alsoEnds(item)) &&
      isShownIn(paneOf(records.data, item), item)
    unread.commit((stored) => withoutItems(stored, isRead)).catch(this.session.logFailure)
  }
}
