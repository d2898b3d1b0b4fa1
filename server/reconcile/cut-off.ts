// What a pane lacks once its shell has died, and which of that is proven to have been cut off.
import { isSameJson } from '../model/json.js'
import type { Job } from '../model/job.js'
import type { Foreground, LastReport } from '../model/observation.js'
import { isSameJob, isSameProgram, withKnownLine, type Program } from '../model/program.js'
import { jobsOf, setJobs } from '../model/to-run.js'
import type { HerdrPane } from '../model/workspace.js'
import { endedJob, isNestedShell, jobsCutShort, jobsIn, knownPrograms } from './jobs.js'
import { programIn } from './pane-facts.js'

interface Witnesses {
  /** The server saw the pane end, so the records show it as it was then. */
  isWatched: boolean
  /** The shell's hook also knows what happened while no server ran. */
  report?: LastReport
  /** herdr's last save holds a conversation of this agent for the pane. It drops one when the agent exits. */
  savedAgent?: string
}

/** A close hangs up on the job first, so the shell may still report its end. */
const closeWindowMs = 300
/** herdr waits up to 750 ms for each pane that it closes, and ends a worktree's shells this long before it reports the removal. */
export const slowestCloseMs = 5000
/** Some agents exit with 0 on TERM, as on a quit. One that did so this close to herdr's stop was ended with it. */
const agentWithHerdrMs = 4000
/** A pane that is never restored gathers what each restart took. */
const mostLacking = 20

/** Such a line leaves no prompt behind when it finishes. */
const endsShell = /(^|[;&|\n({]|\b(then|do|else|and|or))\s*(exit|exec|logout)\b/
const onlyEndsShell = /^\s*(exit|logout|exec\s+\S*sh)\b/

/** Takes in the last read of a pane, which may be newer than the last snapshot that had it. */
export function noteLastRead(pane: HerdrPane, foreground: Foreground | undefined, at: number): void {
  if (!foreground) return
  const program = programIn({ foreground }, pane)
  setJobs(pane, jobsIn(pane, { foreground }, { program, cwd: pane.cwd }, at))
  pane.program = program
}

/**
 * What was in the foreground at the end, by the witness that knows best. Where the records and the hook name different
 * jobs, the `other` is left out only if the hook tells what became of it.
 */
function lastPrograms(
  pane: HerdrPane,
  { isWatched, report }: Witnesses,
): { last?: Program; other?: Program } {
  const { program: recorded } = pane
  if (!report) return { last: recorded }
  const running = report.running && asKnown(pane, report.running)
  if (!recorded) return { last: running }
  if (recorded.startId && (report.isIntact || report.ended)) return { last: running }
  const isPassed = recorded.startId ? running : report.passedPids.includes(recorded.pid ?? 0)
  const isLast = !isPassed && (isWatched || recorded.agent || !running)
  const [last, other] = isLast ? [recorded, running] : [running, recorded]
  return other && !isSameJob(other, last) && !(isPassed && isNestedShell(other)) ? { last, other } : { last }
}

/** The records know more of a job than its line says. */
function asKnown(pane: HerdrPane, reported: Program): Program {
  // A job that was suspended may turn out to be one of several that its line has made.
  const isIt = ({ startId, pid }: Program) =>
    startId && [startId, `${startId}.${pid}`].includes(reported.startId ?? '')
  const known = knownPrograms(pane).find(isIt)
  return known ? withKnownLine(known, [reported]) : reported
}

function foregroundJob(pane: HerdrPane, program: Program, witnesses: Witnesses): Job | undefined {
  const { isWatched, report, savedAgent } = witnesses
  const line = program.typed?.line ?? ''
  if (onlyEndsShell.test(line)) return undefined
  const isReported = program.startId !== undefined && program.startId === report?.running?.startId
  const mayEndPane = endsShell.test(line) || (program.pid !== undefined && program.pid === pane.shellPid)
  // The hook has tried to report since the job was last seen, so the job may have ended or been suspended.
  const isOutdated = report && program.startId && !isReported
  const isSeen = isWatched && !isOutdated && isSameJob(program, pane.program)
  if (isSeen || (isReported && report?.isIntact))
    return { state: 'lacking', program, proof: mayEndPane ? 'wanted' : 'cut off' }
  return {
    state: 'lacking',
    program,
    proof: savedAgent && savedAgent === program.agent ? 'wanted' : undefined,
  }
}

/** Moves what ran in the pane to what it lacks. */
export function strand(pane: HerdrPane, witnesses: Witnesses, at: number): void {
  const { report } = witnesses
  const { last, other } = lastPrograms(pane, witnesses)
  const foreground = last && foregroundJob(pane, last, witnesses)
  // An intact report says what became of each job of its shell, and is newer than the records.
  const isReported = ({ startId }: Program) => startId && report?.isIntact
  const aside = [
    ...jobsOf(pane, 'aside')
      .map(({ program }) => program)
      .filter((program) => !isReported(program)),
    ...(report?.otherJobs ?? []).map((program) => asKnown(pane, program)),
  ].map((program): Job => ({ state: 'lacking', program, wasAside: true }))
  const { ended } = report ?? {}
  const lastEnded = ended && !foreground && endedJob(pane, asKnown(pane, ended.program), ended)
  const endedAside = (report?.endedAside ?? []).map(({ program, at }): Job => ({
    state: 'ended',
    program: asKnown(pane, program),
    at,
    wasAside: true,
  }))
  const isFollowed = ended ?? (foreground && foreground.program !== pane.program)
  const earlierEnded = jobsOf(pane, 'ended').filter(
    ({ program, wasAside }) => !isReported(program) && (wasAside ?? !isFollowed),
  )

  const unseen: Job[] = report?.unseen ? [{ state: 'lacking', program: report.unseen }] : []
  const inForeground = foreground?.proof
    ? [foreground, ...unseen]
    : [...unseen, ...(foreground ? [foreground] : [])]
  const inDoubt: Job[] = other ? [{ state: 'lacking', program: other }] : []
  const lacking = [inForeground, inDoubt, aside, jobsOf(pane, 'lacking')]
  setJobs(pane, [...lacking, lastEnded || [], endedAside, earlierEnded].flat())
  pane.program = undefined
  lackCutShort(pane, at, closeWindowMs)
}

/** Adds to what the pane lacks the jobs that ended just before `at`. */
export function lackCutShort(pane: HerdrPane, at: number, windowMs?: number): void {
  const wentWithHerdr = ({ program, wasAside, at: endedAt = 0 }: Job) =>
    program.agent && program.startId && !wasAside && Math.abs(at - endedAt) <= agentWithHerdrMs
  lack(
    pane,
    jobsCutShort(pane, at, windowMs),
    (job) => job.proof ?? (wentWithHerdr(job) ? 'wanted' : undefined),
  )
}

/** herdr tells of a close only when every process has gone, so that may have ended a job well before `at`. */
export function lackAfterSlowClose(pane: HerdrPane, at: number): void {
  const inDoubt = jobsCutShort(pane, at, slowestCloseMs).filter(({ proof, wasAside }) => proof ?? wasAside)
  if (inDoubt.length > 0) lack(pane, inDoubt, () => undefined)
}

function lack(pane: HerdrPane, cutShort: Job[], proofOf: (job: Job) => Job['proof']): void {
  const added = cutShort.map((job): Job => ({ ...job, proof: proofOf(job), state: 'lacking' }))
  const lacking = [...added, ...jobsOf(pane, 'lacking')]
    .filter(({ program }) => !program.isForgotten)
    .toSorted((a, b) => +!!a.wasAside - +!!b.wasAside)
    .filter(({ program }, index, all) => !all.slice(0, index).some((job) => isRepeat(job.program, program)))
  setJobs(pane, [
    ...lacking.slice(0, mostLacking),
    ...jobsOf(pane, 'ended').filter((job) => !cutShort.includes(job)),
  ])
}

function isRepeat(one: Program, other: Program): boolean {
  const contextOf = ({ typed, cwd, env }: Program) => (typed ? [typed.cwd, typed.env] : [cwd, env])
  return (
    isSameProgram(one, other) &&
    (one.agent ? one.pid === other.pid : isSameJson(contextOf(one), contextOf(other)))
  )
}
