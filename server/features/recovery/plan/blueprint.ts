import { firstLeafOf, keepLeaves, type Layout } from '../../../model/layout.js'
import type { Records, Tab, Workspace, Worktree } from '../../../model/records.js'
import type { RevivedPane, RevivedTab, RevivedWorkspace } from '../../../model/pending.js'
import { findRecord, isOpen } from '../../../model/tree.js'
import { usableDirectory } from '../../../shells/usable-directory.js'
import { moved, type DirectoryChoice } from './directories.js'
import { graft, growthOf, type Graft } from '../../../model/layout-insert.js'
import { isOpenNow, type Step } from '../step.js'

export interface TabBlueprint extends RevivedTab {
  /** For a tab that is open. One that is not grows from its layout. */
  existing?: { tab: Tab; grafts: Graft[] }
}

export interface WorkspaceBlueprint extends RevivedWorkspace {
  source: Workspace
  worktree?: Worktree
  tabs: TabBlueprint[]
}

const customLabelOf = ({ label, customLabel }: Tab | Workspace) => (customLabel ? label : undefined)

/** Turns the steps that create a pane into the workspaces, tabs and splits to make, in order. */
export async function blueprintOf(
  records: Records,
  source: Workspace[],
  steps: Step[],
  choice: DirectoryChoice,
) {
  const creating = new Map(
    steps.filter(({ skip, inPlace }) => !skip && !inPlace).map((step) => [step.seat.pane.id, step]),
  )
  const blueprints: WorkspaceBlueprint[] = []
  for (const workspace of source) {
    const tabs = workspace.tabs.flatMap((tab) => tabBlueprint(records, tab, creating) ?? [])
    const firstPane = tabs[0]?.panes[0]
    if (!firstPane) continue
    // If the user has opened that checkout again by hand, the tabs go there.
    const standsForIt = (other: Workspace) =>
      isOpen(other) && other.worktree?.linked && other.worktree.path === workspace.worktree?.path
    const { id } = (!isOpenNow(records, workspace.id) && records.workspaces.find(standsForIt)) || workspace
    const worktree = isOpenNow(records, id) ? undefined : await worktreeOf(workspace, choice)
    // herdr opens a worktree at its root, from where the pane has to `cd`.
    if (worktree) firstPane.cwd = worktree.path
    blueprints.push({ id, label: customLabelOf(workspace), source: workspace, worktree, tabs })
  }
  // Opening a worktree before its repository's workspace would make herdr create another.
  return blueprints.sort((a, b) => Number(a.worktree?.linked ?? false) - Number(b.worktree?.linked ?? false))
}

async function worktreeOf({ worktree }: Workspace, choice: DirectoryChoice): Promise<Worktree | undefined> {
  if (!worktree) return undefined
  const [path, repoRoot] = await Promise.all(
    [worktree.path, worktree.repoRoot].map((folder) => usableDirectory(moved(folder, choice))),
  )
  return path && repoRoot ? { ...worktree, path, repoRoot } : undefined
}

function tabBlueprint(records: Records, tab: Tab, creating: Map<string, Step>): TabBlueprint | undefined {
  // Undoing the endings from the last to the first passes through the very trees that they left.
  const wanted = tab.panes
    .filter(({ id }) => creating.has(id))
    .sort((a, b) => (b.ended?.revision ?? 0) - (a.ended?.revision ?? 0))
  const live = findRecord(records, tab.id)?.tab
  const open = live && isOpen(live) ? live : undefined
  const wasInTree = (id: string) => wanted.some((pane) => pane.id === id && !pane.formerLayout)

  let layout: Layout | undefined = open ? open.layout : keepLeaves(tab.layout, wasInTree)
  const grafts: Graft[] = []
  for (const { id, formerLayout } of wanted.filter(({ id }) => open || !wasInTree(id))) {
    const grafted = layout && graft(layout, id, formerLayout ?? tab.layout)
    layout = grafted?.layout ?? { paneId: id }
    if (grafted) grafts.push(grafted.graft)
  }
  if (!layout || wanted.length === 0) return undefined

  const order = open
    ? grafts.map(({ paneId }) => paneId)
    : [firstLeafOf(layout), ...growthOf(layout).map(({ paneId }) => paneId)]
  const panes = order.flatMap((id) => creating.get(id) ?? []).map(paneBlueprint)
  return { id: tab.id, label: customLabelOf(tab), layout, panes, existing: open && { tab: open, grafts } }
}

function paneBlueprint({ seat: { pane }, cwd, argv }: Step): RevivedPane {
  const program = argv && (pane.program ?? pane.interrupted?.program)
  return { id: pane.id, label: pane.label, cwd, lacks: { lossId: pane.lossId, cwd, program } }
}

/** The part that is stored while the work is under way. */
export function revivalOf(blueprints: WorkspaceBlueprint[]): RevivedWorkspace[] {
  return blueprints.map(({ id, label, tabs }) => ({
    id,
    label,
    tabs: tabs.map(({ id, label, layout, panes }) => ({ id, label, layout, panes })),
  }))
}
