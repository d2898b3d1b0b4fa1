// Works out how an agent was started, from the line that was typed or else from the process list. The wrapper is
// whatever stands before the first word that reached the agent:
//
//   ANTHROPIC_BASE_URL=http://localhost:3456 sandbox --net claude --model opus "fix the bug"
//   └───────────────────────── wrapper ─────────────────────────┘ └── flags ─┘ └─ dropped ─┘
import { basename, isAbsolute } from 'node:path'
import { maskArguments, maskSecrets } from '../../common/secrets.js'
import type { Agents } from '../agents/agents.js'
import type { Argument } from '../agents/flags.js'
import { withoutThenShell } from '../herdr/foreground.js'
import type { Wrapper } from '../model/agent-launch.js'
import { agentIn, agentNamed, innerLineOf, isLauncher, positionIn } from '../model/agent-position.js'
import type { Kept } from '../model/launch.js'
import type { Program } from '../model/program.js'
import { fromProgramOn, readLine, textsOf, type LineSpan } from '../model/shell-line.js'
import { commandOf, type JobProcess } from '../platform/arguments.js'

export interface AgentProcesses {
  program: Program & { agent: string }
  /** The job's leader comes first. */
  job: JobProcess[]
  /** As it was typed, with its prompt. */
  typed?: { line: string; shell: string }
  /** The agent's variable `_`. A shell sets it to the program that it starts, and a script that ends in `exec` may leave it. */
  startedAs?: string
  isRedirected?: boolean
}

export class AgentLaunches {
  constructor(
    private readonly agents: Agents,
    private readonly listedVariables: string[],
    private readonly home: string,
  ) {}

  of(evidence: AgentProcesses): Program {
    const { program, typed } = evidence
    const listed = this.#fromProcesses(evidence)
    return { ...program, ...listed, ...(typed && this.#fromLine(evidence, typed)) }
  }

  #fromProcesses({ program, job, startedAs = '', isRedirected }: AgentProcesses): Partial<Program> {
    const { agent } = program
    const [leader] = job
    const words = leader ? withoutThenShell(commandOf(leader)).argv : []
    const [first = ''] = words
    // In a pipeline the leader only feeds the agent.
    if (isRedirected || innerLineOf(words)) return {}
    if (leader && !this.agents.isItself({ ...leader, argv: words }, agent)) {
      const argv = first === 'npm' && words[1] === 'exec' ? ['npx', ...words.slice(2)] : words
      const { length, dashes, isPlain, isCut, facts } = this.#split(program, job, argv)
      const kept = maskArguments(argv.slice(0, length))
      const isMasked = kept.some((word, index) => word !== argv[index])
      return { ...facts, wrapper: { argv: [...kept, ...dashes], isPlain, kept: keptOf(isMasked, isCut) } }
    }
    if (!isAbsolute(startedAs) || isLauncher(startedAs) || startedAs === leader?.argv?.[0]) return {}
    const isAgent = (path: string) => agentNamed(path, 'program', this.agents.names) === agent
    // Another of its names may be another version, as `opencode2` is.
    const isRenamed = basename(startedAs) !== this.agents.programOf(agent)
    if (isAgent(startedAs)) return program.path || isRenamed ? { path: startedAs } : {}
    return isAbsolute(first) && !isAgent(first) ? {} : { wrapper: { argv: [startedAs], kept: 'whole' } }
  }

  #fromLine(
    { program, job }: AgentProcesses,
    { line, shell }: NonNullable<AgentProcesses['typed']>,
  ): Partial<Program> {
    const commands = readLine(line, shell)
      .commands.map(({ words }) => words)
      .filter((words) => fromProgramOn(words).length > 0)
    const leader = basename(job[0] ? (commandOf(job[0]).argv[0] ?? '') : '')
    const command =
      commands.findLast(
        (words) => agentIn(textsOf(fromProgramOn(words)), this.agents.names)?.agent === program.agent,
      ) ??
      commands.findLast((words) => basename(fromProgramOn(words)[0]?.text ?? '') === leader) ??
      commands.at(-1) ??
      []
    const words = fromProgramOn(command)
    const texts = textsOf(words)
    // `sh -c LINE` would not pass on what is appended to it.
    if (words.length === 0 || innerLineOf(texts) || /^(fg|%.*|exec)$/.test(texts[0] ?? '')) return {}

    const { length, dashes, isPlain, isCut, facts: listed } = this.#split(program, job, texts)
    const common = { knownFrom: 'hook' as const, isFollowed: command !== commands.at(-1) || undefined }
    const unlisted = command
      .slice(0, -words.length)
      .filter(({ text }) => !this.listedVariables.includes(text.split('=')[0] ?? ''))
    const hasArguments = this.#argumentsOf(program, job) !== undefined
    const typedOf = ({ start, end }: LineSpan) => line.slice(start, end)
    const facts = hasArguments
      ? listed
      : this.#withVariables(program.agent, listed, words.slice(length).map(typedOf))
    if (isPlain && length === 1 && unlisted.length === 0) return { ...common, ...(hasArguments ? {} : facts) }

    const spelt = [...unlisted, ...words.slice(0, length)].map(typedOf)
    const typed = [...spelt, ...dashes].join(' ')
    const masked = maskSecrets(typed)
    const wrapper: Wrapper = { line: masked, shell, isPlain, kept: keptOf(masked !== typed, isCut) }
    return { ...common, ...facts, wrapper }
  }

  /** A variable without quotes, as in `pi $OPTIONS`, may have stood for any flags. */
  #withVariables(agent: string, facts: ReturnType<Agents['factsIn']>, args: string[]) {
    const variables = this.agents
      .argumentsIn(agent, args)
      .flatMap(
        ({ role, index }) =>
          (role === 'operand' && /^\$\{?\w+/.exec(args[index] ?? '')?.[0].replace('{', '')) || [],
      )
    if (variables.length === 0) return facts
    const flags = facts.flags && this.agents.flagsIn(agent, facts.flags, false)
    return { ...facts, flags, unknownFlags: [...(facts.unknownFlags ?? []), ...variables] }
  }

  /** Nothing if the agent has overwritten them with its name, or its process is out of sight. */
  #argumentsOf({ pid, innerPid = pid }: AgentProcesses['program'], job: JobProcess[]): string[] | undefined {
    const own = job.find((member) => member.pid === innerPid)
    return own && this.agents.callOf(own)?.args
  }

  /** How many of a command's words are the wrapper, and what the others say. A flag that the wrapper adds comes back with it. */
  #split(program: AgentProcesses['program'], job: JobProcess[], words: string[]) {
    const { agent } = program
    const received = this.#argumentsOf(program, job)
    const found = agentIn(words, this.agents.names)
    const launched = found?.agent === agent ? found : undefined
    const { length, isCut } = launched
      ? { length: launched.argumentsAt, isCut: false }
      : this.#splitScript(agent, words, received)
    const rest = words.slice(length)
    const args = received ?? rest.map((word) => this.#expanded(word))
    const flagOf = (word = '') => word.split('=')[0]
    const isGiven = ({ index }: Argument) =>
      rest.some((word) => flagOf(word) === flagOf(args[index]) || /^[$`(]/.test(word))
    const lacksDashes =
      launched?.launchers.some((each) => each.needsDashes) && !words.slice(0, length).includes('--')
    return {
      length,
      isCut,
      dashes: lacksDashes ? ['--'] : [],
      isPlain: launched?.isPlain || undefined,
      facts: this.agents.factsIn(agent, args, isGiven),
    }
  }

  /** A script keeps all its arguments but the last ones that it passed on. One that may be a prompt cuts it short. */
  #splitScript(agent: string, words: string[], received?: string[]) {
    const script = Math.min(positionIn(words).index, words.length - 1)
    const named = words.findIndex(
      (word, index) => index > script && agentNamed(word, 'package', this.agents.names) === agent,
    )
    const start = Math.max(script, named) + 1
    const given = this.agents.argumentsIn(agent, received ?? [])
    const isPassedOn = (tail: string[]) => {
      if (received)
        return given.some(({ index }) =>
          tail.every(
            (word, at) => index + at < received.length && (word === received[index + at] || expands(word)),
          ),
        )
      // What the agent got is not known, so only its own flags count, and a sentence after its name.
      return this.agents
        .argumentsIn(agent, tail)
        .every(({ role, index }) =>
          role === 'operand' ? named > 0 && isSentence(tail[index] ?? '') : role !== 'unknown',
        )
    }
    let length = start
    while (length < words.length && !isPassedOn(words.slice(length))) length++
    const own = words.slice(start, length)
    const operands = (args: string[]) =>
      this.agents
        .argumentsIn(agent, args)
        .flatMap(({ role, index }) => (role === 'operand' ? [args[index]] : []))
    const prompts = operands(received ?? own)
    const prompt = own.findIndex((word) => isSentence(word) || prompts.includes(word))
    return prompt === -1 ? { length, isCut: false } : { length: start + prompt, isCut: true }
  }

  /** What another variable or a substitution stood for is not known, and a space keeps it from passing for a value. */
  #expanded(word: string): string {
    const expanded = word.replace(/^(~|\$HOME)(?=\/)/, () => this.home)
    return /[$`]/.test(expanded)
      ? `${word.startsWith('-') ? `${word.split('=')[0]}=` : ''}not known`
      : expanded
  }
}

const isSentence = (word: string) => /[\s`]|\$\(/.test(word)
const expands = (word: string) => /[$`*]|^[~(]|=~/.test(word)

function keptOf(isMasked: boolean, isCut: boolean): Kept {
  if (isMasked) return 'masked'
  return isCut ? 'without prompt' : 'whole'
}
