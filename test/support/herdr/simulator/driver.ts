import { RealShells } from './real-shell.js'
import { rmSync } from 'node:fs'
import { App } from './app.js'
import { attachClient } from './client.js'
import { listen } from './listener.js'
import { runStartupHooks } from './plugins/hooks.js'
import { installStandIn } from './plugins/stand-in.js'
import { Requests } from './requests.js'
import { saveSession } from './session-file.js'
import { restoreFromDisk, takeOver } from './startup.js'

/** A herdr inside this process. It cannot answer while a test blocks, as with spawnSync. */
export function createSimulator(installation, version) {
  const app = new App(installation, version)
  const requests = new Requests(app)
  let listener
  let connections = 0
  installStandIn(installation)
  if (installation.realShells) app.realShells = new RealShells(installation)

  async function begin(prepare) {
    if (listener) throw new Error('herdr is already running')
    prepare(app)
    const current = await listen(installation.socket, {
      onConnection: () => connections++,
      onLine: (line, socket) => requests.answer(line, socket, () => listener === current),
    })
    listener = current
    runStartupHooks(app)
  }

  async function halt() {
    const closing = listener?.close()
    listener = undefined
    app.halt()
    await closing
  }

  async function crash() {
    app.realShells?.endAll()
    await halt()
  }

  const save = () => saveSession(installation.sessionFile, app.session)

  return {
    start: () => begin(restoreFromDisk),
    crash,
    async stop() {
      if (!listener) return
      save()
      rmSync(installation.socket, { force: true })
      await crash()
    },
    async handoff() {
      await halt()
      await begin(takeOver)
    },
    saved: async () => save(),
    async hangUp(paneIds) {
      const panes = paneIds.map((id) => app.session.pane(id))
      app.turn(() => panes.forEach((pane) => pane.exited(app)))
    },
    terminateJobs: (paneIds) =>
      app.turn(() => paneIds.forEach((id) => app.session.pane(id).shell.terminate())),
    attach: async (options) => attachClient(app, options),
    async dispose() {
      await crash()
      app.realShells?.dispose()
      await app.commands.killAll()
    },

    requests: requests.received,
    ran: app.realShells ? undefined : app.ran,
    get connections() {
      return connections
    },
    get subscribers() {
      return app.events.subscribers.size
    },
    hasSentAllEvents: () => app.events.isDrained,
    typed: (paneId) => app.session.pane(paneId).shell?.typed ?? '',
    /** Moves the client that was attached first, if there is one. */
    focusByHand: (paneId) =>
      app.turnByHand([...app.clients][0], () => app.session.focusPane(app.session.pane(paneId))),
    /** The pane that a client's keys go to. */
    paneOf: (client) => client.view.tab.focused.id,
    /** Keeps every shell's terminal in line mode until the result is called. */
    holdLineMode() {
      app.shellsAreStarting = true
      return () => void (app.shellsAreStarting = false)
    },
    /** Goes on listing the pane's agent after it has ended, as real herdr does for a moment. */
    keepListingAgent: (paneId) => void (app.session.pane(paneId).awaitingAgent = true),
    intercept: (method, handler) => requests.intercept(method, handler),
    stall: () => requests.stall(),
    sendToSubscribers: (rawText) => app.events.subscribers.forEach((socket) => socket.write(rawText)),
    dropSubscribers() {
      for (const socket of app.events.subscribers) socket.destroy()
      app.events.subscribers.clear()
    },
    holdEvents() {
      const hold = Symbol('hold')
      app.events.holds.add(hold)
      return () => void app.events.holds.delete(hold)
    },
  }
}
