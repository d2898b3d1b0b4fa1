import { isoTime } from '../../http/schemas.js'
import { findRecord, isOpen } from '../../model/tree.js'
import { inOrder, type UnreadItem } from '../../model/unread.js'
import type { Partition } from '../../store/partition.js'
import type { UnplacedEntry } from './schemas.js'

/** Returns what gives an entry of the partition its state. A closed pane's shows on the tab or workspace that it closed with. */
export function unreadStatesIn({ records, unread }: Partition): (entry: UnplacedEntry) => void {
  const byId = new Map<string | undefined, UnreadItem>()
  for (const item of inOrder(unread.data.items).reverse()) {
    const place = item.transcriptId ? undefined : findRecord(records.data, item.paneId)
    const holders = place?.kind === 'pane' ? [place.tab, place.workspace].filter((each) => !isOpen(each)) : []
    for (const id of [item.transcriptId ?? item.paneId, ...holders.map((each) => each.id)]) byId.set(id, item)
  }
  return (entry) => {
    const item = byId.get(entry.transcriptId) ?? byId.get(entry.id)
    if (item) Object.assign(entry, { unread: item.state, unreadSince: isoTime(item.since) })
  }
}
