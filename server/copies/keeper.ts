// What the server asks of its worker for copies.
import { setTimeout as delay } from 'node:timers/promises'
import { tryFileLock } from '../../common/file-lock.js'
import type { Account } from '../agents/messages.js'
import { lowerPriority } from '../search/priority.js'
import type { Steps } from './comparing.js'
import { expiringIn, spaceForAllIn } from './forecast.js'
import { CopyRound, type RoundOrder, type RoundReport } from './round.js'

const longestStepMs = 250
/** Of the processor's time. A busy machine would starve a short round that gave way. */
const longRoundMs = 500

export class Keeper {
  #round?: CopyRound
  #steps?: Steps
  #usedBefore?: NodeJS.CpuUsage
  #isLocked = false
  #hasGivenWay = false

  constructor(private readonly folder: string) {}

  /** Returns the folders that the round concerns, if the server has to judge them. */
  async plan(order: RoundOrder, withFolders: boolean): Promise<string[]> {
    // The worker of a server that was killed may still be finishing its step.
    while (!(this.#isLocked ||= tryFileLock(`${this.folder}.lock`) !== undefined)) await delay(20)
    this.#round = new CopyRound(this.folder, order)
    this.#steps = undefined
    this.#usedBefore = process.cpuUsage()
    return withFolders ? this.#round.folders() : []
  }

  /** Goes on for a moment, and has a `report` once the round is over. With `givesWay`, a long one lowers its priority for good. */
  work(hidden: string[], givesWay: boolean): { bytes: number; report?: RoundReport; hasGivenWay: boolean } {
    if (!this.#round) throw new Error('Its worker has ended.')
    const [{ report }, steps] = [this.#round, (this.#steps ??= this.#round.run(hidden))]
    const endsAt = performance.now() + longestStepMs
    let isOver = false
    while (!isOver && performance.now() < endsAt) isOver = steps.next().done ?? false
    if (!isOver && givesWay && process.cpuUsage(this.#usedBefore).user / 1000 > longRoundMs) {
      lowerPriority()
      this.#hasGivenWay = true
    }
    return { bytes: report.bytes, report: isOver ? report : undefined, hasGivenWay: this.#hasGivenWay }
  }

  expiring(accounts: Account[], withinDays: number, withFolders: boolean) {
    return expiringIn(this.folder, accounts, withinDays, withFolders)
  }

  spaceForAll(accounts: Account[]) {
    return spaceForAllIn(accounts)
  }
}
