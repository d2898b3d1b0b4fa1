import { samePlace, type Visit } from '../../model/visits.js'
import { newsInReplay } from './replay.js'

/** herdr keeps 512 events of all types, so a longer backlog is a flood. */
const backlogLimit = 2000

/**
 * Merges events and polls into one order. Events are complete but late, and polls are prompt but can miss a hop.
 * A visit that a poll found waits `ahead` until its event comes, so that a missed hop still goes before it.
 */
export class VisitOrder {
  ahead: Visit[] = []
  readonly #onConfirmed: (visit: Visit) => void
  #confirmed?: Visit
  #replayed?: Visit[]

  constructor(lastKnown: Visit | undefined, replaying: boolean, onConfirmed: (visit: Visit) => void) {
    this.#confirmed = lastKnown
    this.#replayed = replaying ? [] : undefined
    this.#onConfirmed = onConfirmed
  }

  get isReplaying(): boolean {
    return this.#replayed !== undefined
  }

  get latest(): Visit | undefined {
    return this.ahead.at(-1) ?? this.#confirmed
  }

  saw(visit: Visit): void {
    if (samePlace(this.latest, visit)) return
    // The focus at attach is confirmed at once, because only a replay has an event for it.
    if (visit.via === 'attach' && !this.isReplaying) this.#confirm(visit)
    else this.ahead.push(visit)
    if (this.ahead.length > backlogLimit) this.flush()
  }

  /** Returns the visit that the event turned out to be, if it was not a repeat or part of a replay. */
  heard(visit: Visit): Visit | undefined {
    if (this.#replayed) {
      if (this.#replayed.push(visit) > backlogLimit) this.#replayed.shift()
      return undefined
    }
    const [next] = this.ahead
    if (next?.paneId === visit.paneId) {
      this.ahead.shift()
      return this.#confirm(next)
    }
    return this.#confirm({ ...visit, at: Math.min(visit.at, next?.at ?? Infinity) })
  }

  /** Ends any replay and confirms what is ahead. For when events have stopped coming, so that none will confirm it. */
  drained(): void {
    if (this.#replayed) this.ahead = newsInReplay(this.#replayed, this.ahead, this.#confirmed?.paneId)
    this.#replayed = undefined
    this.flush()
  }

  /** Confirms what polls have found. An unfinished replay is left out, because all of it may be old. */
  flush(): void {
    // One at a time, so that whoever hears of an earlier visit still finds the latest.
    for (let visit; (visit = this.ahead.shift());) this.#confirm(visit)
  }

  #confirm(visit: Visit): Visit | undefined {
    if (samePlace(this.#confirmed, visit)) return undefined
    this.#confirmed = visit
    this.#onConfirmed(visit)
    return visit
  }
}
