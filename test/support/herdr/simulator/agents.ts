import { basename, isAbsolute } from 'node:path'
import { refuse } from './errors.js'

const resumedWith = (flag) => (id) => [flag, id]
const resumedWithEquals = (id) => [`--resume=${id}`]

const RESUME_ARGUMENTS = {
  claude: resumedWith('--resume'),
  cursor: resumedWith('--resume'),
  devin: resumedWith('--resume'),
  droid: resumedWith('--resume'),
  grok: resumedWith('--resume'),
  hermes: resumedWith('--resume'),
  qodercli: resumedWith('--resume'),
  qwen: resumedWith('--resume'),
  copilot: resumedWithEquals,
  omp: resumedWithEquals,
  kilo: resumedWith('--session'),
  kimi: resumedWith('--session'),
  opencode: resumedWith('--session'),
  pi: resumedWith('--session'),
  codex: resumedWith('resume'),
  mastracode: resumedWith('--thread'),
  agy: resumedWith('--conversation'),
}
const RESUMABLE = Object.keys(RESUME_ARGUMENTS)
const AGENTS = [...RESUMABLE, 'amp', 'cline', 'gemini']
const MUST_BE_RUNNING = ['pi', 'omp', 'opencode', 'kilo', 'kimi', 'mastracode']
const REPLACING_STARTS = ['clear', 'resume', 'compact']

const programOf = (agent) => (agent === 'cursor' ? 'cursor-agent' : agent)
const sourceOf = (agent) => (agent === 'agy' ? 'herdr:antigravity_cli' : `herdr:${agent}`)

export const resumeCommand = ({ agent, value }) => [programOf(agent), ...RESUME_ARGUMENTS[agent](value)]

/** Compares what runs in the pane with the agent that herdr believes is there. */
export function detectAgent(app, pane) {
  if (pane.reportedBy && pane.shell.job.length > 0) return
  const programs = pane.shell.foreground
    .flatMap(({ argv }) => argv.slice(0, /\b(node|sh)$/.test(argv[0]) ? 2 : 1))
    .map((word) => basename(word))
  const agent = AGENTS.find((name) => programs.includes(programOf(name)))
  if (agent) pane.awaitingAgent = false
  if (agent === pane.agent || pane.awaitingAgent) return

  const where = { pane_id: pane.id, workspace_id: pane.tab.workspace.id }
  if (pane.agent) {
    pane.agentSession = pane.agentResume = pane.reportedBy = pane.agentName = undefined
    app.emit('pane_agent_detected', { ...where, agent: pane.agent, released: true, final_status: 'idle' })
  }
  pane.agent = agent
  if (agent) app.emit('pane_agent_detected', { ...where, agent })
}

/** After a restart or a handoff, herdr takes a remembered session for a live agent. */
export function assumeAgent(pane) {
  if (pane.agentSession && !pane.agent)
    Object.assign(pane, { agent: pane.agentSession.agent, awaitingAgent: true })
}

/** Stores the session, or ignores the report without saying so. */
export function reportSession(pane, report) {
  const { source, agent, seq, agent_session_id: id, agent_session_path: path } = report
  const byPath = ['pi', 'omp'].includes(agent) && isAbsolute(path ?? '')
  const value = byPath ? path : id
  if (!value || !RESUMABLE.includes(agent) || source !== sourceOf(agent)) return

  const lastSeq = pane.reportSequences.get(source)
  if (lastSeq !== undefined && !(seq > lastSeq)) return
  pane.reportSequences.set(source, seq)

  if (pane.agent ? pane.agent !== agent : MUST_BE_RUNNING.includes(agent)) return
  if (pane.agentSession && !REPLACING_STARTS.includes(report.session_start_source)) return
  pane.agentSession = { source, agent, kind: byPath ? 'path' : 'id', value }
}

/** An agent that herdr has no integration for names itself, and may say how to resume it. */
export function reportAgent(app, pane, { source, agent, resume_argv: argv }) {
  if (argv && app.quirks.takesResumeCommands) {
    if (argv[0].includes('/') || argv.length > 64 || argv.some((word) => /['\p{Cc}]/u.test(word)))
      refuse('invalid_resume_argv', 'resume_argv must be a bare command with plain arguments')
    pane.agentResume = { source, agent, argv }
  }
  pane.reportedBy = source
  if (pane.agent === agent) return
  pane.agent = agent
  app.emit('pane_agent_detected', { pane_id: pane.id, workspace_id: pane.tab.workspace.id, agent })
}

/** herdr reads an agent's status from its screen, and counts the changes. */
export function agentStatus(pane) {
  const screen = pane.agent && pane.shell?.text
  const known = /esc to interrupt/.test(screen)
    ? 'working'
    : /Do you want to proceed/.test(screen)
      ? 'blocked'
      : 'idle'
  const status = pane.agent ? known : 'unknown'
  if (status !== pane.lastStatus) pane.statusChanges += 1
  return (pane.lastStatus = status)
}

export function renameAgent(app, { target, name }) {
  const pane = app.session.panes.find(({ id, agent, agentName }) => agent && [id, agentName].includes(target))
  if (!pane) refuse('agent_not_found', `agent target ${target} not found`)
  if (name && app.session.panes.some((other) => other !== pane && other.agentName === name))
    refuse('agent_name_taken', `agent name ${name} is already used`)
  pane.agentName = name ?? undefined
}
