// Nothing cascades: what a closed container held gets no event of its own.
import { refuse } from './errors.js'
import { announceLayout } from './opening.js'
import { workspaceInfo } from './records.js'

/** `announceCause` emits the event of the last tab or pane, which comes before the workspace's. */
export function closeWorkspace(app, workspace, announceCause = () => {}) {
  const group = app.session.groupOf(workspace)
  const named = (app.quirks.explicitGroupClose ? group : [workspace]).map((each) => workspaceInfo(app, each))
  app.session.removeWorkspaces(group)
  announceCause()
  for (const info of named) app.emit('workspace_closed', { workspace_id: info.workspace_id, workspace: info })
}

export function closeTab(app, tab) {
  const { workspace } = tab
  const announce = () => app.emit('tab_closed', { tab_id: tab.id, workspace_id: workspace.id })
  if (workspace.tabs.length === 1) return closeEmptiedWorkspace(app, workspace, announce)
  workspace.removeTab(tab)
  announce()
}

export function closePane(app, pane) {
  const { tab } = pane
  const { workspace } = tab
  const announce = () => app.emit('pane_closed', { pane_id: pane.id, workspace_id: workspace.id })
  if (workspace.panes.length === 1) return closeEmptiedWorkspace(app, workspace, announce)
  workspace.removePane(pane)
  announce()
  if (workspace.tabs.includes(tab)) announceLayout(app, tab)
}

export function closeEmptiedWorkspace(app, workspace, announceCause) {
  if (app.session.groupOf(workspace).length > 1) {
    if (!app.quirks.hasViewPerClient) app.confirmingClose = workspace
    refuse('confirmation_required', 'this would close a worktree group')
  }
  closeWorkspace(app, workspace, announceCause)
}
