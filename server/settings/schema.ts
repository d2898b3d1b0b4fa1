import { Type, type Static } from 'typebox'

const flags = Type.Optional(Type.Array(Type.String({ pattern: '^-' }), { description: 'a list of flags' }))

/** Here and below, each description completes "<key> must be …". */
export const AgentSchema = Type.Object({
  program: Type.Optional(Type.String({ minLength: 1, description: "a program's name or path" })),
  resume: Type.Optional(
    Type.Array(Type.String(), {
      contains: Type.String({ pattern: '\\{session\\}' }),
      description: 'a list of arguments with "{session}" in it',
    }),
  ),
  value_flags: flags,
  switches: flags,
  bypass_flags: flags,
})

export const SettingsSchema = Type.Object({
  port: Type.Optional(
    Type.Integer({ minimum: 0, maximum: 65535, description: 'a whole number from 0 to 65535' }),
  ),
  return_after_close: Type.Boolean({ description: 'true or false' }),
  relaunch: Type.Enum(['safe', 'none'], { description: '"safe" or "none"' }),
  safe_programs: Type.Array(Type.String({ pattern: '^[^/\\s]+$' }), {
    description: 'a list of program names',
  }),
  auto_restore: Type.Boolean({ description: 'true or false' }),
  keep_env: Type.Array(Type.String({ pattern: '^(?!PATH$)[A-Za-z_]\\w*$' }), {
    maxItems: 200,
    description: 'a list of up to 200 names of variables, without PATH',
  }),
  resume_bypass_flags: Type.Boolean({ description: 'true or false' }),
  resumes_per_second: Type.Number({ minimum: 0.1, description: 'a number from 0.1 up' }),
  park_after_minutes: Type.Optional(
    Type.Number({ minimum: 0, description: 'a number of minutes, or 0 for never' }),
  ),
  conversation_days: Type.Number({ exclusiveMinimum: 0, description: 'a number of days above 0' }),
  conversation_limit: Type.Integer({ minimum: 0, description: 'a whole number from 0 up' }),
  agents: Type.Record(Type.String(), Type.Object({}), { description: 'tables, written [agents.NAME]' }),
  keep_last_lines: Type.Enum(['memory', 'disk', 'never'], { description: '"memory", "disk" or "never"' }),
  output_megabytes: Type.Number({ minimum: 1, description: 'a number of megabytes from 1 up' }),
  search_transcripts: Type.Boolean({ description: 'true or false' }),
  keep_transcripts: Type.Enum(['parked', 'all', 'never'], { description: '"parked", "all" or "never"' }),
  transcript_megabytes: Type.Number({ minimum: 1, description: 'a number of megabytes from 1 up' }),
  mcp_scope: Type.Enum(['repository', 'all'], { description: '"repository" or "all"' }),
  ignore_commands: Type.Array(Type.String(), { description: 'a list of patterns' }),
  ignore_folders: Type.Array(Type.String(), { description: 'a list of patterns' }),
  closed_days: Type.Number({ exclusiveMinimum: 0, description: 'a number of days above 0' }),
  closed_limit: Type.Integer({ minimum: 1, description: 'a whole number from 1 up' }),
  idle_exit_seconds: Type.Number({
    minimum: 0.1,
    maximum: 86_400,
    description: 'a number from 0.1 to 86400',
  }),
})

type Written = Static<typeof SettingsSchema>

export interface Settings extends Omit<Written, 'agents' | keyof typeof paused> {
  agents: Record<string, Static<typeof AgentSchema>>
  relaunch: Written['relaunch'] | 'paused'
  keep_last_lines: Written['keep_last_lines'] | 'paused'
  /** While a pattern is wrong, any line may be one that it was meant to hide. */
  hidesEveryLine?: boolean
}

/** These two settings protect the user, so when either may have been missed, neither takes its default. */
export const paused = { relaunch: 'paused', keep_last_lines: 'paused' } as const

export const defaultSettings: Settings = {
  return_after_close: false,
  relaunch: 'safe',
  safe_programs: [],
  auto_restore: false,
  keep_env: [],
  resume_bypass_flags: false,
  resumes_per_second: 2,
  conversation_days: 7,
  conversation_limit: 512,
  agents: {},
  keep_last_lines: 'memory',
  output_megabytes: 200,
  search_transcripts: true,
  keep_transcripts: 'parked',
  transcript_megabytes: 2000,
  mcp_scope: 'repository',
  ignore_commands: [],
  ignore_folders: [],
  closed_days: 30,
  closed_limit: 500,
  idle_exit_seconds: 60,
}
