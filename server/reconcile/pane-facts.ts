import { isSameJson } from '../model/json.js'
import type { ObservedPane } from '../model/observation.js'
import { isSameProgram, type Program } from '../model/program.js'
import type { HerdrPane } from '../model/workspace.js'
import { cutShortIn } from './cut-short.js'

const reportedCwdsKept = 6

type Facts = Pick<
  HerdrPane,
  'herdrId' | 'terminalId' | 'shellPid' | 'label' | 'cwd' | 'startCwd' | 'reportedCwds' | 'program' | 'env'
>

/** What a read of a pane tells us, with the previous facts standing in for whatever it could not read. */
export function factsOf(observed: ObservedPane, previous?: Facts): Facts {
  const { herdrId, terminalId, label, reportedCwd } = observed
  const { shellPid, program: running } = observed.foreground ?? previous ?? {}
  const program = withTypedLine(withEarlierFacts(running, observed, previous?.program), previous?.program)
  const earlier = previous?.reportedCwds ?? []
  const reportedCwds = [...new Set(reportedCwd ? [reportedCwd, ...earlier] : earlier)]
  // The oldest stays, since the pane may have begun there.
  if (reportedCwds.length > reportedCwdsKept) reportedCwds.splice(-2, 1)
  const cwd = directoryOf(observed, program, previous) ?? previous?.cwd
  const { hook } = observed.foreground ?? {}
  const env = hook ? hook.env : shellPid === previous?.shellPid ? previous?.env : undefined
  return { herdrId, terminalId, shellPid, label, cwd, reportedCwds, program, env }
}

/** The hook reports a line once, so a server that starts while the program runs knows it only from the records. */
function withTypedLine(program: Program | undefined, earlier?: Program) {
  const isStillRunning = program && !program.typed && earlier?.typed && isSameProgram(earlier, program)
  return isStillRunning ? { ...program, typed: earlier.typed } : program
}

const certainty = ({ knownFrom }: Program) => [undefined, 'hook', 'retrace'].indexOf(knownFrom)

/** Most reads of a pane lack something about its agent, so what is known stays for as long as the same process does. */
function withEarlierFacts(program: Program | undefined, observed: ObservedPane, previous?: Program) {
  if (!program?.agent) return program
  const earlier = previous?.agent === program.agent && previous.pid === program.pid ? previous : undefined
  return {
    ...(earlier && certainty(earlier) > certainty(program) ? earlier : program),
    innerPid: program.innerPid,
    cwd: earlier?.cwd ?? program.cwd,
    resumeArgv: observed.resumeArgv ?? earlier?.resumeArgv,
    herdrName: (observed.agentName ?? earlier?.herdrName) || undefined,
  }
}

export function hasNews(pane: HerdrPane, observed: ObservedPane): boolean {
  const { label, cwd, reportedCwds, shellPid, program, env } = factsOf(observed, pane)
  const cutShort = cutShortIn(pane, observed, { program, cwd }, pane.cutShort?.at ?? 0)
  const isSame = label === pane.label && cwd === pane.cwd && reportedCwds[0] === pane.reportedCwds[0]
  return (
    !isSame ||
    observed.agentSession?.sessionId !== pane.agentSessionId ||
    shellPid !== pane.shellPid ||
    !isSameJson([program, env, cutShort], [pane.program, pane.env, pane.cutShort])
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
