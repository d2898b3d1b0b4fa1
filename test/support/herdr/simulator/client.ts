import { parse } from 'smol-toml'
import { closeWorkspace } from './closing.js'
import { boundTo } from './key-bindings.js'
import { keystroke } from './keystrokes.js'
import { workspaceLabel } from './records.js'
import { View } from './views.js'

/**
 * Someone at a keyboard. Like herdr's own client, it does not survive a restart or a handoff.
 * `remote` makes it `herdr --remote`: `{ config, keybindings }`, with the config.toml of the viewing machine.
 */
export function attachClient(app, { remote } = {}) {
  const client = {
    view: new View(app),
    toasts: [],
    config: () => (remote && app.quirks.hasViewPerClient ? parse(remote.config ?? '') : app.config),
    // A viewer's own bindings cannot run commands on the far host.
    keys: () =>
      remote && remote.keybindings !== 'server'
        ? { ...parse(remote.config ?? '').keys, command: [] }
        : app.config.keys,
    press: async (key) => handle(key, `prefix+${key}`),
    send: async (key) => handle(key, key),
    screen: async () => (app.clients.has(client) ? draw(app, client) : ''),
    detach: async () => void app.clients.delete(client),
  }

  function handle(key, chord) {
    if (!app.clients.has(client)) throw new Error('This client is no longer attached')
    try {
      dispatch(app, client, key, chord)
    } catch (error) {
      // herdr does not tell whoever pressed the key that it was refused.
      if (!error.code || error.code === 'invalid_key') throw error
    }
  }

  app.turn(() => app.clients.add(client))
  return client
}

const popupFor = ({ popup, quirks }, { view }) =>
  !quirks.hasViewPerClient || popup?.tab === view.tab ? popup : undefined

function dispatch(app, client, key, chord) {
  const popup = popupFor(app, client)
  if (popup) return popup.write(key === chord ? keystroke(key) : `\x02${keystroke(key)}`)
  const asked = app.confirmingClose
  if (asked) {
    if (key === 'enter' || key === 'esc') app.confirmingClose = undefined
    if (key === 'enter' && app.session.workspaces.includes(asked))
      app.turnByHand(client, () => closeWorkspace(app, asked))
    return
  }
  const action = boundTo(app, client.keys(), chord)
  if (action) app.turnByHand(client, action)
  else if (key === chord) client.view.tab.focused.shell?.write(keystroke(key))
}

function draw(app, client) {
  const { workspace, focused } = client.view.tab
  // A token is invisible until the user's sidebar rows name it.
  const cells = (client.config().ui?.sidebar?.spaces?.rows ?? []).flat().map((cell) => cell.token ?? cell)
  const sidebar = app.session.workspaces.map((each) => {
    const tokens = [...each.tokens].filter(([name]) => cells.includes(`$${name}`))
    return [workspaceLabel(app, each), ...tokens.map(([, { value }]) => value)].join(' · ')
  })
  const toast = app.toast ?? client.toasts[0]
  const popup = popupFor(app, client)
  return [
    'spaces',
    ...sidebar,
    workspace.tabs.map((tab) => tab.label).join('  '),
    focused.shell?.text ?? focused.restoreError,
    app.confirmingClose && 'Close workspace?',
    toast?.title,
    toast?.body,
    popup?.title,
    popup?.text,
  ]
    .filter(Boolean)
    .join('\n')
}
