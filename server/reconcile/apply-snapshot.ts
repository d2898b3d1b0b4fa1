import type { Identities } from './identity/within-run.js'
import { labelOf } from '../model/labels.js'
import { renameLeaves } from '../model/layout.js'
import type { Observation, ObservedPane, ObservedTab, ObservedWorkspace } from '../model/observation.js'
import { factsOf } from './pane-facts.js'
import {
  mintId,
  type AnyRecord,
  type Pane,
  type Records,
  type Tab,
  type Workspace,
} from '../model/records.js'
import { isOfThisStart, isOpen } from '../model/tree.js'

const formerIdsKept = 8

const opened = {
  state: 'open',
  ended: undefined,
  lossId: undefined,
  candidateId: undefined,
} as const

/** Gives the records herdr's shape: known records are updated where they now are, and the rest are minted. */
export function applySnapshot(
  next: Records,
  observation: Observation,
  identities: Identities,
  isSameStart: boolean,
): void {
  const formerIdsOf = (known: AnyRecord | undefined, herdrId: string) => {
    if (!known || !isSameStart || !isOfThisStart(next, known)) return undefined
    if (known.herdrId === herdrId || !known.herdrId) return known.formerHerdrIds
    return [known.herdrId, ...(known.formerHerdrIds ?? [])].slice(0, formerIdsKept)
  }

  const update = <Fields extends { herdrId: string }, Known extends AnyRecord>(
    known: Known | undefined,
    kind: string,
    fields: Fields,
  ) => {
    const formerHerdrIds = formerIdsOf(known, fields.herdrId)
    return Object.assign(known ?? { id: mintId(next, kind), revision: 0 }, opened, fields, {
      formerHerdrIds,
    })
  }

  const placePane = (observed: ObservedPane): Pane => {
    const known = identities.panes.get(observed.herdrId)
    return update(known, 'pane', { ...factsOf(observed, known), formerLayout: undefined })
  }

  const placeTab = (observed: ObservedTab, position: number): Tab => {
    const known = identities.tabs.get(observed.herdrId)
    const panes = observed.panes.map(placePane)
    const ids = new Map(panes.map((pane) => [pane.herdrId, pane.id]))
    return update(known, 'tab', {
      herdrId: observed.herdrId,
      ...labelOf.tab(observed, position, known),
      layout: renameLeaves(observed.layout, (herdrId) => ids.get(herdrId) ?? herdrId),
      zoomed: observed.zoomed,
      focusedPaneId: ids.get(observed.focusedHerdrPaneId),
      panes: keepEnded(known?.panes, panes),
    })
  }

  const placeWorkspace = (observed: ObservedWorkspace): Workspace => {
    const known = identities.workspaces.get(observed.herdrId)
    const tabs = observed.tabs.map(placeTab)
    return update(known, 'workspace', {
      herdrId: observed.herdrId,
      ...labelOf.workspace(observed, known),
      // A checkout that was deleted no longer says its branch, which is just when that is needed.
      worktree: observed.worktree && {
        ...observed.worktree,
        branch: observed.worktree.branch ?? known?.worktree?.branch,
      },
      activeTabId: tabs.find((tab) => tab.herdrId === observed.activeHerdrTabId)?.id,
      tabs: keepEnded(known?.tabs, tabs),
    })
  }

  next.workspaces = keepEnded(next.workspaces, observation.workspaces.map(placeWorkspace))
  // An ended container holds on to nothing that has moved out of it.
  for (const workspace of next.workspaces) {
    if (!isOpen(workspace)) workspace.tabs = keepEnded(workspace.tabs, [])
    for (const tab of workspace.tabs) if (!isOpen(tab)) tab.panes = keepEnded(tab.panes, [])
  }
}

/** The present records in their order, with each ended one after the neighbour that it used to follow. */
function keepEnded<Item extends AnyRecord>(before: Item[] = [], present: Item[]): Item[] {
  const leading: Item[] = []
  const followers = new Map(present.map((item) => [item, [] as Item[]]))
  let group = leading
  for (const item of before) {
    const own = followers.get(item)
    if (own) group = own
    else if (!isOpen(item)) group.push(item)
  }
  return [...leading, ...[...followers].flatMap(([item, ended]) => [item, ...ended])]
}
