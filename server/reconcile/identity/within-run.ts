import { panesIn, type Observation } from '../../model/observation.js'
import type { Pane, Records, Tab, Workspace } from '../../model/records.js'
import { openSeats } from '../../model/tree.js'

/** Which record each thing in an observation is, by herdr id. Whatever is not named here is new. */
export interface Identities {
  workspaces: Map<string, Workspace>
  tabs: Map<string, Tab>
  panes: Map<string, Pane>
  /** Panes that came back with another process in them. */
  restarted: Set<Pane>
  /** Workspaces that the holder of their old id resembles, in whole or in part. */
  resembling: Set<Workspace>
  /** A new herdr has taken over the old one's processes. */
  isHandoff?: boolean
}

export function isSameRun(
  records: Records,
  observation: Pick<Observation, 'incarnation' | 'workspaces'>,
): boolean {
  if (records.run.incarnation === observation.incarnation) return true
  const known = new Set(openSeats(records).map(({ pane }) => pane.terminalId))
  return panesIn(observation.workspaces).some((pane) => known.has(pane.terminalId))
}

/** Within a run a pane is its terminal, and herdr gives no container's id out twice. */
export function identifyWithinRun(records: Records, observation: Observation): Identities {
  const seats = openSeats(records)
  const byTerminal = new Map(seats.map(({ pane }) => [pane.terminalId, pane]))
  const identities = nobody()
  for (const { workspace, tab } of seats) {
    identities.workspaces.set(workspace.herdrId, workspace)
    identities.tabs.set(tab.herdrId, tab)
  }
  for (const observed of panesIn(observation.workspaces)) {
    const pane = byTerminal.get(observed.terminalId)
    if (pane) identities.panes.set(observed.herdrId, pane)
  }
  return identities
}

export function nobody(): Identities {
  return {
    workspaces: new Map(),
    tabs: new Map(),
    panes: new Map(),
    restarted: new Set(),
    resembling: new Set(),
  }
}
