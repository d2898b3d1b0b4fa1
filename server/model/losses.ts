import type { Loss } from './records.js'
import { isOpen, panesIn, type Holder, type PanePlace } from './tree.js'
import type { Pane, Workspace } from './workspace.js'

/** A pane is part of a loss by having ended in it, or by having been interrupted. */
export const lossIdOf = (pane: Pane) => (isOpen(pane) ? pane.interrupted : pane)?.lossId

export function panesOfLoss<Tree extends Workspace>(
  { workspaces }: Holder<Tree>,
  { id }: Loss,
): PanePlace<Tree>[] {
  return panesIn(workspaces).filter(({ pane }) => lossIdOf(pane) === id)
}
