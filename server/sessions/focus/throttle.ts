import { TokenBucket } from '../../timing/token-bucket.js'

const holdMs = 200
/** History lists no more places than this. */
const mostHeld = 50

/**
 * Thins out a flood of focus events, each of which costs herdr a few calls. While they come faster than a person
 * moves or than the tracker works, only the latest for each pane is passed on. The order of places stays the same.
 */
export class FocusThrottle {
  readonly #bucket = new TokenBucket({ reserve: 64, perSecond: 15 })
  readonly #held = new Map<string, number>()
  readonly #pass: (herdrPaneId: string, at: number) => void
  readonly #backlog: () => number
  #timer?: NodeJS.Timeout

  constructor(pass: (herdrPaneId: string, at: number) => void, backlog: () => number) {
    this.#pass = pass
    this.#backlog = backlog
  }

  get isHolding(): boolean {
    return this.#held.size > 0
  }

  note(herdrPaneId: string, at: number): void {
    if (!this.isHolding && !this.#isBackedUp() && this.#bucket.take()) return this.#pass(herdrPaneId, at)
    this.#held.delete(herdrPaneId)
    this.#held.set(herdrPaneId, at)
    const [oldest = ''] = this.#held.keys()
    if (this.#held.size > mostHeld) this.#held.delete(oldest)
    this.#timer ??= setTimeout(() => (this.#isBackedUp() ? this.#timer?.refresh() : this.release()), holdMs)
  }

  release(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#bucket.take(this.#held.size)
    for (const [herdrPaneId, at] of this.#held) this.#pass(herdrPaneId, at)
    this.#held.clear()
  }

  #isBackedUp(): boolean {
    return this.#backlog() > 2 * mostHeld
  }
}
