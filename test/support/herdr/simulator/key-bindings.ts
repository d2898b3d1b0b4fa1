import { closeEmptiedWorkspace, closePane, closeTab } from './closing.js'
import { METHODS } from './methods/index.js'
import { invokeAction } from './plugins/hooks.js'

const DEFAULT_KEYS = {
  previous_tab: 'prefix+p',
  next_tab: 'prefix+n',
  switch_tab: 'prefix+1..9',
  cycle_pane_next: 'prefix+tab',
  cycle_pane_previous: 'prefix+shift+tab',
  split_vertical: 'prefix+v',
  split_horizontal: 'prefix+minus',
  zoom: 'prefix+z',
  new_workspace: 'prefix+shift+n',
  close_pane: 'prefix+x',
  close_tab: 'prefix+shift+x',
  close_workspace: 'prefix+shift+d',
}

const neighbour = (list, item, step) => list.at((list.indexOf(item) + step) % list.length)

const stepTab =
  (step) =>
  ({ session: { active } }) => {
    active.activeTab = neighbour(active.tabs, active.activeTab, step)
  }
const stepWorkspace =
  (step) =>
  ({ session }) => {
    session.active = neighbour(session.workspaces, session.active, step)
  }
const stepPane =
  (step) =>
  ({ session: { focusedPane: pane } }) => {
    pane.tab.focus(neighbour(pane.tab.panes, pane, step))
  }

// As in herdr, the three that move between workspaces have no key until the config gives them one.
const ACTIONS = {
  previous_workspace: stepWorkspace(-1),
  next_workspace: stepWorkspace(1),
  switch_workspace: ({ session }, digit) =>
    (session.active = session.workspaces[digit - 1] ?? session.active),
  previous_tab: stepTab(-1),
  next_tab: stepTab(1),
  switch_tab: ({ session: { active } }, digit) =>
    (active.activeTab = active.tabs[digit - 1] ?? active.activeTab),
  cycle_pane_next: stepPane(1),
  cycle_pane_previous: stepPane(-1),
  split_vertical: (app) => METHODS['pane.split'](app, { direction: 'right', focus: true }),
  split_horizontal: (app) => METHODS['pane.split'](app, { direction: 'down', focus: true }),
  zoom: (app) => METHODS['pane.zoom'](app, {}),
  new_workspace: (app) => METHODS['workspace.create'](app, { focus: true }),
  close_pane: (app) => closePane(app, app.session.focusedPane),
  close_tab(app) {
    const { active } = app.session
    // Unlike the API, the key sends no tab_closed for a workspace's last tab.
    if (active.tabs.length === 1) closeEmptiedWorkspace(app, active)
    else closeTab(app, active.activeTab)
  },
  close_workspace: (app) => (app.confirmingClose = app.session.active),
}

/** What a chord such as "prefix+n" does, if anything. The user's bindings win over herdr's. */
export function boundTo(app, keys, chord) {
  const { command: commands = [], ...configured } = keys ?? {}
  const matches = (bound) =>
    [bound].flat().some((key) => key === chord || key === chord.replace(/[1-9]$/, '1..9'))

  const custom = commands.find(({ key, type }) => type === 'plugin_action' && matches(key))
  if (custom) return () => invokeAction(app, { action_id: custom.command }, 'keybinding')

  const defaults = Object.entries(DEFAULT_KEYS).filter(([name]) => !(name in configured))
  const [name] =
    [...Object.entries(configured), ...defaults].find(([name, bound]) => ACTIONS[name] && matches(bound)) ??
    []
  return name && (() => ACTIONS[name](app, Number(chord.at(-1))))
}
