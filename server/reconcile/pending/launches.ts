import { observedPanes, type Observation } from '../../model/observation.js'
import type { Pane, Records } from '../../model/records.js'
import { assignKey } from '../../model/tab-keys.js'
import { panesIn } from '../../model/tree.js'
import type { Identities } from '../identity/within-run.js'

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
