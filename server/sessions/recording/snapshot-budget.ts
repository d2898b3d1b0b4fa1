import { TokenBucket } from '../../timing/token-bucket.js'

const share = 0.01
/** Longer than this, herdr was busy with something else. */
const dearestCallMs = 60
/** Lets the events of one pass arrive, so that one snapshot serves them all. */
const shortestWaitMs = 5
const longestWaitMs = 2000

/** Holds snapshots, which block herdr, to about 1% of its time, with a reserve for bursts of change. */
export class SnapshotBudget {
  readonly #ms = new TokenBucket({ reserve: 250, perSecond: share * 1000 })

  spend(ms: number): void {
    this.#ms.spend(Math.min(ms, dearestCallMs, this.#ms.balance + longestWaitMs * share))
  }

  waitMs(): number {
    return Math.max(shortestWaitMs, -this.#ms.balance / share)
  }
}
