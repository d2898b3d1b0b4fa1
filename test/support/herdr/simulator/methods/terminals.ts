import { basename } from 'node:path'
import { renameAgent, reportAgent, reportSession } from '../agents.js'
import { refuse } from '../errors.js'
import { keystroke } from '../keystrokes.js'

const MOST_READ_LINES = 1000
const READ_SOURCES = ['visible', 'recent', 'recent_unwrapped', 'detection']
// Linux keeps this much of a process's name.
const NAME_LENGTH = 15
const MACOS_LINE_BYTES = 1024

/** A pane that is waiting to resume its agent, or that could not be restored, is listed but has no terminal. */
function withTerminal(app, paneId) {
  const pane = app.session.pane(paneId)
  return pane.shell ? pane : refuse('pane_not_found', `pane ${paneId} not found`)
}

/** macOS drops the end of a long line while the terminal is in line mode. */
function fittingText(app, shell, text) {
  const isInLineMode = app.shellsAreStarting || !shell.hasLineEditor
  if (!app.installation.macos || !isInLineMode || Buffer.byteLength(text) < MACOS_LINE_BYTES) return text
  if (app.quirks.refusesLongLines) refuse('pane_send_failed', 'the line is too long for canonical mode')
  return text.slice(0, MACOS_LINE_BYTES)
}

function sendInput(app, { pane_id, text = '', keys = [] }) {
  const { shell } = withTerminal(app, pane_id)
  // An arrow or Escape does nothing to a line that has no cursor or history.
  const keystrokes = keys.map(keystroke).filter((sent) => app.realShells || !sent.startsWith('\x1b'))
  shell.paste(fittingText(app, shell, text))
  shell.write(keystrokes.join(''))
}

export const terminalMethods = {
  'pane.send_input': sendInput,

  'pane.send_keys': (app, { pane_id, keys }) => sendInput(app, { pane_id, keys }),

  'pane.send_text': (app, { pane_id, text }) => withTerminal(app, pane_id).shell.write(text),

  'pane.read'(app, { pane_id, source, lines = 80, format = 'text' }) {
    if (!READ_SOURCES.includes(source))
      refuse('invalid_request', `invalid request: unknown variant \`${source}\``)
    const { id, tab, shell } = withTerminal(app, pane_id)
    const all = shell.text.trimEnd().split('\n')
    const count = source.startsWith('recent') ? Math.min(lines, MOST_READ_LINES) : lines
    const text = `${all.slice(-count).join('\n')}\n`
    const where = { pane_id: id, workspace_id: tab.workspace.id, tab_id: tab.id }
    return {
      type: 'pane_read',
      read: { ...where, source, format, text, revision: 0, truncated: all.length > count },
    }
  },

  'pane.process_info'(app, { pane_id }) {
    const { id, shell } = withTerminal(app, pane_id)
    const { foreground } = shell
    const process_info = {
      pane_id: id,
      shell_pid: shell.pid,
      foreground_process_group_id: foreground[0].pid,
      foreground_processes: foreground.map(({ pid, argv, name, cwd }) => ({
        pid,
        name: name ?? basename(argv[0]).slice(0, NAME_LENGTH),
        // herdr drops empty arguments when it reads a process's command line.
        argv: argv.filter(Boolean),
        cmdline: argv.filter(Boolean).join(' '),
        cwd: cwd ?? shell.cwd,
      })),
    }
    return { type: 'pane_process_info', process_info }
  },

  'agent.rename': renameAgent,

  'pane.report_agent': (app, report) => reportAgent(app, app.session.pane(report.pane_id), report),

  'pane.report_agent_session': (app, report) => reportSession(app.session.pane(report.pane_id), report),
}
