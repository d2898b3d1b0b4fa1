// From 0.9 each client has a tab of its own. The session's focus, which the API reports, is only a default.

/** The API calls that take every client to the session's focus. Others can move that focus and no client. */
export function movesClients(method, { focus }) {
  if (['workspace.focus', 'tab.focus', 'pane.focus'].includes(method)) return true
  return (
    focus &&
    ['workspace.create', 'tab.create', 'pane.move', 'worktree.create', 'worktree.open'].includes(method)
  )
}

/** Where one client is. Before 0.9 that is always the session's focus. */
export class View {
  #app
  #tab

  constructor(app) {
    this.#app = app
    this.follow()
  }

  get tab() {
    const { session, quirks } = this.#app
    return quirks.hasViewPerClient ? this.#tab : session.active?.activeTab
  }

  leaveIfClosed() {
    const workspace = this.#tab?.workspace
    if (!this.#app.session.workspaces.includes(workspace)) this.follow()
    else if (!workspace.tabs.includes(this.#tab)) this.#tab = workspace.activeTab
  }

  follow() {
    this.#tab = this.#app.session.active?.activeTab
  }
}
