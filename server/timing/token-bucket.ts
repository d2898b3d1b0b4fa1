/** A reserve that refills at a steady rate. */
export class TokenBucket {
  readonly #reserve: number
  readonly #perMs: number
  #balance: number
  #updatedAt = performance.now()

  constructor({ reserve, perSecond }: { reserve: number; perSecond: number }) {
    this.#balance = this.#reserve = reserve
    this.#perMs = perSecond / 1000
  }

  get balance(): number {
    return Math.min(this.#reserve, this.#balance + (performance.now() - this.#updatedAt) * this.#perMs)
  }

  spend(amount: number): void {
    this.#balance = this.balance - amount
    this.#updatedAt = performance.now()
  }

  /** Spends it only if it is there. */
  take(amount = 1): boolean {
    if (this.balance < amount) return false
    this.spend(amount)
    return true
  }
}
