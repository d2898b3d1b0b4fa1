import { insertPane } from '../../model/layout-insert.js'
import type { Identities } from '../identity/within-run.js'
import { labelOf } from '../../model/labels.js'
import { leavesOf } from '../../model/layout.js'
import type { Observation, ObservedPane, ObservedTab, ObservedWorkspace } from '../../model/observation.js'
import type { AnyRecord, Pane, Records, Tab, Workspace } from '../../model/records.js'
import type { PendingPane, PendingTab, PendingWorkspace } from '../../model/pending.js'
import { everyRecord, isOpen } from '../../model/tree.js'

/**
 * Gives the newcomers that we created the identities they were created for. herdr's replies say which
 * they are; where a reply was lost, the newcomer with the planned name, place and directory is taken.
 */
export function adoptRestored(next: Records, observation: Observation, identities: Identities): void {
  const { revival = [] } = next
  delete next.revival
  const records = new Map(
    revival.length > 0 ? everyRecord(next).map(({ record }) => [record.id, record]) : [],
  )
  const { created } = observation

  /** A record that retention or `forget` has dropped can still come back from a save. */
  const revive = <Revived extends AnyRecord>(id: string) => {
    next.forgotten = next.forgotten.filter((tombstone) => tombstone.id !== id)
    return Object.assign(records.get(id) ?? { id, revision: 0 }, { state: 'open' }) as Revived
  }

  /** Where a planned container is: where it already was, else where herdr said, else the first that fits. */
  const locate = <Observed extends { herdrId: string }>(
    id: string,
    known: Map<string, AnyRecord>,
    candidates: Observed[],
    fits: (newcomer: Observed, position: number) => boolean,
  ) => {
    const record = records.get(id)
    if (record && isOpen(record)) return candidates.find(({ herdrId }) => known.get(herdrId) === record)
    const isUnclaimed = ({ herdrId }: Observed) => !known.has(herdrId) && !created.has(herdrId)
    return (
      candidates.find(({ herdrId }) => created.get(herdrId) === id) ??
      candidates.find((candidate, position) => isUnclaimed(candidate) && fits(candidate, position))
    )
  }

  const startsLike = (observed: ObservedTab | undefined, planned: PendingTab | undefined) => {
    const [pane] = observed?.panes ?? []
    return !!pane && !identities.panes.has(pane.herdrId) && pane.reportedCwd === planned?.panes[0]?.cwd
  }
  // A label may be set only after the creation, so its absence rules nothing out.
  const namedLike = (
    { label, customLabel }: Pick<Tab, 'label' | 'customLabel'>,
    planned: { label?: string },
  ) => !customLabel || label === planned.label

  const adoptPanes = (planned: PendingTab, observed: ObservedTab, stayingBehind: Pane[]) => {
    const newcomers = observed.panes.filter(({ herdrId }) => !identities.panes.has(herdrId))
    const order = leavesOf(planned.layout)
    const expected = planned.panes
      .slice(0, newcomers.length)
      .sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id))
    const plannedAs = ({ herdrId, reportedCwd }: ObservedPane, index: number): PendingPane | undefined => {
      if (created.has(herdrId)) return planned.panes.find(({ id }) => id === created.get(herdrId))
      const guess = expected[index]
      return guess?.cwd === reportedCwd && ![...created.values()].includes(guess?.id ?? '')
        ? guess
        : undefined
    }
    newcomers.forEach((newcomer, index) => {
      const pane = plannedAs(newcomer, index)
      const record = pane && records.get(pane.id)
      if (!pane || (record && isOpen(record))) return
      if (record) for (const other of stayingBehind) addToFormerLayout(other, record as Pane)
      const fresh = {
        reportedCwds: [],
        cwd: undefined,
        program: undefined,
        shellPid: undefined,
        interrupted: pane.lacks,
      }
      identities.panes.set(newcomer.herdrId, Object.assign(revive<Pane>(pane.id), fresh))
    })
  }

  const adoptTabs = (workspace: PendingWorkspace, observed: ObservedWorkspace) => {
    for (const planned of workspace.tabs) {
      const fits = (tab: ObservedTab, position: number) =>
        startsLike(tab, planned) && namedLike(labelOf.tab(tab, position), planned)
      const found = locate(planned.id, identities.tabs, observed.tabs, fits)
      if (!found) continue
      const tab = revive<Tab>(planned.id)
      // The tab's tree is about to be replaced, and panes that stay behind need it to return later.
      const ended = records.has(tab.id) ? tab.panes.filter((pane) => !isOpen(pane)) : []
      for (const pane of ended) pane.formerLayout ??= tab.layout
      identities.tabs.set(found.herdrId, tab)
      adoptPanes(planned, found, ended)
    }
  }

  for (const planned of revival) {
    const fits = (workspace: ObservedWorkspace) =>
      startsLike(workspace.tabs[0], planned.tabs[0]) && namedLike(labelOf.workspace(workspace), planned)
    const found = locate(planned.id, identities.workspaces, observation.workspaces, fits)
    if (!found) continue
    identities.workspaces.set(found.herdrId, revive<Workspace>(planned.id))
    adoptTabs(planned, found)
  }
}

/** A pane that ended later has no memory of one that ended earlier, yet must now find its place beside it. */
function addToFormerLayout(pane: Pane, returning: Pane): void {
  if (!pane.formerLayout || !returning.formerLayout || leavesOf(pane.formerLayout).includes(returning.id))
    return
  pane.formerLayout = insertPane(pane.formerLayout, returning.id, returning.formerLayout).layout
}
