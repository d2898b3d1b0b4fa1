import { basename, isAbsolute } from 'node:path'
import { shortHash } from '../../common/hash.js'
import {
  agentIn,
  agentsStartedBy,
  isElsewhere,
  positionIn,
  type AgentNames,
} from '../model/agent-position.js'
import type { Kept } from '../model/launch.js'
import type { Program } from '../model/program.js'
import { commandOf, type JobProcess } from '../platform/arguments.js'
import { directoryOf } from '../platform/paths.js'
import { adapters } from './adapters.js'
import type { AgentSpec } from './flag-lists.js'
import { flagRulesOf, listed, readArguments, type Argument, type CustomFlags } from './flags.js'

interface CustomAgent extends CustomFlags {
  program?: string
}

type Process = Omit<JobProcess, 'pid'>

function rulesOf(name: string, spec: AgentSpec = {}, custom: CustomAgent = {}) {
  return {
    program: custom.program ?? spec.program ?? name,
    names: listed(spec.names),
    resume: custom.resume ?? listed(spec.resume),
    fork: listed(spec.fork),
    flags: flagRulesOf(spec, custom),
  }
}

/** The coding agents that retrace can recognise and resume. */
export class Agents {
  readonly #rules = new Map<string, ReturnType<typeof rulesOf>>()
  names: AgentNames = new Map()

  constructor(custom: Record<string, CustomAgent> = {}) {
    this.customise(custom)
  }

  /** Takes the settings' agents in place of the earlier ones. */
  customise(custom: Record<string, CustomAgent>): void {
    this.#rules.clear()
    const additions = new Map(Object.entries(custom))
    const names = new Map<string, string>()
    for (const agent of new Set([...adapters.keys(), ...additions.keys()])) {
      const rules = rulesOf(agent, adapters.get(agent)?.flags, additions.get(agent))
      this.#rules.set(agent, rules)
      for (const name of [agent, rules.program, basename(rules.program), ...rules.names])
        names.set(name, agent)
    }
    this.names = names
  }

  /** What may be stored of the agent in a job, if it has one. herdr's own detection takes half a second. */
  programIn(job: JobProcess[], detected?: string): Program | undefined {
    const [first] = job
    if (!first || isElsewhere(positionIn(wordsOf(first)))) return undefined
    const agentOf = (member: JobProcess) => {
      const words = wordsOf(member)
      // Once `sh -c` has children, they show which command of its line is running.
      const found = job.length > 1 ? [agentIn(words, this.names)] : agentsStartedBy(words, this.names)
      return found.find((each) => each && !isElsewhere(each))?.agent
    }
    const process = job.find(agentOf) ?? first
    const agent = agentOf(process) ?? (job.some((member) => this.#isNamesake(member)) ? undefined : detected)
    if (!agent) return undefined
    const own = job.find((member) => this.isItself(member, agent)) ?? process
    const { word = '', args = [] } = this.callOf(own) ?? {}
    return {
      name: agent,
      agent,
      pid: process.pid,
      innerPid: own === process ? undefined : own.pid,
      path: isAbsolute(word) && this.names.has(basename(word)) ? word : undefined,
      cwd: directoryOf(own.cwd),
      ...this.factsIn(agent, args),
    }
  }

  /** Whether the process is the agent, as opposed to a launcher that names it. An interpreter runs it as its script. */
  isItself(process: Process, agent: string): boolean {
    const found = agentIn(wordsOf(process), this.names)
    return found?.agent === agent && found.launchers.every(({ runs }) => runs === 'script')
  }

  /** The word that names the agent in a process's arguments, and those after it. Nothing if a title has replaced them. */
  callOf({ argv }: Process): { word: string; args: string[] } | undefined {
    const found = argv && agentIn(argv, this.names)
    if (!found || (found.agent === 'pi' && argv.length === 1 && argv[0] === 'pi')) return undefined
    return { word: argv[found.index] ?? '', args: argv.slice(found.argumentsAt) }
  }

  argumentsIn(agent: string, args: string[]): Argument[] {
    return readArguments(this.#rules.get(agent)?.flags ?? flagRulesOf(), args)
  }

  /** What an agent's arguments say about its launch, for the flags that `isWanted`. */
  factsIn(agent: string, args: string[], isWanted: (flag: Argument) => boolean = () => true) {
    const { resume = [], fork = [] } = this.#rules.get(agent) ?? {}
    const found = this.argumentsIn(agent, args).filter(isWanted)
    const namesOf = (flags: Argument[]) => unlessEmpty([...new Set(flags.map(({ name }) => name))])
    const uncarried = namesOf(found.filter(({ role, words }) => role === 'replayed' && !words))
    const unknownFlags = namesOf(found.filter(({ role }) => role === 'unknown'))
    const parent = sessionIn(fork, args)
    const session = parent ? undefined : sessionIn(resume, args)
    const choosesSession = [...resume, ...fork, '--', parent, session]
    const hasSubcommand = found.some(
      ({ role, name, index }) => role === 'dropped' && !name && !choosesSession.includes(args[index]),
    )
    const hasPrompt = found.some(
      ({ role, isPrivate }) => role === 'operand' || (role === 'dropped' && isPrivate),
    )
    const kept: Kept | undefined = hasSubcommand
      ? 'without subcommand'
      : hasPrompt
        ? 'without prompt'
        : undefined
    return {
      // A flag whose value is lost may have limited a bypass.
      flags: unlessEmpty(replayedOf(found, !uncarried)),
      uncarried,
      unknownFlags,
      kept,
      resumedWith: session && shortHash(session),
      forkedFrom: parent && shortHash(parent),
    }
  }

  /** The listed flags among the arguments. */
  flagsIn(agent: string, args: string[], withBypasses: boolean): string[] {
    return replayedOf(this.argumentsIn(agent, args), withBypasses)
  }

  /** The arguments as they are if none can be a prompt or a secret, or else only the listed flags. */
  storableArguments(agent: string, args: string[]): string[] {
    const isPrivate = this.argumentsIn(agent, args).some((argument) => argument.isPrivate)
    return isPrivate ? this.flagsIn(agent, args, true) : args
  }

  /** Nothing for an agent that we do not know how to resume. */
  resumeCommand(agent: string, sessionId: string): string[] | undefined {
    const rules = this.#rules.get(agent)
    if (!rules?.resume.length) return undefined
    // letta's default conversation is one per agent, and herdr spells that `default:<agent>`.
    const lettaAgent = agent === 'letta' && /^default:(\w.*)/.exec(sessionId)?.[1]
    if (lettaAgent) return [rules.program, '--conversation', 'default', '--agent', lettaAgent]
    return [rules.program, ...withSession(rules.resume, sessionId)]
  }

  /** Nothing for an agent that we do not know how to fork. */
  forkCommand(agent: string, sessionId: string): string[] | undefined {
    const rules = this.#rules.get(agent)
    return rules?.fork.length ? [rules.program, ...withSession(rules.fork, sessionId)] : undefined
  }

  programOf(agent: string): string {
    return this.#rules.get(agent)?.program ?? agent
  }

  /** Whether a process that is no agent has an agent's name, as `./pi` has. herdr goes by that name alone. */
  #isNamesake(process: JobProcess): boolean {
    const words = wordsOf(process)
    const [program = ''] = (words[positionIn(words).index] ?? '').split(' ')
    return [process.name, basename(program)].some((name) =>
      this.names.has(name.toLowerCase().replace(/\.\w+$/, '')),
    )
  }
}

/** No bypass stays beside an unknown flag, which may be the denial that limits it. */
function replayedOf(found: Argument[], withBypasses: boolean): string[] {
  const mayBypass = withBypasses && !found.some(({ role }) => role === 'unknown')
  return found.flatMap(({ role, words = [] }) =>
    role === 'replayed' || (role === 'bypass' && mayBypass) ? words : [],
  )
}

const wordsOf = (process: Process) => commandOf({ pid: 0, ...process }).argv
const unlessEmpty = (words: string[]) => (words.length > 0 ? words : undefined)

const withSession = (template: string[], sessionId: string) =>
  template.map((word) => word.replace('{session}', () => sessionId))

/** The word that stands for `{session}`, if the arguments have all the template's other words. */
function sessionIn(template: string[], args: string[]): string | undefined {
  const words = template.flatMap((word) => word.split('='))
  const marker = words[words.indexOf('{session}') - 1]
  const given = args.flatMap((word) => (word.startsWith(`${marker}=`) ? word.split(/=(.*)/s, 2) : word))
  const hasAll = words.every((word) => word === '{session}' || given.includes(word))
  return marker && hasAll ? given[given.indexOf(marker) + 1] : undefined
}
