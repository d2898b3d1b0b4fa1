import type { Loss, Pane, Records } from './records.js'
import { isOpen, panesIn, type PanePlace } from './tree.js'

/** A pane is part of a loss by having ended in it, or by having been interrupted. */
export const lossIdOf = (pane: Pane) => (isOpen(pane) ? pane.interrupted : pane)?.lossId

export function panesOfLoss(records: Records, { id }: Loss): PanePlace[] {
  return panesIn(records.workspaces).filter(({ pane }) => lossIdOf(pane) === id)
}
