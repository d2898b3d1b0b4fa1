import { readFileSync } from 'node:fs'
import { parse } from 'smol-toml'
import { EventHub } from './events.js'
import { openWorkspace } from './opening.js'
import { CommandRunner } from './plugins/commands.js'
import { runEventHooks } from './plugins/hooks.js'
import { Session } from './session.js'
import { VERSIONS } from './versions.js'

/** What herdr holds in memory, and the turn of its loop in which that changes. */
export class App {
  session = new Session()
  clients = new Set()
  commands = new CommandRunner()
  config = {}
  popup
  toast
  lastToastAt = -Infinity
  /** Whether shells are still in their startup files, where no line editor has the terminal yet. */
  shellsAreStarting = false
  /** The workspace that herdr's "close?" dialog is asking about. */
  confirmingClose
  ran = []
  #lastFocus = {}
  #timers = new Set()

  constructor(installation, version) {
    if (!VERSIONS[version]) throw new Error(`The simulator cannot play herdr ${version}`)
    Object.assign(this, { installation, version, quirks: VERSIONS[version] })
    this.events = new EventHub(this.quirks)
  }

  /** Begins a run with this session. Its focus is not announced. */
  boot(session) {
    this.session = session
    this.session.recountWorkspaces()
    this.#lastFocus = this.#focus()
    this.reloadConfig()
  }

  /** Drops all that does not outlive the server process. */
  halt() {
    for (const cancel of this.#timers) cancel()
    this.#timers.clear()
    this.clients.clear()
    this.events.forget()
    this.commands.forget()
    this.popup?.close()
    this.toast = this.confirmingClose = undefined
  }

  reloadConfig() {
    this.config = parse(readFileSync(this.installation.configFile, 'utf8'))
  }

  emit(event, data) {
    const envelope = { event, data: { type: event, ...data } }
    runEventHooks(this, envelope)
    this.events.publish(envelope)
  }

  /** Runs a change. Focus is compared afterwards, so its events always come last. */
  turn(change, { announce = true } = {}) {
    try {
      return change()
    } finally {
      if (this.popup && this.quirks.hasViewPerClient && !this.session.tabs.includes(this.popup.tab))
        this.popup.close()
      if (this.clients.size > 0) this.#prepareToDraw()
      this.#syncFocus(announce)
    }
  }

  /** A client's command runs where that client is, which moves the session's focus there unannounced. */
  turnByHand(client, change) {
    if (client) this.session.focusTab(client.view.tab)
    this.acceptFocus()
    try {
      return this.turn(change, { announce: this.quirks.announcesManualFocus })
    } finally {
      client?.view.follow()
    }
  }

  /** Takes the present focus as known, so that no event tells of it. */
  acceptFocus() {
    this.#syncFocus(false)
  }

  /** A turn of its own, unless herdr stops first. */
  later(change, delayMs = 0) {
    const run = () => {
      this.#timers.delete(cancel)
      this.turn(change)
    }
    const timer = delayMs > 0 ? setTimeout(run, delayMs) : setImmediate(run)
    const cancel = () => (delayMs > 0 ? clearTimeout(timer) : clearImmediate(timer))
    this.#timers.add(cancel)
  }

  #prepareToDraw() {
    if (!this.session.active) openWorkspace(this, {})
    for (const workspace of this.session.workspaces) workspace.inspectedCwd = workspace.cwd
    for (const { view } of this.clients) view.leaveIfClosed()
  }

  // herdr compares the workspace's position, so a workspace that only shifts is announced again.
  #focus() {
    const { workspaces, active, focusedPane } = this.session
    return { position: workspaces.indexOf(active), pane: focusedPane }
  }

  #syncFocus(announce) {
    const previous = this.#lastFocus
    const { position, pane } = (this.#lastFocus = this.#focus())
    if (!announce || !pane || (position === previous.position && pane === previous.pane)) return
    const workspace_id = pane.tab.workspace.id
    this.emit('workspace_focused', { workspace_id })
    this.emit('tab_focused', { tab_id: pane.tab.id, workspace_id })
    this.emit('pane_focused', { pane_id: pane.id, workspace_id })
  }
}
