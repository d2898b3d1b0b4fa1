// The one decision of whether something runs in a pane. It is pure, and nothing else reads the evidence.
// Running unasked takes three proofs: the command is whole, it is the job's own, and the job was cut off.
import type { Agents } from '../../agents/agents.js'
import type { AgentLaunch } from '../../model/agent-launch.js'
import type { Job } from '../../model/job.js'
import { flawOf, isWhole, launchOfArguments, type Launch, type Proven } from '../../model/launch.js'
import type { Program } from '../../model/program.js'
import type { Settings } from '../../settings/schema.js'
import { formOf, spellsOut } from '../../shells/line-syntax.js'
import { launchOfAgent, type AgentStart } from '../agents/agent-start.js'
import type { Wish } from '../wish.js'
import { doubtAbout } from './safe-programs.js'

export interface Evidence {
  /** `picked`: the user has seen it as an offer, with the reason, and wants it all the same. */
  how: Wish['how'] | 'picked'
  /** The job that it brings back, and the directory that this ran in. */
  job?: Job & { cwd: string }
  /** The conversation that it resumes. */
  agent?: AgentStart
  /** Otherwise, the command itself. */
  launch?: Launch
  /** Why it would not run as it did, here and now. */
  obstacle?: string
}

export interface Policy {
  relaunch: Settings['relaunch']
  /** The user's additions to the list of viewers and editors. */
  safePrograms: string[]
  agents: Agents
  isApproved: (launch: Launch) => boolean
  /** Follows the folders that the user says have moved. */
  move: (launch: Launch) => Launch
}

interface RunDecision {
  action: 'run'
  launch: Proven
  /** Why something runs that is no listed viewer or plain agent. */
  because?: 'approved' | 'picked'
  /** What an approval of it is for. An agent's has no conversation, so that it holds for the next one too. */
  bare: Proven
  /** The whole line, of which only the part that was running runs. */
  rest?: Launch
}

interface Offered {
  action: 'offer'
  launch: Launch
  reason?: string
  isRunnable: boolean
}

export type Decision = { reason?: string } & (
  | RunDecision
  | Offered
  | { action: 'refuse'; launch: Launch; reason: string; cause: NonNullable<AgentStart['refusal']>['code'] }
  | { action: 'shell'; launch?: undefined; isPostponed?: boolean }
)

export const offered = (launch: Launch, reason?: string): Offered => ({
  action: 'offer',
  launch,
  reason: flawOf(launch) ?? reason,
  isRunnable: !flawOf(launch),
})

export function decide(evidence: Evidence, policy: Policy): Decision {
  const { how, job, agent, obstacle } = evidence
  if (job && policy.relaunch === 'none') return { action: 'shell', reason: 'you asked for shells only' }
  if (job && policy.relaunch === 'paused')
    return { action: 'shell', reason: 'config.toml is wrong, so nothing is relaunched', isPostponed: true }
  const known =
    agent?.launch ?? evidence.launch ?? (job && launchOfProgram(job.program, job.cwd, policy.agents))
  if (!known) return { action: 'shell' }

  const launch = policy.move(known)
  if (agent?.refusal)
    return { action: 'refuse', launch, reason: agent.refusal.reason, cause: agent.refusal.code }
  if (flawOf(launch)) return offered(launch)
  const bare = agent ? policy.move(agent.bare) : launch
  const run = (because?: RunDecision['because']) => runOf(launch, bare, because)
  const verdict = how === 'picked' ? run('picked') : byTheRules(evidence, policy, launch, bare)
  if (typeof verdict === 'string') return offered(launch, obstacle ?? withCaveat(verdict, evidence))
  if (how === 'offer') return offered(launch, obstacle ?? (job && withCaveat('you held it back', evidence)))
  return obstacle ? offered(launch, obstacle) : verdict
}

/** The only place where a launch becomes proven. */
const runOf = (launch: Launch, bare: Launch, because?: RunDecision['because']): RunDecision => ({
  action: 'run',
  launch: launch as Proven,
  bare: bare as Proven,
  because,
})

/** For a whole launch: what runs, or why nothing does. */
function byTheRules(
  { how, job, agent }: Evidence,
  policy: Policy,
  launch: Launch,
  bare: Launch,
): RunDecision | string {
  const isAsked = how === 'run' || !job
  const isApproved = (isAsked || job.proof === 'cut off') && policy.isApproved(bare)
  const { uncarried, unknownFlags }: AgentLaunch = agent?.conversation ?? job?.program ?? {}
  if (uncarried) return `the value of ${uncarried.join(' and ')} was not stored, so it would run without that`
  if (unknownFlags && !isApproved)
    return `retrace does not know ${unknownFlags.join(' and ')}, so it would run without that`
  if (isAsked) return runOf(launch, bare)

  const { program, proof, wasAside } = job
  if (wasAside) return 'it was suspended, in the background or in a pasted block'
  if (!proof) return 'it may have finished'
  if (!agent && program.forkedFrom) return 'it was a fork, and its own id is not known'
  const needsNothing = agent && !agent.needsApproval && !unknownFlags
  if (needsNothing) return runOf(launch, bare)
  // The approved command had the terminal as its input and output.
  const isPartOfLine = !program.agent && !program.typed && program.partial
  if (isApproved && !isPartOfLine) return runOf(launch, bare, 'approved')
  if (agent) return 'it was started through a program that is not approved'
  if (program.resumeArgv) return 'the agent gave this command to resume it'
  if (program.agent) return 'its conversation is not known'
  return doubtAbout(program, policy.safePrograms) ?? viewerOf(job, policy, launch)
}

/** An alias, a function or a list may do more than start the viewer, so then only what the process list shows runs. */
function viewerOf(
  { program, cwd }: NonNullable<Evidence['job']>,
  policy: Policy,
  launch: Launch,
): RunDecision | string {
  if (launch.line === undefined) return runOf(launch, launch)
  const form = formOf(launch.line, launch.shell)
  if (form === 'complex') return 'its line has a pipe, a redirection or a substitution'
  if (form === 'simple' && spellsOut(launch.line, program.argv ?? [], launch.shell))
    return runOf(launch, launch)
  const process = policy.move(launchOfProcess(program, cwd, policy.agents))
  return flawOf(process) ?? { ...runOf(process, process), rest: form === 'list' ? launch : undefined }
}

function withCaveat(reason: string, { job }: Evidence): string {
  const isByArguments = job && !job.program.typed && !job.program.agent
  return isByArguments ? `${reason}; its line is not known, so variables and pipes may be missing` : reason
}

/** The program as the process list gave it. */
function launchOfProcess(program: Program, cwd: string, agents: Agents): Launch {
  const { name, path, flags = [], resumeArgv, argv, env, kept } = program
  if (resumeArgv) return { ...launchOfArguments(cwd, resumeArgv, env), kept: 'whole' }
  if (argv) return { ...launchOfArguments(program.cwd ?? cwd, argv, env), kept }
  if (!program.agent) return { cwd, argv: [name], kept }
  const launch = launchOfAgent(
    program,
    [path ?? agents.programOf(name), ...agents.flagsIn(name, flags, false)],
    cwd,
  )
  return kept && isWhole(launch) ? { ...launch, kept } : launch
}

export const launchOfProgram = (program: Program, cwd: string, agents: Agents) =>
  program.typed ?? launchOfProcess(program, cwd, agents)
