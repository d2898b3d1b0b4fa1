import { basename, isAbsolute } from 'node:path'
import { shortHash } from '../../common/hash.js'
import type { Program } from '../model/program.js'
import type { JobProcess } from '../platform/arguments.js'
import { directoryOf } from '../platform/paths.js'
import { knownAgents, type AgentSpec } from './known-agents.js'

/** An entry under `[agents]` in the settings. Its flags are added to any that are built in. */
interface CustomAgent {
  program?: string
  resume?: string[]
  value_flags?: string[]
  switches?: string[]
  bypass_flags?: string[]
}

/** Programs whose arguments name another program. */
const launcher =
  /^(node|bunx?|deno|npm|npx|pnpm|yarn|python[\d.]*|uvx?|pipx|(ba|z|da|fi)?sh|env|nice|time|timeout|caffeinate|mise|direnv|nix)$/i

/** Programs that run another on a different machine or as a different user. That one cannot be resumed here. */
const remote = /^(ssh|mosh|et|sudo|doas|docker|podman|kubectl)$/

const listed = (words = '') => words.split(' ').filter(Boolean)

function rulesOf(name: string, spec: AgentSpec = {}, custom: CustomAgent = {}) {
  return {
    program: custom.program ?? spec.program ?? name,
    names: listed(spec.names),
    resume: custom.resume ?? listed(spec.resume),
    values: [...listed(spec.values), ...(custom.value_flags ?? [])],
    switches: [...listed(spec.switches), ...(custom.switches ?? [])],
    bypasses: [...listed(spec.bypasses), ...(custom.bypass_flags ?? [])],
    modes: new Map(Object.entries(spec.modes ?? {}).map(([flag, values]) => [flag, listed(values)])),
  }
}

/** The coding agents that retrace can recognise and resume. */
export class Agents {
  readonly #rules = new Map<string, ReturnType<typeof rulesOf>>()
  readonly #byName = new Map<string, string>()

  constructor(custom: Record<string, CustomAgent> = {}) {
    const [specs, additions] = [new Map(Object.entries(knownAgents)), new Map(Object.entries(custom))]
    for (const agent of new Set([...specs.keys(), ...additions.keys()])) {
      const rules = rulesOf(agent, specs.get(agent), additions.get(agent))
      this.#rules.set(agent, rules)
      for (const name of [agent, basename(rules.program), ...rules.names]) this.#byName.set(name, agent)
    }
  }

  /** What may be stored of the agent in a job, if it has one. herdr's own detection takes half a second. */
  programIn(job: JobProcess[], detected?: string): Program | undefined {
    if (remote.test(job[0]?.name ?? '')) return undefined
    const process = job.find((member) => this.#agentIn(member)) ?? (detected ? job[0] : undefined)
    const agent = process && (this.#agentIn(process) ?? detected)
    if (!process || !agent) return undefined
    // What comes before the agent's own name are a launcher's flags, and an unknown wrapper's mean something else.
    const argv = process.argv ?? []
    const start = argv.findIndex((word) =>
      programNamesIn(word).some((name) => this.#byName.get(name) === agent),
    )
    const [word = '', ...args] = start === -1 ? [] : argv.slice(start)
    const flags = this.flagsIn(agent, args, true)
    const session = this.#sessionIn(agent, args)
    return {
      name: agent,
      agent,
      pid: process.pid,
      path: isAbsolute(word) && this.#byName.has(basename(word)) ? word : undefined,
      flags: flags.length > 0 ? flags : undefined,
      cwd: directoryOf(process.cwd),
      resumedWith: session && !args.includes('--fork-session') ? shortHash(session) : undefined,
    }
  }

  /** The listed flags among the arguments. Everything else may be a prompt or a secret. */
  flagsIn(agent: string, args: string[], withBypasses: boolean): string[] {
    const rules = this.#rules.get(agent)
    const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args
    return options.flatMap((word, index) => {
      if (rules?.switches.includes(word)) return [word]
      if (rules?.bypasses.includes(word)) return withBypasses ? [word] : []
      const [, flag = '', inline] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? []
      const value = inline ?? options[index + 1] ?? ''
      const restricting = rules?.modes.get(flag)
      const isAllowed = restricting
        ? withBypasses || restricting.includes(value)
        : rules?.values.includes(flag)
      const isToken = (
        flag.endsWith('-dir') ? /^[^-\p{Cc}]\P{Cc}*$/u : /^(?!.*:\/\/)[^-\s{][^\s\p{Cc}]{0,199}$/u
      ).test(value)
      return isAllowed && isToken ? (inline === undefined ? [flag, value] : [word]) : []
    })
  }

  /**
   * If the command starts an agent, here or elsewhere: where the agent's word is, and the listed flags after it.
   * Its other arguments may be a prompt.
   */
  agentAmong(words: string[]): { index: number; flags: string[] } | undefined {
    const program = basename(words[0] ?? '')
    const isRemote = remote.test(program)
    const host = program === 'ssh' ? words.findIndex((word, index) => index > 0 && !word.startsWith('-')) : -1
    // `ssh pi` and `docker run --name claude` name a host and a container.
    const isValue = (index: number) =>
      index === host ||
      (isRemote && (/sudo|doas/.test(program) ? /^-[ug]$/ : /^-(?!-$)/).test(words[index - 1] ?? ''))
    for (const [index, word] of (isRemote || launcher.test(program) ? words : words.slice(0, 1)).entries()) {
      const name =
        index > 0 && word.includes('@') && isRemote
          ? ''
          : (programNamesIn(word).find((each) => this.#byName.has(each)) ?? '')
      const agent = this.#byName.get(name)
      if (agent && !isValue(index)) return { index, flags: this.flagsIn(agent, words.slice(index + 1), true) }
    }
    return undefined
  }

  /** Nothing for an agent that we do not know how to resume. */
  resumeCommand(agent: string, sessionId: string): string[] | undefined {
    const rules = this.#rules.get(agent)
    if (!rules?.resume.length) return undefined
    // letta's default conversation is one per agent, and herdr spells that `default:<agent>`.
    const lettaAgent = agent === 'letta' && /^default:(\w.*)/.exec(sessionId)?.[1]
    if (lettaAgent) return [rules.program, '--conversation', 'default', '--agent', lettaAgent]
    return [rules.program, ...rules.resume.map((word) => word.replace('{session}', () => sessionId))]
  }

  /** Whether one of this program's arguments may be a whole command line, as with `ssh box 'claude hello'`. */
  passesLines(program: string): boolean {
    return remote.test(basename(program)) || launcher.test(basename(program))
  }

  programOf(agent: string): string {
    return this.#rules.get(agent)?.program ?? agent
  }

  #agentIn({ name, argv: listed, argv0, line }: JobProcess): string | undefined {
    const argv = listed ?? [line ?? argv0 ?? '']
    // A process can rewrite its title into one string, and `sh -c` takes a whole command as one.
    const words = argv.flatMap((argument) => argument.split(/[\s;&|"']+/))
    const programs = [name, argv[0] ?? '', words[0] ?? ''].map((program) => basename(program))
    // In `sh -c 'ssh pi@box'`, what follows ssh is not run here.
    const end = words.findIndex((word) => remote.test(basename(word)))
    const local = end === -1 ? words : words.slice(0, end)
    const launched = programs.some((program) => launcher.test(program)) ? local.flatMap(programNamesIn) : []
    return [...programs, ...launched].map((program) => this.#byName.get(program)).find(Boolean)
  }

  /** The word that may be the session it was resumed with. */
  #sessionIn(agent: string, args: string[]): string | undefined {
    const [flag] =
      this.#rules
        .get(agent)
        ?.resume.join(' ')
        .split(/[ =]\{session\}/) ?? []
    const inline = args.find((word) => word.startsWith(`${flag}=`))?.slice(`${flag}=`.length)
    return inline ?? (flag && args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined)
  }
}

/** `claude`, `codex.js`, `@openai/codex@latest` and `node_modules/@anthropic-ai/claude-code/cli.js` all count. */
function programNamesIn(word: string): string[] {
  const packageName = /^.*node_modules\/(?:@[^/]+\/)?([^/]+)\//.exec(word)?.[1] ?? ''
  return [basename(word).replace(/(\.([cm]?js|ts|py)|@.*)$/, ''), packageName]
}
