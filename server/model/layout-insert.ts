import { firstLeafOf, keepLeaves, leavesOf, type Layout, type Split } from './layout.js'

/** One pane going back into a tab: `split` replaces the subtree that is its other side. */
export interface Insertion {
  paneId: string
  split: Split
}

const isLeaf = (layout: Layout, paneId: string) => 'paneId' in layout && layout.paneId === paneId

function parentOf(layout: Layout, paneId: string): Split | undefined {
  if ('paneId' in layout) return undefined
  if (isLeaf(layout.first, paneId) || isLeaf(layout.second, paneId)) return layout
  return parentOf(layout.first, paneId) ?? parentOf(layout.second, paneId)
}

function smallestCovering(layout: Layout, paneIds: string[]): Layout {
  if ('paneId' in layout) return layout
  const side = [layout.first, layout.second].find((side) =>
    paneIds.every((id) => leavesOf(side).includes(id)),
  )
  return side ? smallestCovering(side, paneIds) : layout
}

function replace(layout: Layout, old: Layout, replacement: Layout): Layout {
  if (layout === old) return replacement
  if ('paneId' in layout) return layout
  return {
    ...layout,
    first: replace(layout.first, old, replacement),
    second: replace(layout.second, old, replacement),
  }
}

/** Puts a pane back beside its nearest surviving neighbours in `former`, or on the right if it has none. */
export function insertPane(
  layout: Layout,
  paneId: string,
  former: Layout,
): { layout: Layout; insertion: Insertion } {
  const present = new Set([paneId, ...leavesOf(layout)])
  const survivors = keepLeaves(former, (id) => present.has(id))
  const parent = survivors && parentOf(survivors, paneId)
  const wasFirst = parent !== undefined && isLeaf(parent.first, paneId)
  const other = parent ? smallestCovering(layout, leavesOf(wasFirst ? parent.second : parent.first)) : layout
  const [first, second] = wasFirst ? [{ paneId }, other] : [other, { paneId }]
  const split = { direction: parent?.direction ?? 'right', ratio: parent?.ratio ?? 0.5, first, second }
  return { layout: replace(layout, other, split), insertion: { paneId, split } }
}

/** The splits that grow a tree from its first leaf, in order: each puts `paneId` second beside `beside`. */
export function splitSequence(layout: Layout): { paneId: string; beside: string; cut: Split }[] {
  if ('paneId' in layout) return []
  const step = { paneId: firstLeafOf(layout.second), beside: firstLeafOf(layout.first), cut: layout }
  return [step, ...splitSequence(layout.first), ...splitSequence(layout.second)]
}
