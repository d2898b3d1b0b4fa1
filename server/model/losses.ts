import type { Loss } from './records.js'
import { isOpen, panesIn, type Holder, type PanePlace } from './tree.js'
import { baseOf, indexed } from './versions.js'
import type { Pane, Workspace } from './workspace.js'

/** A pane is part of a loss by having ended in it, or by having been interrupted. */
export const lossIdOf = (pane: Pane) => (isOpen(pane) ? pane.interrupted : pane)?.lossId

function groupByLoss(workspaces: Workspace[]): Map<string, PanePlace[]> {
  const byLoss = new Map<string, PanePlace[]>()
  for (const place of panesIn(workspaces)) {
    const id = lossIdOf(place.pane)
    if (id && !byLoss.get(id)?.push(place)) byLoss.set(id, [place])
  }
  return byLoss
}

const groupOnce = indexed(groupByLoss)

/** Committed records are walked once, however many of their losses are asked about. */
export function panesOfLoss<Tree extends Workspace>(records: Holder<Tree>, { id }: Loss): PanePlace<Tree>[] {
  const byLoss = (baseOf(records) ? groupOnce : groupByLoss)(records.workspaces)
  return [...(byLoss.get(id) ?? [])] as PanePlace<Tree>[]
}
