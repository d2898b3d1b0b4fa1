import { Type, type Static, type TObject } from 'typebox'
import { LaunchSchema, VariablesSchema } from './launch.js'

const optionalText = Type.Optional(Type.String())
const texts = Type.Optional(Type.Array(Type.String()))
const { line, shell, argv, kept } = LaunchSchema.properties

/** What stands before an agent's flags when that is more than its name: a router, a sandbox, a launcher, a variable. */
const WrapperSchema = Type.Object({
  line,
  shell,
  argv,
  kept,
  /** It is known only to pass its arguments on, so it runs without approval. */
  isPlain: Type.Optional(Type.Boolean()),
  /** It is known not to choose the agent's account. */
  leavesAccount: Type.Optional(Type.Boolean()),
})

/** How an agent was started. A running agent and a conversation both have these fields. */
export const agentLaunch = {
  /** The agent's program, if it was started by its full path. */
  path: optionalText,
  flags: texts,
  /** The names of flags that restrict it or give it context, and whose values could not be stored. */
  uncarried: texts,
  /** The names of flags that retrace does not know. Any of them may have restricted it. */
  unknownFlags: texts,
  /** The listed variables that it had and its pane's first process had not. */
  env: Type.Optional(VariablesSchema),
  /** Its account's folder, if a variable named one. */
  account: optionalText,
  wrapper: Type.Optional(WrapperSchema),
  /** A hash of the session that it was started as a copy of. */
  forkedFrom: optionalText,
  /** From `herdr agent rename`. */
  herdrName: optionalText,
}

export type Wrapper = Static<typeof WrapperSchema>
export type AgentLaunch = Static<TObject<typeof agentLaunch>>

/** Only the fields that say how to start the agent again. */
export function agentLaunchOf({
  path,
  flags,
  uncarried,
  unknownFlags,
  env,
  account,
  wrapper,
}: AgentLaunch): AgentLaunch {
  return { path, flags, uncarried, unknownFlags, env, account, wrapper }
}
