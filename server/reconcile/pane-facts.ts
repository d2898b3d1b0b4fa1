import type { ObservedPane } from '../model/observation.js'
import type { Program } from '../model/program.js'
import type { HerdrPane } from '../model/workspace.js'

const reportedCwdsKept = 6

type Facts = Pick<
  HerdrPane,
  'herdrId' | 'terminalId' | 'shellPid' | 'label' | 'cwd' | 'startCwd' | 'reportedCwds' | 'program'
>

/** What a read of a pane tells us, with the previous facts standing in for whatever it could not read. */
export function factsOf(observed: ObservedPane, previous?: Facts): Facts {
  const { herdrId, terminalId, label, reportedCwd } = observed
  const { shellPid, program: running } = observed.foreground ?? previous ?? {}
  const program = withResumeCommand(running, observed, previous?.program)
  const earlier = previous?.reportedCwds ?? []
  const reportedCwds = [...new Set(reportedCwd ? [reportedCwd, ...earlier] : earlier)]
  // The oldest stays, since the pane may have begun there.
  if (reportedCwds.length > reportedCwdsKept) reportedCwds.splice(-2, 1)
  const cwd = directoryOf(observed, program, previous) ?? previous?.cwd
  return { herdrId, terminalId, shellPid, label, cwd, reportedCwds, program }
}

/** Most reads of a pane lack an agent's resume command, so the last one stays for as long as the same process does. */
function withResumeCommand(program: Program | undefined, observed: ObservedPane, earlier?: Program) {
  if (!program?.agent) return program
  const resumeArgv = observed.resumeArgv ?? (earlier?.pid === program.pid ? earlier?.resumeArgv : undefined)
  return resumeArgv ? { ...program, resumeArgv } : program
}

export function hasNews(pane: HerdrPane, observed: ObservedPane): boolean {
  const { label, cwd, reportedCwds, shellPid, program } = factsOf(observed, pane)
  const isSame = label === pane.label && cwd === pane.cwd && reportedCwds[0] === pane.reportedCwds[0]
  return (
    !isSame ||
    observed.agentSession?.sessionId !== pane.agentSessionId ||
    shellPid !== pane.shellPid ||
    JSON.stringify(program) !== JSON.stringify(pane.program)
  )
}

/** The shell's directory, which is where the user started the program, wherever that has gone since. */
function directoryOf(observed: ObservedPane, program?: Program, previous?: Facts) {
  const { terminalId, reportedCwd, foregroundCwd } = observed
  const startCwd = previous?.terminalId === terminalId && (previous.startCwd ?? previous.reportedCwds.at(-1))
  // A shell that has just died has no directory, and herdr then reports the one that its pane began in.
  if (!foregroundCwd && reportedCwd === startCwd) return undefined
  const reportIsStale = previous && previous.reportedCwds[0] === reportedCwd && previous.cwd !== reportedCwd
  return !program || reportIsStale ? (foregroundCwd ?? reportedCwd) : (reportedCwd ?? foregroundCwd)
}
