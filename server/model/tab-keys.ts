import type { Identities } from '../reconcile/identity/within-run.js'
import { observedPanes, type Observation } from './observation.js'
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

/** Gives each pane that we launched its key. One launched in place of an idle shell takes over that shell's record. */
export function adoptLaunched(
  next: Records,
  { workspaces, created }: Observation,
  identities: Identities,
): void {
  const { openings = [] } = next
  delete next.openings
  for (const { key, paneId, label } of openings) {
    const newcomers = observedPanes(workspaces).filter(({ herdrId }) => !identities.panes.has(herdrId))
    const wasAnswered = [...created.values()].includes(paneId)
    const launched = newcomers.find((pane) =>
      wasAnswered ? created.get(pane.herdrId) === paneId : pane.label === label,
    )
    if (!launched) continue

    const replaced = panesIn(next.workspaces).find(({ pane }) => pane.id === paneId)?.pane
    for (const [herdrId, pane] of identities.panes) if (pane === replaced) identities.panes.delete(herdrId)
    const fresh = {
      reportedCwds: [],
      cwd: undefined,
      program: undefined,
      shellPid: undefined,
      interrupted: undefined,
    }
    const pane = Object.assign(replaced ?? { id: paneId, revision: 0 }, fresh) as Partial<Pane> as Pane
    assignKey(next, key, pane)
    identities.panes.set(launched.herdrId, pane)
  }
}
