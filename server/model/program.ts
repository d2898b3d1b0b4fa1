import { isDeepStrictEqual } from 'node:util'
import { Type, type Static } from 'typebox'
import { agentLaunch } from './agent-launch.js'
import { LaunchSchema, VariablesSchema } from './launch.js'

export const ProgramSchema = Type.Object({
  name: Type.String(),
  /** Absent for an agent, whose arguments can hold a prompt. */
  argv: Type.Optional(Type.Array(Type.String())),
  agent: Type.Optional(Type.String()),
  ...agentLaunch,
  /** Its job's leader, or an agent's first process. */
  pid: Type.Optional(Type.Integer()),
  /** Of an agent: its own process if a launcher is the first. */
  innerPid: Type.Optional(Type.Integer()),
  /** The directory that it started in. */
  cwd: Type.Optional(Type.String()),
  /** Of an agent: its launch is known from the line that was typed, or from retrace having started it. */
  knownFrom: Type.Optional(Type.Enum(['hook', 'retrace'])),
  /** Of an agent: its line goes on with another command when it ends. */
  isFollowed: Type.Optional(Type.Boolean()),
  /** A hash of the word that it was resumed with, which may be a search term and not an id. */
  resumedWith: Type.Optional(Type.String()),
  /** The command that an agent gave herdr as the way to resume it. retrace offers it, and never runs it unasked. */
  resumeArgv: Type.Optional(Type.Array(Type.String())),
  /** The line that is proven to have started this very job. An agent has none, since its line can hold a prompt. */
  typed: Type.Optional(LaunchSchema),
  /** Names the hook's report of the start that made this job, hidden or not. No other start has it, in any boot. */
  startId: Type.Optional(Type.String()),
  /** Of `argv`. Of an agent: what its listed flags lack. That stops no resume, but without a conversation nothing runs. */
  kept: LaunchSchema.properties.kept,
  /** The program is one part of a pipeline, or its input or output is redirected. */
  partial: Type.Optional(Type.Boolean()),
  /** `argv` was pieced together from a title or from `ps`, and may differ from what ran. */
  inexact: Type.Optional(Type.Boolean()),
  /** Its command was forgotten while it ran. It goes by its name alone, and is never brought back. */
  isForgotten: Type.Optional(Type.Boolean()),
})

/** An open pane is not yet as it was, after a restart or while it is being brought back. Its jobs are in `toRun`. */
export const InterruptionSchema = Type.Object({
  lossId: Type.Optional(Type.String()),
  cwd: Type.Optional(Type.String()),
  env: Type.Optional(VariablesSchema),
  /** A reopen created the pane and has not got as far as its program. The next reopen finishes that first. */
  isHalfReopened: Type.Optional(Type.Boolean()),
})

export type Program = Static<typeof ProgramSchema>
export type Interruption = Static<typeof InterruptionSchema>

export function isSameProgram(one: Program, other?: Program): boolean {
  if (one.typed && other?.typed) return one.typed.line === other.typed.line
  return one.agent
    ? one.agent === other?.agent
    : one.argv !== undefined && isDeepStrictEqual(one.argv, other?.argv)
}

/** Whether these are two sightings of one run. */
export function isSameJob(one: Program, other?: Program): boolean {
  if (one.startId && other?.startId) return one.startId === other.startId
  return one.pid && other?.pid ? one.pid === other.pid : isSameProgram(one, other)
}

export const asForgotten = ({ name, pid, startId }: Program): Program => ({
  name,
  pid,
  startId,
  argv: [name],
  kept: 'hidden',
  isForgotten: true,
})

/** The hook reports a line once, so a server that starts while the job runs knows it only from the records. */
export function withKnownLine(program: Program, known: Program[]): Program {
  const isIt = (each: Program) => isSameJob(program, each) || (each.pid && each.pid === program.pid)
  if (!program.agent && known.some((each) => each.isForgotten && isIt(each))) return asForgotten(program)
  const same =
    program.agent || program.typed || program.kept === 'hidden'
      ? undefined
      : known.find((each) => isSameJob(program, each))
  // The system has no arguments for a process that is ending.
  const listed = !program.argv && same?.argv && same.kept !== 'hidden' ? same : program
  return same?.typed ? { ...listed, typed: same.typed, startId: same.startId } : listed
}
