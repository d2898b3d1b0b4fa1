import { insertPane, splitSequence, type Insertion } from '../../../model/layout-insert.js'
import { firstLeafOf, keepLeaves, type Layout } from '../../../model/layout.js'
import type { PendingPane, PendingTab, PendingWorkspace } from '../../../model/pending.js'
import type { HerdrRecords } from '../../../model/records.js'
import { findRecord, isOpen } from '../../../model/tree.js'
import type { HerdrTab, LaidOutTab, LaidOutWorkspace, Worktree } from '../../../model/workspace.js'
import { usableDirectory } from '../../../shells/usable-directory.js'
import { isOpenNow, type Step } from '../step.js'
import { moved, type DirectoryChoice } from './directories.js'

export interface TabBlueprint extends PendingTab {
  /** For a tab that is open. One that is not grows from its layout. */
  existing?: { tab: HerdrTab; insertions: Insertion[] }
}

export interface WorkspaceBlueprint extends PendingWorkspace {
  source: LaidOutWorkspace
  worktree?: Worktree
  tabs: TabBlueprint[]
}

const customLabelOf = ({ label, customLabel }: LaidOutTab | LaidOutWorkspace) =>
  customLabel ? label : undefined

/** Turns the steps that create a pane into the workspaces, tabs and splits to make, in order. */
export async function blueprintOf(
  records: HerdrRecords,
  source: LaidOutWorkspace[],
  steps: Step[],
  choice: DirectoryChoice,
) {
  const creating = new Map(
    steps.filter(({ skip, inPlace }) => !skip && !inPlace).map((step) => [step.place.pane.id, step]),
  )
  const blueprints: WorkspaceBlueprint[] = []
  for (const workspace of source) {
    const tabs = workspace.tabs.flatMap((tab) => tabBlueprint(records, tab, creating) ?? [])
    const firstPane = tabs[0]?.panes[0]
    if (!firstPane) continue
    // If the user has opened that checkout again by hand, the tabs go there.
    const standsForIt = (other: LaidOutWorkspace) =>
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

async function worktreeOf(
  { worktree }: LaidOutWorkspace,
  choice: DirectoryChoice,
): Promise<Worktree | undefined> {
  if (!worktree) return undefined
  const [path, repoRoot] = await Promise.all(
    [worktree.path, worktree.repoRoot].map((folder) => usableDirectory(moved(folder, choice))),
  )
  return path && repoRoot ? { ...worktree, path, repoRoot } : undefined
}

function tabBlueprint(
  records: HerdrRecords,
  tab: LaidOutTab,
  creating: Map<string, Step>,
): TabBlueprint | undefined {
  // Undoing the endings from the last to the first passes through the very trees that they left.
  const wanted = tab.panes
    .filter(({ id }) => creating.has(id))
    .sort((a, b) => (b.ended?.revision ?? 0) - (a.ended?.revision ?? 0))
  const live = findRecord(records, tab.id)?.tab
  const open = live && isOpen(live) ? live : undefined
  const wasInTree = (id: string) => wanted.some((pane) => pane.id === id && !pane.formerLayout)

  let layout: Layout | undefined = open ? open.layout : keepLeaves(tab.layout, wasInTree)
  const insertions: Insertion[] = []
  for (const { id, formerLayout } of wanted.filter(({ id }) => open || !wasInTree(id))) {
    const inserted = layout && insertPane(layout, id, formerLayout ?? tab.layout)
    layout = inserted?.layout ?? { paneId: id }
    if (inserted) insertions.push(inserted.insertion)
  }
  if (!layout || wanted.length === 0) return undefined

  const order = open
    ? insertions.map(({ paneId }) => paneId)
    : [firstLeafOf(layout), ...splitSequence(layout).map(({ paneId }) => paneId)]
  const panes = order.flatMap((id) => creating.get(id) ?? []).map(paneBlueprint)
  return { id: tab.id, label: customLabelOf(tab), layout, panes, existing: open && { tab: open, insertions } }
}

function paneBlueprint({ place: { pane }, cwd, argv, isPostponed }: Step): PendingPane {
  const program = argv || isPostponed ? (pane.program ?? pane.interrupted?.program) : undefined
  return { id: pane.id, label: pane.label, cwd, interrupted: { lossId: pane.lossId, cwd, program } }
}

/** The part that is stored while the work is under way. */
export function revivalOf(blueprints: WorkspaceBlueprint[]): PendingWorkspace[] {
  return blueprints.map(({ id, label, tabs }) => ({
    id,
    label,
    tabs: tabs.map(({ id, label, layout, panes }) => ({ id, label, layout, panes })),
  }))
}
