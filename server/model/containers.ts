import { amend } from './amend.js'
import { holdsDraft } from './edits.js'
import { lossIdOf } from './losses.js'
import type { HerdrRecords } from './records.js'
import { endedTogether, everyRecord, isOpen, panesIn } from './tree.js'
import type { AnyRecord } from './workspace.js'

/** An ended container shares the fate of the panes that ended with it, and a loss lasts while it holds something. */
export function alignContainers(next: HerdrRecords): void {
  const follow = (container: AnyRecord, children: AnyRecord[]) => {
    if (isOpen(container)) return
    const together = children.filter((child) => endedTogether(child, container))
    const decisive = together.find(({ state }) => state === 'lost') ?? together[0]
    const { state = 'closed', lossId, ended = container.ended } = decisive ?? {}
    amend(container, { state, lossId, ended })
  }
  for (const workspace of next.workspaces) {
    workspace.tabs = workspace.tabs.filter((tab) => tab.panes.length > 0)
    for (const tab of workspace.tabs) follow(tab, tab.panes)
    follow(workspace, workspace.tabs)
  }
  next.workspaces = next.workspaces.filter((workspace) => workspace.tabs.length > 0 || holdsDraft(workspace))

  const records = everyRecord(next).map(({ record }) => record)
  const open = new Set(records.filter(isOpen).map(({ id }) => id))
  for (const record of records)
    if (record.candidateId && !open.has(record.candidateId)) delete record.candidateId
  const held = new Set(panesIn(next.workspaces).map(({ pane }) => lossIdOf(pane)))
  next.losses = next.losses.filter(({ id }) => held.has(id))
}
