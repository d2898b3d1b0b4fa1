// What has ended, as a flat set of items. Each names its parent and the sibling before it, so that adding or
// removing one changes one other at most, and reordering what is open changes none.
import { isSameJson } from '../../model/json.js'
import type { Records } from '../../model/records.js'
import { isOpen } from '../../model/tree.js'
import type { Tab, Workspace } from '../../model/workspace.js'

/** The type of each list's members. A workspace or tab is stored without its children. */
interface EndedMembers {
  workspaces: Workspace
  tabs: Tab
  panes: Tab['panes'][number]
  documents: NonNullable<Workspace['documents']>[number]
  losses: Records['losses'][number]
  forgotten: Records['forgotten'][number]
  conversations: Records['conversations'][number]
  imported: string
}

export type EndedList = keyof EndedMembers

export interface EndedItem<Name extends EndedList = EndedList> {
  list: Name
  /** Unique in the partition. A record's is its id. */
  key: string
  parent?: string
  after?: string
  value: EndedMembers[Name]
}

type TreeList = 'workspaces' | 'tabs' | 'panes' | 'documents'

const idOf = (member: string | { id: string }) => (typeof member === 'string' ? member : member.id)

type EndedRow = EndedMembers[TreeList][]

/** Is added to a key that is taken. */
export const repeatMark = '+'

/** Most rows differ in a record or two, which would not repay an index. */
const scansBeforeIndex = 8

/** Gives the position of an id in the row, or -1. */
function positionsIn(row: EndedRow): (id: string) => number {
  let scans = 0
  let positions: Map<string, number> | undefined
  return (id) =>
    scans++ < scansBeforeIndex
      ? row.findIndex((record) => record.id === id)
      : ((positions ??= new Map(row.map((record, position) => [record.id, position]))).get(id) ?? -1)
}

const lists = ['losses', 'forgotten', 'conversations', 'imported'] as const

/** All that `openPartOf` leaves out, by key. Given `other`, it may skip the items that are the very same there. */
export function endedItemsOf(records: Records, other?: Records): Map<string, EndedItem> {
  const items = new Map<string, EndedItem>()
  const add = (item: EndedItem) => {
    // Ids are unique, but nothing may be lost if one is not.
    while (items.has(item.key)) item.key += repeatMark
    items.set(item.key, item)
    return item.key
  }

  const addRow = (
    list: TreeList,
    row: EndedRow,
    theirs: EndedRow = [],
    parent?: string,
    isInEnded = false,
  ) => {
    let after: string | undefined
    let position = -1
    const positionOf = positionsIn(theirs)
    for (let index = 0, record; (record = row[index]); index++) {
      const { id, state } = record
      position = theirs[position + 1]?.id === id ? position + 1 : positionOf(id)
      const isSame = theirs[position] === record && theirs[position - 1]?.id === after
      const hasEnded = isInEnded || !isOpen(record)
      if (isSame) {
        // Comparing references leaves the records of a long history unread.
        for (; row[index + 1] && row[index + 1] === theirs[position + 1]; index++) position++
        after = row[index]?.id
        continue
      }
      after = hasEnded ? add({ list, key: id, parent, after, value: withoutChildren(record) }) : id
      // Whether an open child counts as ended depends on its parent's state.
      const twin = (theirs[position]?.state === state ? theirs[position] : {}) as Partial<
        Record<TreeList, EndedRow>
      >
      if ('panes' in record) addRow('panes', record.panes, twin.panes, after, hasEnded)
      if (!('tabs' in record)) continue
      addRow('tabs', record.tabs, twin.tabs, after, hasEnded)
      addRow('documents', record.documents ?? [], twin.documents, after, hasEnded)
    }
  }
  addRow('workspaces', records.workspaces, other?.workspaces)

  for (const list of lists) {
    if (other && isSameJson(records[list], other[list])) continue
    let after: string | undefined
    for (const value of records[list] ?? [])
      after = add({ list, key: `${list} ${idOf(value)}`, after, value })
  }
  return items
}

function withoutChildren(record: EndedMembers[TreeList]): EndedMembers[TreeList] {
  if ('tabs' in record) return { ...record, tabs: [], documents: record.documents && [] }
  return 'panes' in record ? { ...record, panes: [] } : record
}

/** The reverse of `endedItemsOf`. If items are missing, their children go too, and their followers come last. */
export function withEndedItems<Kept extends Records>(open: Kept, items: EndedItem[]): Kept {
  const rows = new Map<string, EndedItem[]>()
  for (const item of items) {
    const name = `${item.list} ${item.parent}`
    if (rows.get(name)?.push(item) === undefined) rows.set(name, [item])
  }

  const fill = <Name extends EndedList>(
    list: Name,
    parent: string | undefined,
    present: EndedMembers[Name][] = [],
  ) => {
    const name = `${list} ${parent}`
    const ended = (rows.get(name) ?? []) as EndedItem<Name>[]
    rows.delete(name)
    return inOrder(
      present.map((value) => ({ list, key: idOf(value), value })),
      ended,
    )
  }
  const valuesOf = <Name extends EndedList>(row: EndedItem<Name>[]) => row.map(({ value }) => value)
  const fillTab = ({ key, value }: EndedItem<'tabs'>) => ({
    ...value,
    panes: valuesOf(fill('panes', key, value.panes)),
  })
  const fillWorkspace = ({ key, value }: EndedItem<'workspaces'>) => ({
    ...value,
    tabs: fill('tabs', key, value.tabs).map(fillTab),
    documents: value.documents && valuesOf(fill('documents', key, value.documents)),
  })

  const imported = valuesOf(fill('imported', undefined, open.imported))
  return {
    ...open,
    workspaces: fill('workspaces', undefined, open.workspaces).map(fillWorkspace),
    losses: valuesOf(fill('losses', undefined, open.losses)),
    forgotten: valuesOf(fill('forgotten', undefined, open.forgotten)),
    conversations: valuesOf(fill('conversations', undefined, open.conversations)),
    imported: imported.length > 0 ? imported : undefined,
  }
}

function inOrder<Sibling extends Pick<EndedItem, 'key' | 'after'>>(
  present: Sibling[],
  ended: Sibling[],
): Sibling[] {
  const byLeader = new Map(ended.map((item) => [item.after, item]))
  const placed = new Set<Sibling>()
  const placeFrom = (first: Sibling | undefined) => {
    for (let item = first; item && !placed.has(item); item = byLeader.get(item.key)) placed.add(item)
  }
  for (const first of [byLeader.get(undefined), ...present, ...ended]) placeFrom(first)
  return [...placed]
}
