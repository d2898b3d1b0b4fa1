import { Low, type Adapter } from 'lowdb'
import pLimit from 'p-limit'

export class ClosedFile extends Error {}

/** Reads a lowdb document, which is `empty` if there is no file yet. */
export async function readDb<Data>(adapter: Adapter<Data>, empty: Data): Promise<Low<Data>> {
  const db = new Low(adapter, empty)
  await db.read()
  return db
}

/** One lowdb document. Changes take turns, and each is written before anyone can read it. */
export class StoredFile<Data> {
  /** Why the last write failed, until one succeeds. */
  writeFailure?: unknown
  #db: Low<Data>
  readonly #inTurn = pLimit(1)
  readonly #onChange: (isWritten: boolean) => void
  #closed = false

  constructor(db: Low<Data>, onChange: (isWritten: boolean) => void) {
    this.#db = db
    this.#onChange = onChange
  }

  get data(): Data {
    return this.#db.data
  }

  /**
   * Stores the data that `change` returns, and resolves with its result. `change` must leave its argument as
   * it is, and returning that same object writes nothing. `onStored` runs just as the data becomes readable.
   */
  update<Result>(
    change: (current: Data) => { data: Data; result: Result },
    onStored?: () => void,
  ): Promise<Result> {
    return this.#inTurn(async () => {
      if (this.#closed)
        throw new ClosedFile('The store is closed: the partition has been deleted, or retrace is stopping.')
      const { data, result } = change(this.data)
      const isChanged = data !== this.data
      if (isChanged) this.#db = await this.#written(data)
      onStored?.()
      if (isChanged) this.#onChange(true)
      return result
    })
  }

  /** `update`, for a change that has no result. */
  commit(change: (current: Data) => Data, onStored?: () => void): Promise<void> {
    return this.update((current) => ({ data: change(current), result: undefined }), onStored)
  }

  /** Only for a change that the next start would make from the file anyway, so that it may hold while the disk is full. */
  commitEvenIfUnwritten(change: (current: Data) => Data): Promise<void> {
    return this.#inTurn(async () => {
      const data = change(this.data)
      const written = this.#closed ? undefined : await this.#written(data).catch(() => undefined)
      this.#db = written ?? new Low(this.#db.adapter, data)
      this.#onChange(written !== undefined)
    })
  }

  /** Finishes the changes asked for so far and refuses later ones. */
  close(): Promise<void> {
    return this.#inTurn(() => {
      this.#closed = true
    })
  }

  reopen(): void {
    this.#closed = false
  }

  /** lowdb writes what it holds, so a change goes into a second one, and a failed write leaves the first as it was. */
  async #written(data: Data): Promise<Low<Data>> {
    const db = new Low(this.#db.adapter, data)
    try {
      await db.write()
      this.writeFailure = undefined
      return db
    } catch (error) {
      this.writeFailure = error
      throw error
    }
  }
}
