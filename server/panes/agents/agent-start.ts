// Works out which command brings an agent back.
import { dirname } from 'node:path'
import { adapters } from '../../agents/adapters.js'
import type { Agents } from '../../agents/agents.js'
import type { Transcripts } from '../../agents/transcripts.js'
import type { AgentLaunch, Wrapper } from '../../model/agent-launch.js'
import type { Conversation } from '../../model/conversation.js'
import { launchOfArguments, type Launch } from '../../model/launch.js'
import { files } from '../../platform/outside/files.js'
import { commandFor } from '../../shells/launch-text.js'
import { shellLine } from '../../shells/quote.js'

export interface AgentStart {
  conversation: Conversation
  /** `fresh` is for a conversation in which nothing was said. `fork` starts a copy of it. */
  kind: 'resume' | 'fresh' | 'fork'
  launch: Launch
  /** The same agent with no conversation. An approval is for this, so that it holds for the next conversation too. */
  bare: Launch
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
    private readonly agents: Agents,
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
    const start = await this.#start(conversation, 'resume', this.agents.resumeCommand(agent, sessionId), cwd)
    const transcript = start && (await this.transcripts.find(conversation))
    if (!start || transcript === 'unknown') return start
    if (transcript !== 'missing') {
      const isStranded =
        adapters.get(agent)?.needsOwnFolder && transcript?.cwd && !(await files.isFolder(transcript.cwd))
      const reason = `${agent} resumes only in ${transcript?.cwd}, which is missing`
      return isStranded ? { ...start, refusal: { code: 'directory_missing', reason } } : start
    }

    const told = conversation.transcriptPath ?? (conversation.sessionKind === 'path' ? sessionId : undefined)
    if (!isUnprompted)
      return told
        ? {
            ...start,
            refusal: { code: 'transcript_missing', reason: `its transcript is gone from ${dirname(told)}` },
          }
        : start
    const again =
      parent &&
      (await this.#start(conversation, 'fresh', this.agents.forkCommand(agent, parent.sessionId), cwd))
    if (again) return again
    // A wrapper may keep the transcripts where we cannot see them.
    const isCertain =
      told ?? (!wrapper && (await files.isFolder(this.transcripts.storesOf(conversation)[0] ?? '')))
    return isCertain ? { ...start, kind: 'fresh', launch: start.bare } : start
  }

  /** Nothing for an agent that cannot fork. */
  async fork(conversation: Conversation, cwd: string): Promise<AgentStart | undefined> {
    const { agent, sessionId } = conversation
    const start = await this.#start(conversation, 'fork', this.agents.forkCommand(agent, sessionId), cwd)
    const resume = start && (await this.resume(conversation, cwd))
    const empty = { code: 'transcript_missing', reason: 'nothing has been said in it yet' } as const
    return start && { ...start, refusal: resume?.kind === 'fresh' ? empty : resume?.refusal }
  }

  async #start(
    conversation: Conversation,
    kind: AgentStart['kind'],
    command: string[] | undefined,
    cwd: string,
  ) {
    const [name, ...args] = command ?? []
    if (!name) return undefined
    const { agent, path = '', account, wrapper, unknownFlags } = conversation
    // An upgrade can move the program, and then the pane's shell has to find it.
    const program = path && (await files.isProgram(path)) ? path : name
    // The account may have come from herdr's own environment, which its next start need not have.
    const variable = adapters.get(agent)?.accountVariable
    const env = { ...(account && variable && { [variable]: account }), ...conversation.env }
    const withArguments = (args: string[]) =>
      launchOfAgent({ wrapper, env, unknownFlags }, [program, ...args, ...this.flagsOf(conversation)], cwd)
    return {
      conversation,
      kind,
      launch: withArguments(args),
      bare: withArguments([]),
      needsApproval: wrapper && !wrapper.isPlain,
    }
  }
}
