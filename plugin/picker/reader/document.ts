import { bodyOf, type Schemas, type SlimClient } from '../../client/client.js'
import { itemRows, type Appearance } from '../../present/text/messages.js'
import type { Row } from '../../present/text/rows.js'

export type TextItem = Schemas['TextItem']
export type Side = 'earlier' | 'later'

/** A row of an item. It stays the same row when pages are added. */
export interface RowOfItem {
  item: TextItem
  row: number
}

export interface TextAddress {
  partition: string
  id: string
  of?: 'output'
}

type PagePlace = Partial<Record<'before' | 'from' | 'around', string>>

/** The pages of a text that have been fetched, which lie side by side. An item is laid out when it is first looked at. */
export class Document {
  items: TextItem[] = []
  /** Its cursors lead on from all the items. */
  page?: Schemas['TextPage']
  #look: Appearance = { width: 80 }
  #rows = new Map<TextItem, Row[]>()
  #indexes = new Map<TextItem, number>()
  #fetching: Partial<Record<Side, Promise<void>>> = {}

  constructor(
    private readonly client: SlimClient,
    private readonly address: TextAddress,
  ) {}

  get look(): Appearance {
    return this.#look
  }

  set look(look: Appearance) {
    this.#look = look
    this.#rows.clear()
  }

  /** Replaces all pages. With no place given, it takes the last. */
  async open(where: PagePlace = {}): Promise<void> {
    this.page = await this.#fetch(where)
    this.#fetching = {}
    this.#rows.clear()
    this.#set(this.page.items)
  }

  has(side: Side): boolean {
    return this.page?.[side] !== undefined
  }

  /** Adds a page. One that has failed is not asked for again. */
  extend(side: Side): Promise<void> {
    const { page } = this
    const cursor = page?.[side]
    if (!page || cursor === undefined) return Promise.resolve()
    return (this.#fetching[side] ??= this.#fetch(
      side === 'earlier' ? { before: cursor } : { from: cursor },
    ).then(({ items, [side]: next }) => {
      if (page !== this.page) return
      page[side] = next
      this.#fetching[side] = undefined
      // Headings and folded calls depend on their neighbours.
      for (const item of this.items) if (item.tools || item === this.items[0]) this.#rows.delete(item)
      this.#set(side === 'earlier' ? [...items, ...this.items] : [...this.items, ...items])
    }))
  }

  indexOf(item: TextItem): number {
    return this.#indexes.get(item) ?? 0
  }

  rowsOf(item: TextItem): Row[] {
    const rows =
      this.#rows.get(item) ??
      itemRows(this.items, this.indexOf(item), { ...this.#look, agent: this.page?.agent })
    this.#rows.set(item, rows)
    return rows
  }

  /** The rows from a spot on, up or down. An item that is not wanted is passed without being laid out. */
  *walk(
    from: RowOfItem,
    step: 1 | -1,
    isWanted?: (item: TextItem) => boolean,
  ): Generator<RowOfItem & { shown: Row }> {
    for (let index = this.indexOf(from.item), item; (item = this.items[index]); index += step) {
      const rows = isWanted?.(item) === false ? [] : this.rowsOf(item)
      const start = item === from.item ? from.row : step > 0 ? 0 : Infinity
      for (
        let row = step > 0 ? start : Math.min(start, rows.length - 1), shown;
        (shown = rows[row]);
        row += step
      )
        yield { item, row, shown }
    }
  }

  /** So many rows on, or as far as there are rows. */
  moved(from: RowOfItem, rows: number): RowOfItem {
    let [reached, left] = [from, Math.abs(rows)]
    for (reached of this.walk(from, rows < 0 ? -1 : 1)) if (left-- === 0) break
    return reached
  }

  #set(items: TextItem[]): void {
    this.items = items
    this.#indexes = new Map(items.map((item, index) => [item, index]))
  }

  #fetch(where: PagePlace) {
    // A pane may go on to another conversation meanwhile.
    const { partition, id, of } = {
      ...this.address,
      ...(this.page && { id: this.page.id, of: 'output' as const }),
    }
    const params = { path: { partition, id }, query: { ...where, of, tools: 'true' as const } }
    return bodyOf(this.client.GET('/v1/partitions/{partition}/records/{id}/text', { params }))
  }
}
