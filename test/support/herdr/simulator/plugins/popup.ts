import { stripVTControlCharacters } from 'node:util'
import { signal } from '../../processes.js'
import { refuse } from '../errors.js'
import { programExists } from '../files.js'
import { paneContext, pluginEnvironment } from './context.js'
import { findEnabledPlugin } from './registry.js'

/** The popup's program gets pipes, not a terminal, and all that it has written stays on screen. */
export function openPopup(app, params) {
  const plugin = findEnabledPlugin(app, params.plugin_id)
  const entry = plugin.panes?.find(({ id }) => id === params.entrypoint)
  if (!entry) refuse('plugin_pane_not_found', `plugin pane entrypoint '${params.entrypoint}' not found`)
  if ((params.placement ?? entry.placement) !== 'popup') refuse('invalid_params', 'only popups are simulated')
  checkRoom(app)

  const context = { ...paneContext(app, app.session.focusedPane), invocation_source: 'api' }
  const env = {
    ...app.installation.env,
    ...params.env,
    ...pluginEnvironment(app, plugin, context),
    HERDR_PLUGIN_ENTRYPOINT_ID: entry.id,
  }
  const options = { cwd: params.cwd ?? plugin.plugin_root, env }
  if (!programExists(entry.command[0], options))
    refuse('plugin_pane_open_failed', `Unable to spawn ${entry.command[0]}`)
  show(app, entry.title, app.commands.spawn(entry.command, options))
}

function checkRoom({ quirks, popup, confirmingClose, session }) {
  if (quirks.hasViewPerClient) {
    if (popup) refuse('ui_busy', 'a popup pane is already open')
    if (!session.active) refuse('plugin_pane_open_failed', 'no active workspace')
  } else {
    if (confirmingClose || !session.active) refuse('ui_busy', 'popups open only from the workspace view')
    if (popup) refuse('plugin_pane_open_failed', 'popup already open')
  }
}

function show(app, title, child) {
  let output = ''
  const dismiss = () => app.popup === popup && (app.popup = undefined)
  const popup = {
    title,
    tab: app.session.active.activeTab,
    get text() {
      return stripVTControlCharacters(output)
    },
    // As a terminal does for a program that reads lines.
    write: (keystrokes) => child.stdin.write(keystrokes.replaceAll('\r', '\n')),
    close() {
      dismiss()
      if (child.pid) signal(-child.pid, 'SIGHUP')
    },
  }
  for (const pipe of [child.stdout, child.stderr])
    pipe.setEncoding('utf8').on('data', (text) => (output += text))
  child.stdin.on('error', () => child.stdin.destroy())
  child.on('exit', dismiss).on('error', dismiss)
  app.popup = popup
}
