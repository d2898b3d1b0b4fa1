// Follows the jobs of a living pane that are not in its foreground. A shutdown ends programs a moment before it stops
// herdr, so a pane keeps the one that has just ended, unless that is known to have finished or to have been quit.
import { conversationOf } from '../model/bindings.js'
import { shortestServerMs, shutdownWindowMs, signalled } from '../model/exits.js'
import type { Job } from '../model/job.js'
import type { JobEnd, ObservedPane } from '../model/observation.js'
import { isSameJob, withKnownLine, type Program } from '../model/program.js'
import { isInteractiveShell } from '../model/shells.js'
import { isParked, jobsOf, offersOf } from '../model/to-run.js'
import type { HerdrPane } from '../model/workspace.js'

/** These catch such a signal and exit with a small status of their own, as agents may. A quit gives 0. */
const catchesSignals = /^(g?n?vim?(\.\w+)?|view|less|nano|man)$/

/** Of a hidden job only the name is known, and a line that is between its programs has no arguments. */
export const isNestedShell = (program: Program) =>
  program.kept === 'whole' && program.argv !== undefined && isInteractiveShell(program)

/** The job for a program that has ended, if a shutdown may have done that. Only a shell's hook knows the status. */
export function endedJob(
  pane: HerdrPane,
  program: Program,
  { at, status, ranMs = 0 }: Partial<JobEnd> & { at: number },
): Job | undefined {
  if (isNestedShell(program)) return undefined
  // The hook's last report has no pid to know a parked agent by, but that job was running when it was parked.
  const wasParked = offersOf(pane).some((offer) => offer.origin === 'parked' && offer.at > at - ranMs)
  if (wasParked || isParked(pane, conversationOf(pane, program))) return undefined
  const job: Job = { state: 'ended', program, at }
  if (status === undefined) return job
  if (signalled.includes(status)) return { ...job, proof: 'cut off' }
  if (status >= 128) return undefined
  if (status > 0 && (program.agent || catchesSignals.test(program.name))) return { ...job, proof: 'wanted' }
  return ranMs > shortestServerMs ? job : undefined
}

export const knownPrograms = (pane: HerdrPane): Program[] =>
  [pane.program ?? [], jobsOf(pane).flatMap((job) => (job.state === 'lacking' ? [] : job.program))].flat()

type Now = Pick<HerdrPane, 'program' | 'cwd'>

/** What the pane's jobs become, now that it is observed at `at` with this program and directory. */
export function jobsIn(
  pane: HerdrPane,
  observed: Pick<ObservedPane, 'foreground' | 'showsInterrupt'>,
  now: Now,
  at: number,
): Job[] {
  const { foreground, showsInterrupt } = observed
  const others = foreground ? (foreground.otherJobs ?? []) : jobsOf(pane, 'aside').map((job) => job.program)
  const aside = others.map((program): Job => ({
    state: 'aside',
    program: withKnownLine(program, knownPrograms(pane)),
  }))
  const isLeft = (program: Program) => [now.program, ...others].some((other) => isSameJob(program, other))
  const { status, ended: reported, resumedToEnd = [], endedInBlock = [] } = foreground?.hook ?? {}

  const judged = (program: Program, at: number) =>
    program.startId && reported && reported.startId !== program.startId
      ? []
      : (endedJob(pane, program, { at, status, ...reported }) ?? [])
  const gone = jobsOf(pane, 'aside')
    .map(({ program }) => program)
    .filter((program) => !isLeft(program))
  const wasResumed = ({ startId = '' }: Program) => resumedToEnd.includes(startId)
  const isOfBlock = ({ startId = '' }: Program) => endedInBlock.includes(startId)
  const justEnded = [pane.program && !isLeft(pane.program) ? pane.program : [], gone.filter(wasResumed)]
    .flat()
    .flatMap((program) => judged(program, at))
  // A `cd` since a job ended shows that the user has moved on, and its status may come after its process has gone.
  const earlier = (now.cwd === pane.cwd ? jobsOf(pane, 'ended') : []).flatMap((job) =>
    job.wasAside ? [] : status === undefined ? job : judged(job.program, job.at ?? at),
  )
  // A job of a nested shell gives the foreground back to that shell.
  const isFollowed = ({ program }: Job) => now.program && (program.startId || !isNestedShell(now.program))
  const inForeground = showsInterrupt
    ? []
    : [...justEnded, ...earlier].filter((job) => !isFollowed(job) && !isOfBlock(job.program))
  const ofBlock = [
    pane.program ?? [],
    jobsOf(pane, 'ended').flatMap((job) => (job.wasAside ? [] : job.program)),
  ]
    .flat()
    .filter(isOfBlock)
  const goneAside = [...gone.filter((program) => !wasResumed(program)), ...ofBlock].map((program): Job => ({
    state: 'ended',
    program,
    at,
    wasAside: true,
  }))
  const earlierAside = jobsOf(pane, 'ended').filter((job) => job.wasAside && !wasResumed(job.program))
  const ended = [inForeground, goneAside, earlierAside]
    .flat()
    .filter((job) => at - (job.at ?? 0) <= shutdownWindowMs)
  return [...jobsOf(pane, 'lacking'), ...aside, ...ended]
}

/** The jobs that a shutdown at `at` took from the pane, though they were seen to end first. */
export const jobsCutShort = (pane: HerdrPane, at: number, windowMs = shutdownWindowMs) =>
  jobsOf(pane, 'ended').filter((job) => at - (job.at ?? 0) <= windowMs)
