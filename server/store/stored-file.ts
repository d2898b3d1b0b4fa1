import { Low, type Adapter } from 'lowdb'
import pLimit from 'p-limit'

export class ClosedFile extends Error {}

/** One lowdb document whose memory never runs ahead of its file. */
export class StoredFile<Data> {
  /** Why the last write failed, until one succeeds. */
  writeFailure?: unknown
  readonly #db: Low<Data>
  readonly #inTurn = pLimit(1)
  readonly #onChange: (isWritten: boolean) => void
  #closed = false

  constructor(adapter: Adapter<Data>, data: Data, onChange: (isWritten: boolean) => void) {
    this.#db = new Low(adapter, data)
    this.#onChange = onChange
  }

  get data(): Data {
    return this.#db.data
  }

  /**
   * `change` must leave its argument as it is. Returning that same object writes nothing.
   * `onStored` runs in the same turn that publishes the result, so nothing can read in between.
   */
  commit(change: (current: Data) => Data, onStored?: () => void): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#closed)
        throw new ClosedFile('The store is closed: the partition has been deleted, or retrace is stopping.')
      const next = change(this.#db.data)
      const changed = next !== this.#db.data
      if (changed) await this.#write(next)
      this.#db.data = next
      onStored?.()
      if (changed) this.#onChange(true)
    })
  }

  /** For a change that opening the file would make anyway. It therefore holds even if it cannot be written yet. */
  commitEvenIfUnwritten(change: (current: Data) => Data): Promise<void> {
    return this.#inTurn(async () => {
      const next = change(this.#db.data)
      const isWritten =
        !this.#closed &&
        (await this.#write(next).then(
          () => true,
          () => false,
        ))
      this.#db.data = next
      this.#onChange(isWritten)
    })
  }

  /** Finishes the commits asked for so far and refuses later ones. */
  close(): Promise<void> {
    return this.#inTurn(() => {
      this.#closed = true
    })
  }

  reopen(): void {
    this.#closed = false
  }

  async #write(data: Data): Promise<void> {
    try {
      await this.#db.adapter.write(data)
      this.writeFailure = undefined
    } catch (error) {
      this.writeFailure = error
      throw error
    }
  }
}
