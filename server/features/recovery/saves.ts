import { Problem } from '../../http/problem.js'
import { mostSaves } from '../../model/limits.js'
import type { HerdrRecords } from '../../model/records.js'
import type { Save } from '../../model/saves.js'
import { isOpen } from '../../model/tree.js'
import type { HerdrWorkspace } from '../../model/workspace.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Session } from '../../sessions/session.js'

function whatIsOpen(records: HerdrRecords): HerdrWorkspace[] {
  return records.workspaces.filter(isOpen).map((workspace) => ({
    ...workspace,
    // Drafts stay with the record, which a restore brings back.
    documents: undefined,
    tabs: workspace.tabs.filter(isOpen).map((tab) => ({ ...tab, panes: tab.panes.filter(isOpen) })),
  }))
}

/** Reads every pane afresh, and keeps what is open under a name. A save of that name is replaced. */
export async function save({ partition, recorder }: Session, name: string) {
  await withDeadline(() => recorder.refreshThoroughly())
  const workspaces = whatIsOpen(partition.records.data)
  const taken: Save = { name, savedAt: Date.now(), workspaces }
  return partition.saves.update(({ items }) => {
    const others = items.filter((other) => other.name !== name)
    if (others.length >= mostSaves)
      throw new Problem('too_many_saves', `A partition keeps ${mostSaves} saves. Delete one first.`)
    return { data: { items: [taken, ...others] }, result: { taken, isNew: others.length === items.length } }
  })
}
