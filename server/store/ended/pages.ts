// The ended items are spread over small documents, the pages, which one more document lists. Only a migration
// changes one: any other page that would change is replaced by one with a new name.
import { randomBytes } from 'node:crypto'
import { Type } from 'typebox'
import { isSameJson } from '../../model/json.js'
import { HerdrRecordsSchema, RecordsSchema, type Records } from '../../model/records.js'
import { indexed } from '../../model/versions.js'
import type { Format } from '../format.js'
import { pastOfPages } from '../migrations.js'
import { endedItemsOf, repeatMark, type EndedItem } from './items.js'

export interface Page {
  name: string
  items: EndedItem[]
}

export interface Paging {
  /** The name of the document that lists the pages. There is none while nothing has ended. */
  index?: string
  pages: Page[]
}

export const noPages: Paging = { pages: [] }

const mostItems = 32
/** A page that shrinks below this gives its items to the last one. */
const fewestItems = 8

export const DocumentNameSchema = Type.String({ pattern: '^[\\da-f]{16}$' })

const newName = () => randomBytes(8).toString('hex')

export const indexFormat: Format<{ pages: string[] }> = {
  schema: Type.Object({ pages: Type.Array(DocumentNameSchema, { maxItems: 100_000 }) }),
  migrations: {},
}

function pageFormatOf({
  properties,
}: typeof RecordsSchema | typeof HerdrRecordsSchema): Format<Pick<Page, 'items'>> {
  const { workspaces, losses, forgotten, conversations, imported } = properties
  const { tabs, documents } = workspaces.items.properties
  const { panes } = tabs.items.properties
  const lists = { panes, tabs, workspaces, documents, losses, forgotten, conversations, imported }
  const link = Type.Optional(Type.String())
  const items = Object.entries(lists).map(([list, { items: value }]) =>
    Type.Object({ list: Type.Literal(list), key: Type.String(), parent: link, after: link, value }),
  )
  return { schema: Type.Object({ items: Type.Array(Type.Union(items)) }), ...pastOfPages }
}

export const pageFormats: Record<Records['kind'], Format<Pick<Page, 'items'>>> = {
  herdr: pageFormatOf(HerdrRecordsSchema),
  application: pageFormatOf(RecordsSchema),
}

export const indexOf = ({ pages }: Paging) => ({ pages: pages.map(({ name }) => name) })

export const itemsIn = ({ pages }: Paging) => pages.flatMap(({ items }) => items)

const keysIn = indexed((items: EndedItem[]) =>
  items.some(({ key }) => key.endsWith(repeatMark)) ? undefined : new Set(items.map(({ key }) => key)),
)

/** For a small change this is far quicker than reading the items. A page with a repeated key always counts. */
function mayHoldAny(items: EndedItem[], keys: string[]): boolean {
  const own = keys.length < mostItems && keysIn(items)
  return !own || keys.some((key) => own.has(key))
}

/** The pages of `records`, after `previous`. Given the records that those hold, it looks only at what differs. */
export function pagingOf(records: Records, previous: Paging, held?: Records): Paging {
  if (held) {
    const [stale, fresh] = [endedItemsOf(held, records), endedItemsOf(records, held)]
    const keys = [...stale.keys(), ...fresh.keys()]
    const isRepeated = ({ key }: EndedItem) => key.endsWith(repeatMark) || (fresh.has(key) && !stale.has(key))
    const touched = new Set(previous.pages.filter(({ items }) => mayHoldAny(items, keys)))
    if (![...touched].some(({ items }) => items.some(isRepeated)))
      return repage(previous, fresh, ({ key }) => stale.has(key), touched)
  }
  return repage(previous, endedItemsOf(records), () => true)
}

/** Replaces the stale items by `unplaced`, which it empties, and keeps every page of `previous` that still holds. */
function repage(
  previous: Paging,
  unplaced: Map<string, EndedItem>,
  isStale: (item: EndedItem) => boolean,
  touched?: Set<Page>,
): Paging {
  const pages: Page[] = []
  const loose: EndedItem[] = []
  const renewed = (item: EndedItem) => {
    if (!isStale(item)) return item
    const fresh = unplaced.get(item.key)
    unplaced.delete(item.key)
    return fresh ?? []
  }
  for (const page of previous.pages) {
    const items =
      (touched?.has(page) ?? true) && page.items.some(isStale) ? page.items.flatMap(renewed) : page.items
    if (isSameJson(items, page.items)) pages.push({ name: page.name, items })
    else if (items.length >= fewestItems) pages.push({ name: newName(), items })
    else loose.push(...items)
  }

  const added = loose.concat([...unplaced.values()])
  const last = pages.at(-1)
  if (added.length > 0 && last && last.items.length < mostItems) added.unshift(...(pages.pop()?.items ?? []))
  for (let start = 0; start < added.length; start += mostItems)
    pages.push({ name: newName(), items: added.slice(start, start + mostItems) })

  if (pages.length === 0) return noPages
  return { index: isSameJson(indexOf({ pages }), indexOf(previous)) ? previous.index : newName(), pages }
}
