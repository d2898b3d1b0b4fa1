import type { Pane, Records } from './records.js'
import { isOpen, panesIn, type PanePlace } from './tree.js'

const indexes = new WeakMap<Records, Map<string, PanePlace>>()

/** The open pane of each key. Not for drafts. */
export function keyedPanes(records: Records): Map<string, PanePlace> {
  let index = indexes.get(records)
  if (!index) {
    const open = panesIn(records.workspaces).filter(({ pane }) => isOpen(pane))
    index = new Map(open.flatMap((place) => place.pane.keys?.map((key) => [key, place] as const) ?? []))
    indexes.set(records, index)
  }
  return index
}

/** Takes the key from whichever pane has it, open or not, and gives it to `holder` if there is one. */
export function assignKey(next: Records, key: string, holder?: Pane): void {
  if (holder?.keys?.includes(key)) return
  for (const { pane } of panesIn(next.workspaces)) {
    if (pane.keys?.includes(key))
      pane.keys = pane.keys.length > 1 ? pane.keys.filter((other) => other !== key) : undefined
  }
  if (holder) holder.keys = [...(holder.keys ?? []), key]
}
