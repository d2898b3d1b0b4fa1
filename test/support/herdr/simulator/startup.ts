import { quote } from 'shell-quote'
import { assumeAgent, resumeCommand } from './agents.js'
import { isDirectory, programExists } from './files.js'
import { newTerminalId } from './ids.js'
import { loadSession } from './session-file.js'

// Long enough for a client to meet a pane that is listed but has no terminal yet.
const RESUME_DELAY_MS = 250

/** A cold start: new shells in the saved layout, and agents told to resume. */
export function restoreFromDisk(app) {
  app.boot(loadSession(app.installation.sessionFile))
  const resumesAgents = app.config.session?.resume_agents_on_restore !== false
  const claimed = new Set()

  for (const pane of app.session.panes) {
    if (app.quirks.keepsFailedPanes && !isDirectory(pane.cwd)) {
      pane.restoreError = 'Saved directory is unavailable. Restore the directory and restart this session.'
      continue
    }
    const conversation = JSON.stringify(pane.agentSession)
    if (resumesAgents && claimed.has(conversation)) pane.agentSession = undefined
    claimed.add(conversation)
    if (resumesAgents && (pane.agentSession || pane.agentResume)) resumeAgent(app, pane)
    else startShell(app, pane)
  }
}

function startShell(app, pane) {
  const shell = app.config.terminal?.default_shell
  if (
    app.quirks.keepsFailedPanes &&
    shell &&
    !programExists(shell, { cwd: pane.cwd, env: app.installation.env })
  )
    pane.restoreError = `Could not start the saved shell: no ${shell}. Fix the shell configuration and restart this session.`
  else pane.launch(app)
}

function resumeAgent(app, pane) {
  const line = quote(pane.agentResume?.argv ?? resumeCommand(pane.agentSession))
  assumeAgent(pane)
  app.later(() => {
    if (!app.session.panes.includes(pane)) return
    startShell(app, pane)
    pane.shell?.write(`${line}\r`)
  }, RESUME_DELAY_MS)
}

/** A live handoff: the processes stay, and what herdr kept only in memory goes. */
export function takeOver(app) {
  const { session } = app
  session.aliases.clear()
  for (const workspace of session.workspaces) workspace.tokens.clear()
  for (const pane of session.panes) {
    pane.terminalId = newTerminalId()
    pane.outlivesCommand = Boolean(pane.command)
    if (pane.shell) assumeAgent(pane)
    else if (pane.awaitingAgent && !pane.restoreError) resumeAgent(app, pane)
  }
  app.boot(session)
}
