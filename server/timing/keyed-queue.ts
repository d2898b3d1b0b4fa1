/** Runs work one at a time per name, and keeps nothing for names that are at rest. */
export class KeyedQueue {
  readonly #latest = new Map<string, Promise<unknown>>()

  take<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (this.#latest.get(name) ?? Promise.resolve()).then(work, work)
    this.#latest.set(name, turn)
    return turn.finally(() => this.#latest.get(name) === turn && this.#latest.delete(name))
  }
}
