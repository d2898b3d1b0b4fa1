// What the hook had said in a pane by the time that its shell ended.
import { basename } from 'node:path'
import type { JobEnd, LastReport } from '../model/observation.js'
import type { Program } from '../model/program.js'
import type { HookedShell } from './hooked-shell.js'
import { commandsIn } from './line-syntax.js'
import { isWholeLine, resumedJob, startIdOf, type ShellJob, type ShellState } from './shell-state.js'
import { storableVariables } from './storable.js'

/** A file's time is coarser than a shell's clock, and a shell's startup files take a while. */
const birthAfterLineMs = { least: -1000, most: 60_000 }

/** The line that was running, or that a signal ended, which is what a shell inside this one would belong to. */
const lastLineOf = ({ state: { running, ended } }: HookedShell) =>
  running ?? (ended && ended.status > 128 ? ended.job.start : undefined)

const bornAt = ({ notes }: HookedShell) => notes.bornAt ?? Infinity

function isInside(inner: HookedShell, outer: HookedShell): boolean {
  const line = lastLineOf(outer)
  const afterMs = bornAt(inner) - (line?.at ?? Infinity)
  if (bornAt(inner) <= bornAt(outer) || !(afterMs >= birthAfterLineMs.least)) return false
  if (inner.notes.terminalId) return inner.notes.terminalId === outer.notes.terminalId
  // No server has seen this one. A pid alone would not do, since the next boot may use it again.
  const { parent } = inner.state
  const isSuccessor = inner.pid === outer.pid && parent === outer.state.parent && line?.execs
  return afterMs < birthAfterLineMs.most && (parent === outer.pid || !!isSuccessor)
}

/** The shells that were seen in these terminals, and those that they started unseen. Each is given to `update` first. */
export function shellsOfTerminal(
  all: HookedShell[],
  terminalIds: Set<string>,
  update?: (shell: HookedShell) => void,
): HookedShell[] {
  const found = new Set(all.filter(({ notes }) => terminalIds.has(notes.terminalId ?? '')))
  const unseen = all.filter(({ notes, isOnlyForSearch }) => !notes.terminalId && !isOnlyForSearch)
  for (const shell of found) {
    update?.(shell)
    for (const inner of unseen) if (isInside(inner, shell)) found.add(inner)
  }
  return [...found].sort((a, b) => bornAt(a) - bornAt(b))
}

/** Of the shells of one terminal, the one that the user typed in last, as far as they have the hook. */
function innermost(shells: HookedShell[], shell = shells[0]): HookedShell | undefined {
  if (!shell) return undefined
  const inner = shells.findLast((each) => isInside(each, shell))
  const line = lastLineOf(shell)
  const startsShell = line?.does === 'shell' || line?.execs
  if (inner && (startsShell || line?.proof !== 'proven' || inner.state.running?.does !== 'exit'))
    return innermost(shells, inner)
  return shell
}

/** A job as its line alone describes it. Nothing if not even its name is known. */
export function programOfLine(job: ShellJob): Program | undefined {
  const { start, pid } = job
  if (!start) return undefined
  const isProven = start.proof === 'proven'
  const launch = isProven ? start.launch : undefined
  const [first] = commandsIn(launch?.line ?? '', launch?.shell)[0] ?? []
  const seenName = job.name ?? (start.seen?.pid === pid ? start.seen.name : undefined)
  // zsh lists a suspended loop or function under a pid of its own, and a later server may not have the line.
  const name = seenName ?? (first && basename(first.text)) ?? start.seen?.name
  if (!name) return undefined
  const common = { name, pid: pid || undefined, startId: startIdOf(job) }
  if (isProven) return { ...common, typed: isWholeLine(job) ? launch : undefined }
  return start.spelt?.includes(pid) ? common : { ...common, argv: [name], kept: 'hidden' }
}

export function jobEndOf({ ended }: ShellState): JobEnd | undefined {
  if (!ended) return undefined
  const { job, status, at, ranMs } = ended
  return { startId: startIdOf(job) ?? '', status, at, ranMs }
}

/** The start ids of the jobs that were aside, and then ended in the foreground. */
export const resumedToEnd = ({ gone = [] }: ShellState) =>
  gone.flatMap(({ job, status }) => (status !== undefined && startIdOf(job)) || [])

/** The start ids of the lines of a pasted block that a shutdown may have ended. */
export const endedInBlock = ({ gone = [] }: ShellState) =>
  gone.flatMap(({ job, isOfBlock }) => (isOfBlock && startIdOf(job)) || [])

/** `shells` are those of one terminal, the oldest first. */
export function lastReportAmong(shells: HookedShell[]): LastReport | undefined {
  const shell = innermost(shells)
  if (!shell?.state.name) return undefined
  shell.hideIgnored()
  const { state, isIntact } = shell
  const { running: start, lastHeard, ended, cwd, env = {} } = state
  const resumed = resumedJob(state)
  const running = resumed ?? (start && !start.does ? { pid: start.seen?.pid ?? 0, start } : undefined)
  const [end, program] = [jobEndOf(state), ended && programOfLine(ended.job)]
  const states = [
    ...shells.slice(0, shells.indexOf(shell)).filter((outer) => isInside(shell, outer)),
    shell,
  ].map((each) => each.state)
  const listed = states.flatMap(({ jobs }) => jobs).filter((job) => job !== resumed)
  const endedAside = [
    ...listed.flatMap((job) => (job.missedAt ? { job, at: job.missedAt } : [])),
    ...states.flatMap(({ gone = [] }) => gone).filter(({ status }) => status === undefined),
  ]
  return {
    isIntact,
    cwd,
    env: storableVariables(Object.entries(env)),
    running: running && programOfLine(running),
    unseen: lastHeard && !lastHeard.seen ? programOfLine({ pid: 0, start: lastHeard }) : undefined,
    ended: end && program && { ...end, program },
    passedPids: shells.flatMap((each, index) => {
      const { stranger } = each.state
      return [stranger?.isPassed ? stranger.pid : [], index > 0 ? each.pid : []].flat()
    }),
    otherJobs: listed.flatMap((job) => (!job.missedAt && programOfLine(job)) || []),
    endedAside: endedAside.flatMap(({ job, at }) => {
      const program = programOfLine(job)
      return program ? { program, at: job.missedAt ?? at } : []
    }),
  }
}
