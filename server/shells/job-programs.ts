import { basename } from 'node:path'
import { shortHash } from '../../common/hash.js'
import { adapters } from '../agents/adapters.js'
import type { Agents } from '../agents/agents.js'
import { withoutThenShell } from '../herdr/foreground.js'
import type { Program } from '../model/program.js'
import { commandOf } from '../platform/arguments.js'
import { isRedirected, variablesOf } from '../platform/inspect.js'
import type { HerdrForeground } from '../platform/job-gaps.js'
import type { Ignoring } from '../settings/ignoring.js'
import { AgentLaunches, type AgentProcesses } from './agent-launch.js'
import type { HookedShell } from './hooked-shell.js'
import { isLiveIn } from './line-proof.js'
import { spellsOut } from './line-syntax.js'
import { isWholeLine, startIdOf, type ShellJob } from './shell-state.js'
import { storableProgram, storableVariables } from './storable.js'

const mostJobsKept = 2000

type Inspected = Pick<Program, 'env' | 'partial' | 'account' | 'cwd'> & Pick<AgentProcesses, 'startedAs'>

/** Where a job comes from. */
export interface JobOrigin {
  /** The first process of its pane. */
  firstPid: number
  shell?: HookedShell
  /** Set if that shell has started it. */
  made?: ShellJob
  /** Whatever else is known, it runs under a hidden line or while the history is off. */
  isHidden?: boolean
}

/** Describes one job as it may be stored: with its line if that is proven, and by its name alone if it is hidden. */
export class JobPrograms {
  readonly #agentLaunches: AgentLaunches
  /** What was read of each job, by its leader and arguments. None of it changes while the job runs. */
  readonly #inspected = new Map<string, Promise<Inspected>>()

  constructor(
    private readonly agents: Agents,
    private readonly ignoring: Ignoring,
    private readonly variables: string[],
    userHome: string,
  ) {
    this.#agentLaunches = new AgentLaunches(agents, variables, userHome)
  }

  /** `listed` is what the process list alone says of the job. */
  async of(job: HerdrForeground, listed: Program, origin: JobOrigin): Promise<Program> {
    const { made, firstPid } = origin
    const seen = storableProgram(listed, this.agents)
    const { startedAs, ...inspected } = await this.#inspect(job, seen, firstPid)
    const evidence = await this.#evidenceFor(job, origin)
    const pid = seen.pid ?? made?.pid ?? leaderOf(job)
    const startId = made && startIdOf(made)
    const program = { ...seen, ...inspected, partial: seen.partial ?? inspected.partial, pid, startId }
    const start = evidence === 'line' ? made?.start : undefined
    const { agent, name } = program
    if (!agent && evidence === 'name') return { name, pid, startId, argv: [name], kept: 'hidden' }
    if (!agent) return { ...program, typed: start?.launch }

    const launched = this.#agentLaunches.of({
      job: leaderFirst(job),
      typed: start?.launch?.kept === 'too long' ? undefined : start?.typed,
      startedAs,
      program: { ...program, agent },
      isRedirected: program.partial,
    })
    const isHidden = evidence === 'name'
    const lacksWrapper = (isHidden && launched.wrapper) || (!start && made?.start?.assigns)
    return {
      ...launched,
      ...(isHidden && { kept: 'hidden' }),
      ...(lacksWrapper && { wrapper: { kept: 'hidden' } }),
    }
  }

  /** The most that may be kept of the job. */
  async #evidenceFor(
    job: HerdrForeground,
    { shell, made, isHidden }: JobOrigin,
  ): Promise<'line' | 'arguments' | 'name'> {
    const members = leaderFirst(job)
    const { argv } = members[0] ? withoutThenShell(commandOf(members[0])) : { argv: [] }
    const start = made?.start
    if (!start?.isGiven && (isHidden || this.#isIgnored(argv, members[0]?.cwd))) return 'name'
    if (!shell || !start) return 'arguments'
    const { typed } = start
    const isWhole = isWholeLine(made)
    const needsProof = () => start.proof === 'doubt'
    if (
      typed &&
      needsProof() &&
      isWhole &&
      (await isLiveIn(members, shell.pid, typed, this.variables)) &&
      needsProof()
    ) {
      start.proof = 'proven'
      shell.save()
    }
    if (start.proof === 'proven') return isWhole ? 'line' : 'arguments'
    if (
      start.typed &&
      !start.spelt?.includes(made.pid) &&
      spellsOut(start.typed.line, argv, start.typed.shell)
    ) {
      start.spelt = [...(start.spelt?.slice(-9) ?? []), made.pid]
      shell.save()
    }
    return start.spelt?.includes(made.pid) ? 'arguments' : 'name'
  }

  /** The system gives a process's folder with its links followed. */
  #isIgnored([program = '', ...args]: string[], cwd?: string | null): boolean {
    return [program, basename(program)].some((first) =>
      this.ignoring.hidesLine([first, ...args].join(' '), cwd ?? undefined),
    )
  }

  #inspect(job: HerdrForeground, program: Program, firstPid: number) {
    const members = (job.foreground_processes ?? []).map(({ pid }) => pid)
    const pid =
      program.innerPid ??
      program.pid ??
      members.find((member) => member === job.foreground_process_group_id) ??
      members[0] ??
      0
    // A script that is named after an agent keeps its pid when it becomes the agent.
    const argv = program.argv ?? job.foreground_processes?.find((member) => member.pid === pid)?.argv
    const key = shortHash(JSON.stringify([pid, program.name, argv]))
    if (this.#inspected.size > mostJobsKept) this.#inspected.clear()
    const inspect = async () => {
      const [own, inherited] = await Promise.all(
        [pid, firstPid].map((each) => variablesOf(each, [...this.variables, '_', 'PWD'])),
      )
      // What herdr gives every pane, the next pane gets too.
      const added = new Map([...(own ?? [])].filter(([name, value]) => inherited?.get(name) !== value))
      const startedAs = added.get('_')
      added.delete('_')
      added.delete('PWD')
      return {
        // The shell's own folder is another if the launch only borrowed it.
        cwd: program.cwd ?? (pid === firstPid ? undefined : own?.get('PWD')),
        env: storableVariables(added),
        account: own?.get(adapters.get(program.agent ?? '')?.accountVariable ?? ''),
        partial: (await isRedirected(pid)) || undefined,
        startedAs,
      }
    }
    const inspected = this.#inspected.get(key) ?? inspect()
    this.#inspected.set(key, inspected)
    inspected.catch(() => this.#inspected.delete(key))
    return inspected
  }
}

function leaderFirst({
  foreground_processes: members,
  foreground_process_group_id: leader,
}: HerdrForeground) {
  return (members ?? []).toSorted((a, b) => +(b.pid === leader) - +(a.pid === leader) || a.pid - b.pid)
}

/** A job goes by its leader's pid, also when that process has ended. */
export const leaderOf = (job: HerdrForeground) =>
  job.foreground_process_group_id ?? leaderFirst(job)[0]?.pid ?? 0
