import type { Agents } from '../agents/agents.js'
import { readForeground } from '../herdr/foreground.js'
import type { Foreground, LastReport } from '../model/observation.js'
import type { Program } from '../model/program.js'
import type { HerdrPane } from '../model/workspace.js'
import { jobOf } from '../platform/inspect.js'
import type { HerdrForeground } from '../platform/job-gaps.js'
import { isJobAlive, processOf } from '../platform/processes.js'
import { withPipelinesApart } from './fish-pipelines.js'
import type { HookedShell, HookedShells } from './hooked-shells.js'
import { leaderOf, type JobPrograms, type JobOrigin } from './job-programs.js'
import { isRunningBuiltins } from './jobs.js'
import { endedInBlock, jobEndOf, lastReportAmong, programOfLine, resumedToEnd } from './last-report.js'
import { OtherJobs } from './other-jobs.js'
import { isWholeLine, type ShellJob } from './shell-state.js'
import { StaleJobs } from './stale-jobs.js'
import { isOfStartUp } from './start-up.js'
import { storableVariables } from './storable.js'
import { withoutSubshell } from './subshell.js'

/** A shell inside one of these is a window of it, and not the pane's own. */
const editors = /^(g?n?vim?|view|emacs.*|hx|helix|kak|micro)$/

/** Says what runs in a pane, from herdr's process list, the system and the shell's hook together. */
export class PanePrograms {
  readonly #otherJobs = new OtherJobs()
  readonly #staleJobs = new StaleJobs()

  constructor(
    private readonly agents: Agents,
    private readonly hooked: HookedShells,
    private readonly programs: JobPrograms,
  ) {}

  readonly read = async (
    listedJob: HerdrForeground,
    detectedAgent?: string,
    terminalId?: string,
  ): Promise<Foreground | undefined> => {
    const paneJob = await withPipelinesApart(listedJob)
    const panePrograms = await withoutSubshell(paneJob)
    const outer = readForeground(panePrograms, this.agents, detectedAgent)
    if (!outer?.shellPid) return outer
    const firstPid = outer.shellPid
    const shells = await this.#ownShells(firstPid, outer, terminalId)
    const shell = await activeShell(shells, paneJob)
    if (!shell && outer.program && !outer.program.agent && (await isOfStartUp(firstPid, leaderOf(paneJob))))
      return { shellPid: firstPid, shell: 'zsh', isShellBusy: true }
    // A pipeline without a group looks as if it were in the foreground whenever fish itself is at work. The hook knows better.
    const isApart = paneJob.foreground_process_group_id !== listedJob.foreground_process_group_id
    if (isApart && shell?.state.jobs.some(({ pid }) => pid === leaderOf(paneJob))) {
      const shellAlone = listedJob.foreground_processes?.filter(({ pid }) => pid === leaderOf(listedJob))
      return this.read({ ...listedJob, foreground_processes: shellAlone }, detectedAgent, terminalId)
    }
    const job = shell && shell.pid !== firstPid ? await jobOf(shell.pid) : paneJob
    const members = job === paneJob ? panePrograms : job
    const inner = job === paneJob ? outer : (readForeground(job, this.agents, detectedAgent) ?? outer)
    for (const each of shells) each.hideIgnored()

    let program: Program | undefined
    if (inner.program) {
      const running = shell?.state.running
      const origin = shell ? await originOf(job, shell) : {}
      program = origin
        ? await this.programs.of(members, inner.program, { ...origin, firstPid })
        : lineOf(shell)
      if (!program) return undefined
      // The job says nothing of a line that has begun since it was found in the foreground.
      if (shell && origin && shell.state.running === running) {
        if (origin.made) noteSighting(shell, origin.made, program.name)
        else noteStranger(shell, program)
      }
    }
    const foreground = { ...inner, shellPid: firstPid, hook: shell && hookFactsOf(shell) }
    // A loop or a function runs in the shell itself, and between its programs only the hook knows of it.
    const line = !program && inner.shell === shell?.state.name ? lineOf(shell) : undefined
    if (line && (await isRunningBuiltins(foreground))) program = line

    const foregroundPid = inner.program && leaderOf(job)
    const otherJobs = shell
      ? await this.#jobsOf(shells.slice(0, shells.indexOf(shell) + 1), firstPid, foregroundPid)
      : await this.#jobsWithoutHook(outer, firstPid, foregroundPid)
    if (await this.#staleJobs.has(panePrograms)) return undefined
    return { ...foreground, program, otherJobs: otherJobs.length > 0 ? otherJobs : undefined }
  }

  /** What the hook of the pane's shell said last. Nothing if that shell had no hook. */
  readonly lastReportOf = ({ terminalId }: HerdrPane): Promise<LastReport | undefined> =>
    Promise.resolve(lastReportAmong(this.hooked.ofTerminal(terminalId)))

  /** The hooked shells that the user can type into, outermost first. */
  async #ownShells(firstPid: number, { program, isPaneCommand }: Foreground, terminalId?: string) {
    const all = await this.hooked.inPane(firstPid, terminalId)
    const isWrapped = isPaneCommand && program && !program.agent && !editors.test(program.name)
    const isOwn = async ({ pid }: HookedShell) =>
      pid === firstPid ||
      isWrapped ||
      (await processOf(pid))?.terminal === (await processOf(firstPid))?.terminal
    const areOwn = await Promise.all(all.map(isOwn))
    const shells = all.filter((_, index) => areOwn[index])
    if (terminalId) this.hooked.place(shells, terminalId)
    return shells
  }

  async #jobsOf(shells: HookedShell[], firstPid: number, foregroundPid?: number): Promise<Program[]> {
    const describe = async (shell: HookedShell, made: ShellJob) => {
      const { pid, start } = made
      if (!start || pid === foregroundPid || shells.some((each) => each.pid === pid)) return []
      if (!isJobAlive(pid)) {
        made.missedAt ??= Date.now()
        return []
      }
      const found = await this.#otherJobs.read(shell.pid, pid)
      if (found?.isHelper && !isWholeLine(made)) return []
      const program = found && (await this.#programOf(found.job, { firstPid, shell, made }))
      if (program && made.name !== program.name) {
        made.name = program.name
        shell.save()
      }
      return program ?? programOfLine(made) ?? []
    }
    const jobs = shells.flatMap((shell) => shell.state.jobs.map((made) => describe(shell, made)))
    return (await Promise.all(jobs)).flat()
  }

  async #jobsWithoutHook({ isPaneCommand }: Foreground, firstPid: number, foregroundPid?: number) {
    const jobs = isPaneCommand ? [] : await this.#otherJobs.find(firstPid, foregroundPid)
    const programs = await Promise.all(jobs.map((job) => this.#programOf(job, { firstPid })))
    return programs.filter((program) => program !== undefined)
  }

  /** A job outside the foreground need not be in its pane's folder. */
  async #programOf(job: HerdrForeground, origin: JobOrigin): Promise<Program | undefined> {
    const listed = readForeground(job, this.agents)?.program
    const program = listed && (await this.programs.of(job, listed, origin))
    const cwd = job.foreground_processes?.[0]?.cwd ?? undefined
    return program && program.kept !== 'hidden' ? { ...program, cwd: program.cwd ?? cwd } : program
  }
}

/** The shell that the user types into: the outermost, unless that has only started another, or the job is another's. */
async function activeShell(
  shells: HookedShell[],
  paneJob: HerdrForeground,
): Promise<HookedShell | undefined> {
  if (shells.length < 2) return shells[0]
  const passesOn = ({ state: { running, jobs } }: HookedShell, index: number) => {
    const inner = shells[index + 1]
    if (!inner || !running || jobs.some(({ pid }) => pid === inner.pid && running.does !== 'fg')) return false
    return running.does !== undefined || running.proof !== 'proven'
  }
  const { parent } = (await firstProcessOf(paneJob)) ?? {}
  const own = shells.filter((shell, index) => !passesOn(shell, index))
  return own.find(({ pid }) => pid === parent) ?? own[0]
}

async function firstProcessOf({
  foreground_processes: members,
  foreground_process_group_id: group,
}: HerdrForeground) {
  const member = members?.find(({ pid }) => pid === group) ?? members?.toSorted((a, b) => a.pid - b.pid)[0]
  return member && processOf(member.pid)
}

/** Which of the shell's lines made the job in its foreground. Nothing if the job has left it since it was listed. */
async function originOf(
  job: HerdrForeground,
  shell: HookedShell,
): Promise<Omit<JobOrigin, 'firstPid'> | undefined> {
  const pid = leaderOf(job)
  const { running, jobs, isHistoryOff, resumedPid } = shell.state
  const known = jobs.find((each) => each.pid === pid) ?? jobs.find(({ start }) => start?.seen?.pid === pid)
  if (known?.start && known.pid === resumedPid) return { shell, made: known }
  if (!known?.start && running?.seen?.pid === pid) return { shell, made: { pid, start: running } }
  // The list is older than the hook's report, so the job goes with that report only if it still has the terminal.
  const first = await firstProcessOf(job)
  if (!first || first.group !== first.foregroundGroup || shell.state.running !== running) return undefined
  if (known?.start) return { shell, made: known }
  const isChild = running?.execs ? pid === shell.pid : first.parent === shell.pid || pid === shell.pid
  if (!running || known || !isChild || running.does === 'shell')
    return { isHidden: isHistoryOff || running?.proof === 'hidden' }
  if (running.does !== 'fg') return { shell, made: { pid, start: running } }
  // A function that was suspended goes on with its next program, and zsh lists it under a pid of its own.
  return {
    shell,
    made: jobs.find((each) => each.pid === (resumedPid ?? running.resumes) && isJobAlive(each.pid)),
    isHidden: [running, ...jobs.map(({ start }) => start)].some((start) => start && start.proof !== 'proven'),
  }
}

function noteSighting(shell: HookedShell, made: ShellJob, name: string): void {
  const { state } = shell
  const { pid, start } = made
  if (!start) return
  if (start === state.running) {
    if (start.seen?.pid === pid && start.seen.name === name) return
    start.seen = { pid, name }
    state.resumedPid = undefined
  } else {
    if (!state.running || !state.jobs.includes(made) || state.resumedPid === pid) return
    state.resumedPid = pid
    made.name = name
  }
  shell.save()
}

function noteStranger(shell: HookedShell, { pid }: Program): void {
  const { state } = shell
  if (!pid || (state.stranger?.pid === pid && !state.stranger.isPassed)) return
  state.stranger = { pid }
  shell.save()
}

/** The running line as a program, if it is proven. It has no leader. */
function lineOf(shell: HookedShell | undefined): Program | undefined {
  const start = shell?.state.running
  if (start?.proof !== 'proven' || start.does || start.execs || shell?.state.resumedPid) return undefined
  const program = programOfLine({ pid: start.launch ? 0 : (start.seen?.pid ?? 0), start })
  // The next server may have neither the line nor a process to take the name from.
  if (shell && program && !start.seen) noteSighting(shell, { pid: 0, start }, program.name)
  return program && { ...program, pid: undefined }
}

function hookFactsOf({ pid, state }: HookedShell): Foreground['hook'] {
  const { takesKeys, running, env = {}, status, cwd, linesStarted, isHistoryOff } = state
  return {
    pid,
    takesKeys,
    isAtPrompt: !running,
    env: storableVariables(Object.entries(env)),
    cwd,
    linesStarted,
    isHistoryOff,
    status: running ? undefined : status,
    ended: running ? undefined : jobEndOf(state),
    resumedToEnd: resumedToEnd(state),
    endedInBlock: endedInBlock(state),
  }
}
