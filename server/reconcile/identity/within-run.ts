import { observedPanes, type Observation } from '../../model/observation.js'
import type { HerdrRecords } from '../../model/records.js'
import { openPanes } from '../../model/tree.js'
import type { HerdrPane, HerdrTab, HerdrWorkspace } from '../../model/workspace.js'

/** Which record each thing in an observation is, by herdr id. Whatever is not named here is new. */
export interface Identities {
  workspaces: Map<string, HerdrWorkspace>
  tabs: Map<string, HerdrTab>
  panes: Map<string, HerdrPane>
  /** Panes that came back with another process in them. */
  restarted: Set<HerdrPane>
  /** Workspaces that the holder of their old id resembles, in whole or in part. */
  resembling: Set<HerdrWorkspace>
  /** A new herdr has taken over the old one's processes. */
  isHandoff?: boolean
}

export function isSameRun(
  records: HerdrRecords,
  observation: Pick<Observation, 'incarnation' | 'workspaces'>,
): boolean {
  if (records.run.incarnation === observation.incarnation) return true
  const known = new Set(openPanes(records).map(({ pane }) => pane.terminalId))
  return observedPanes(observation.workspaces).some((pane) => known.has(pane.terminalId))
}

/** Within a run a pane is its terminal, and herdr gives no container's id out twice. */
export function identifyWithinRun(records: HerdrRecords, observation: Observation): Identities {
  const places = openPanes(records)
  const byTerminal = new Map(places.map(({ pane }) => [pane.terminalId, pane]))
  const identities = emptyIdentities()
  for (const { workspace, tab } of places) {
    identities.workspaces.set(workspace.herdrId, workspace)
    identities.tabs.set(tab.herdrId, tab)
  }
  for (const observed of observedPanes(observation.workspaces)) {
    const pane = byTerminal.get(observed.terminalId)
    if (pane) identities.panes.set(observed.herdrId, pane)
  }
  return identities
}

export function emptyIdentities(): Identities {
  return {
    workspaces: new Map(),
    tabs: new Map(),
    panes: new Map(),
    restarted: new Set(),
    resembling: new Set(),
  }
}
