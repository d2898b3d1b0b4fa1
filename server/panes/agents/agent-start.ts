// Works out which command brings an agent back.
import { dirname } from 'node:path'
import type { Generation } from '../../agents/adapter.js'
import { accountOf, adapters } from '../../agents/adapters.js'
import type { Agents } from '../../agents/agents.js'
import type { Landing } from '../../agents/carrying/courier.js'
import { listed } from '../../agents/flags.js'
import type { Transcript } from '../../agents/messages.js'
import type { Transcripts } from '../../agents/transcripts.js'
import type { AgentLaunch, Wrapper } from '../../model/agent-launch.js'
import type { Conversation } from '../../model/conversation.js'
import { launchOfArguments, type Launch, type Variables } from '../../model/launch.js'
import { files } from '../../platform/outside/files.js'
import { commandFor, launchText } from '../../shells/launch-text.js'
import { shellLine } from '../../shells/quote.js'

export interface AgentStart {
  conversation: Conversation
  /** `fresh` is for a conversation in which nothing was said. `fork` starts a copy of it. */
  kind: 'resume' | 'fresh' | 'fork'
  launch: Launch
  /** The same agent with no conversation. An approval is for this, so that it holds for the next conversation too. */
  bare: Launch
  transcript?: Transcript
  /** Its transcript has gone, and this copy is put back before it starts. */
  putsBack?: { copy: string; to: Landing }
  /** Why it cannot come back at all. */
  refusal?: { code: 'transcript_missing' | 'directory_missing'; reason: string }
  /** Its wrapper may do anything, so a restore runs it only once that is approved. */
  needsApproval?: boolean
}

/** The agent's command with these arguments, behind its wrapper and with its variables. */
export function launchOfAgent(
  { wrapper, env, unknownFlags: without }: AgentLaunch,
  [program = '', ...args]: string[],
  cwd: string,
): Launch {
  const { line, shell, argv = [program], kept }: Wrapper = wrapper ?? { kept: 'whole' }
  if (line === undefined) return { ...launchOfArguments(cwd, [...argv, ...args], env), without, kept }
  const syntax = shell === 'fish' ? 'fish' : 'bash'
  const variables = launchOfArguments(cwd, [], env)
  const rest = shellLine(syntax, ['_', ...args]).slice(1)
  return {
    cwd,
    env: variables.env,
    line: `${commandFor(syntax, variables)}${line}${rest}`,
    shell,
    without,
    kept,
  }
}

export class AgentStarts {
  constructor(
    readonly agents: Agents,
    private readonly transcripts: Transcripts,
    private readonly settings: { resume_bypass_flags: boolean },
  ) {}

  /** Stored flags pass the list again, so a changed setting or an edited file cannot smuggle one in. */
  flagsOf({ agent, flags = [], uncarried }: Conversation): string[] {
    return this.agents.flagsIn(agent, flags, this.settings.resume_bypass_flags && !uncarried)
  }

  /** Nothing for an agent that cannot be resumed. `parent` is the conversation that it was forked from. */
  async resume(
    conversation: Conversation,
    cwd: string,
    parent?: Conversation,
  ): Promise<AgentStart | undefined> {
    const { agent, sessionId, isUnprompted, wrapper } = conversation
    const command = this.agents.resumeCommand(agent, sessionId)
    if (!command) return undefined
    const found = await this.transcripts.findToRead(conversation)
    const transcript = typeof found === 'string' ? undefined : found
    const start = await this.#start(conversation, 'resume', command, cwd, transcript)
    if (transcript?.copy) return this.#fromCopy({ ...start, transcript }, transcript.copy, cwd)
    if (transcript) return { ...start, transcript, refusal: await this.#refusalOf(transcript, start) }
    if (found === 'unknown') return start

    const told = conversation.transcriptPath ?? (conversation.sessionKind === 'path' ? sessionId : undefined)
    if (!isUnprompted)
      return told
        ? {
            ...start,
            refusal: { code: 'transcript_missing', reason: `its transcript is gone from ${dirname(told)}` },
          }
        : start
    const again = parent && this.agents.forkCommand(agent, parent.sessionId)
    if (again) return this.#start(conversation, 'fresh', again, cwd)
    // A wrapper may keep the transcripts where we cannot see them.
    const isCertain =
      told ?? (!wrapper && (await files.isFolder(this.transcripts.storesOf(conversation)[0] ?? '')))
    return isCertain ? { ...start, kind: 'fresh', launch: start.bare } : start
  }

  /** Nothing for an agent that cannot fork. */
  async fork(conversation: Conversation, cwd: string): Promise<AgentStart | undefined> {
    const command = this.agents.forkCommand(conversation.agent, conversation.sessionId)
    const resume = command && (await this.resume(conversation, cwd))
    if (!resume) return undefined
    const start = await this.#start(conversation, 'fork', command, cwd, resume.transcript)
    const empty = { code: 'transcript_missing', reason: 'nothing has been said in it yet' } as const
    return { ...start, putsBack: resume.putsBack, refusal: resume.kind === 'fresh' ? empty : resume.refusal }
  }

  async #fromCopy(
    start: AgentStart & { transcript: Transcript },
    copy: string,
    cwd: string,
  ): Promise<AgentStart> {
    const { conversation, transcript } = start
    const { agent, id, sessionId, sessionKind, env, path: program } = conversation
    const { carrying } = adapters.get(agent) ?? {}
    if (!carrying) {
      const reason = `its transcript is gone, and retrace cannot put back one of ${agent}. To read its copy: retrace show ${id}`
      return { ...start, refusal: { code: 'transcript_missing', reason } }
    }
    const account = this.transcripts.accountOf(conversation) ?? ''
    const [database] = carrying.exporting ? this.transcripts.movedStoresOf({ agent, account, env }) : []
    const path = sessionKind === 'path' ? sessionId : database
    // An import gives a conversation the folder in which it runs.
    const refusal = await this.#refusalOf({ ...transcript, cwd }, start)
    return { ...start, refusal, putsBack: { copy, to: { account, cwd, path, program } } }
  }

  /** For a transcript that is there, and that its agent would not resume. */
  async #refusalOf(
    { agent, sessionId, cwd, isArchived }: Transcript,
    { bare }: AgentStart,
  ): Promise<AgentStart['refusal']> {
    const { needsOwnFolder, unarchive } = adapters.get(agent) ?? {}
    if (isArchived) {
      const words = unarchive && [this.agents.programOf(agent), ...unarchive(sessionId)]
      const cure = words && launchText(launchOfArguments(bare.cwd, words, bare.assignments))
      return { code: 'transcript_missing', reason: `it is archived${cure ? `. First run: ${cure}` : ''}` }
    }
    if (!needsOwnFolder || !cwd || (await files.isFolder(cwd))) return undefined
    return { code: 'directory_missing', reason: `${agent} resumes only in ${cwd}, which is missing` }
  }

  async #start(
    conversation: Conversation,
    kind: AgentStart['kind'],
    [name = '', ...args]: string[],
    cwd: string,
    transcript?: Transcript,
  ): Promise<AgentStart> {
    const { agent, sessionId, path = '', account, wrapper, unknownFlags } = conversation
    const { accountVariable, variablesFor, generations, carrying } = adapters.get(agent) ?? {}
    // An upgrade can move the program, and then the pane's shell has to find it.
    const program = path && (await files.isProgram(path)) ? path : name
    const env = {
      ...variablesFor?.(transcript?.path ?? ''),
      // The account may have come from herdr's own environment, which its next start need not have.
      ...(account && accountVariable && { [accountVariable]: account }),
      ...conversation.env,
    }
    const generation = generations?.[transcript?.generation ?? 0]
    const flags = this.agents
      .argumentsIn(agent, this.flagsOf(conversation))
      .flatMap(({ name, words = [] }) =>
        !generation || listed(generation.flags).includes(name) ? words : [],
      )
    const isUsual =
      this.transcripts.accountOf(conversation) ===
      accountOf(agent, process.env as Variables, this.transcripts.home)
    if (generation && !isUsual && !flags.includes(generation.ownServerFlag))
      flags.push(generation.ownServerFlag)
    const { folderFlags = [] } = carrying ?? {}
    const [folderFlag] = flags.some((word) => folderFlags.includes(word.split('=')[0] ?? ''))
      ? []
      : folderFlags
    // The agent would ask whether to go back to its folder, even if that is not there.
    const hasLeft =
      folderFlag && transcript?.cwd && transcript.cwd !== cwd && !(await files.isFolder(transcript.cwd))
    const launchWith = (args: string[]) =>
      launchOfAgent({ wrapper, env, unknownFlags }, [program, ...args], cwd)
    const [, ...resuming] = this.agents.resumeCommand(agent, '') ?? []
    return {
      conversation,
      kind,
      launch:
        generation && kind === 'fork'
          ? copyThenResume(
              launchWith(generation.copy(sessionId, flags)),
              generation,
              launchWith([...flags, ...resuming.slice(0, -1)]),
            )
          : launchWith([...args, ...flags, ...(hasLeft ? [folderFlag, cwd] : [])]),
      bare: launchWith(flags),
      needsApproval: wrapper && !wrapper.isPlain,
    }
  }
}

/** One job that has the agent copy a session, and then resumes the copy. `resume` lacks only the id. */
function copyThenResume(copy: Launch, { idScript }: Generation, resume: Launch): Launch {
  const { cwd, env, without, kept, line, shell } = resume
  const id = `$(${launchText(copy)} | ${shellLine(shell === 'fish' ? 'fish' : 'bash', ['sed', '-n', idScript])})`
  // A typed wrapper may be an alias or a function, which only its own shell knows.
  if (line !== undefined) return { ...resume, line: `${line} "${id}"` }
  const script = `id=${id} && test "$id" && exec env ${launchText(resume)} "$id"`
  return { cwd, env, without, kept, argv: ['sh', '-c', script] }
}
