import { randomBytes } from 'node:crypto'
import { EventEmitter } from 'node:events'
import type { Static } from 'typebox'
import type { Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import { revisionText } from '../../model/records.js'
import { inOrder } from '../../model/unread.js'
import type { Partition } from '../../store/partition.js'
import type { Change as ChangeSchema } from './schemas.js'

export type Change = Static<typeof ChangeSchema>
export type Show = NonNullable<Change['show']>

interface LoggedChange {
  number: number
  at: number
  uid: string
  change: Change
}

/** Of requests to show something, and of deletions. A partition's other changes are all one entry. */
const mostSingleEntries = 1000
/** An editor that the request itself has started is listening by then. */
const freshShowMs = 10_000

/** What has changed while this server has run, in a form that costs the same however much that is. */
export class ChangeLog extends EventEmitter<{ change: [Partition, Change] }> {
  readonly #context: Context
  readonly #run = randomBytes(5).toString('hex')
  readonly #latestByUid = new Map<string, LoggedChange>()
  readonly #singles: LoggedChange[] = []
  #count = 0
  /** A cursor from before this has missed an entry. */
  #oldest = 0

  constructor(context: Context) {
    super()
    this.setMaxListeners(0)
    this.#context = context
    context.catalog.on('changed', (partition) => this.#add(partition))
    context.sessions.on('status', (partition) => this.#add(partition))
  }

  get cursor(): string {
    return `${this.#run}.${this.#count}`
  }

  show(partition: Partition, show: Show): void {
    this.#add(partition, show)
  }

  /** Oldest first. With no cursor: each partition, and the requests to show something that have only just been made. */
  since(cursor: string | undefined, uid?: string): Change[] {
    const isWanted = (each: { uid: string }) => each.uid === (uid ?? each.uid)
    if (cursor === undefined) {
      const fresh = this.#singles.filter(({ at, change }) => change.show && Date.now() - at < freshShowMs)
      return [
        ...this.#context.catalog.all().filter(isWanted).map(changeOf),
        ...fresh.filter(isWanted).map(({ change }) => change),
      ]
    }
    const [run, count] = cursor.split('.')
    if (run !== this.#run || Number(count) < this.#oldest || Number(count) > this.#count)
      throw new Problem(
        'cursor_expired',
        `That cursor is ${run === this.#run ? 'too old' : 'from before the server started'}. Ask without one, and read again what you follow.`,
      )
    return [...this.#latestByUid.values(), ...this.#singles]
      .filter((entry) => entry.number > Number(count) && isWanted(entry))
      .sort((a, b) => a.number - b.number)
      .map(({ change }) => change)
  }

  #add(partition: Partition, show?: Show): void {
    const { uid } = partition
    const deleted = this.#context.catalog.find(uid) ? undefined : true
    const entry = {
      number: ++this.#count,
      at: Date.now(),
      uid,
      change: { ...changeOf(partition), show, deleted },
    }
    if (deleted) this.#latestByUid.delete(uid)
    if (show ?? deleted) this.#singles.push(entry)
    else this.#latestByUid.set(uid, entry)
    if (this.#singles.length > mostSingleEntries) this.#oldest = this.#singles.shift()?.number ?? 0
    this.emit('change', partition, entry.change)
  }
}

export const changeOf = ({ name, records, unread }: Partition): Change => ({
  partition: name,
  revision: revisionText(records.data),
  unread: inOrder(unread.data.items).length || undefined,
})
