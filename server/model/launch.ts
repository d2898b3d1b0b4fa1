import { Type, type Static } from 'typebox'
import { storedTime } from './time.js'

export const VariablesSchema = Type.Record(Type.String(), Type.String())

/** How something was started in a pane. Without `line` or `argv` it only readies a shell. */
export const LaunchSchema = Type.Object({
  /** The shell's directory, as the user spelt it. */
  cwd: Type.String(),
  /** The listed variables that are set in the shell, and stay set in it. */
  env: Type.Optional(VariablesSchema),
  /** The line as it was typed, and the shell that it was typed in. */
  line: Type.Optional(Type.String()),
  shell: Type.Optional(Type.String()),
  /** In place of a line: a program's arguments, and the listed variables that only that program had. */
  argv: Type.Optional(Type.Array(Type.String())),
  assignments: Type.Optional(VariablesSchema),
  /** The stored command is not the one that ran, so it is shown and never run. */
  flaw: Type.Optional(Type.Enum(['masked', 'too long'])),
})

/** A launch that came back with its pane and was not run. */
export const OfferSchema = Type.Object({
  id: Type.String(),
  launch: LaunchSchema,
  at: storedTime,
  reason: Type.Optional(Type.String()),
  /** The conversation that it resumes. */
  conversationId: Type.Optional(Type.String()),
  /** The pid of the last shell that showed the offer. A pane's next shell shows it again. */
  shownIn: Type.Optional(Type.Integer()),
  /** Something else has run in the pane since, so the resume key no longer runs the offer. */
  isPassed: Type.Optional(Type.Boolean()),
})

export type Variables = Static<typeof VariablesSchema>
export type Launch = Static<typeof LaunchSchema>
export type Offer = Static<typeof OfferSchema>

/** These are activated in the shell, and not merely set. */
export const virtualEnvironments = ['VIRTUAL_ENV', 'CONDA_PREFIX']

export const hasCommand = ({ line, argv }: Launch) => (line ?? argv) !== undefined

/** Nothing in place of no variables, so that equal launches are stored alike. */
export function variablesFrom(entries: [string, string][]): Variables | undefined {
  return entries.length > 0
    ? Object.fromEntries(entries.toSorted(([a], [b]) => a.localeCompare(b)))
    : undefined
}

export function launchOfArguments(cwd: string, argv: string[], variables: Variables = {}): Launch {
  const entries = Object.entries(variables)
  return {
    cwd,
    env: variablesFrom(entries.filter(([name]) => virtualEnvironments.includes(name))),
    argv,
    assignments: variablesFrom(entries.filter(([name]) => !virtualEnvironments.includes(name))),
  }
}

export const flawReasons = {
  masked: 'a secret in it was not stored, so it cannot be run',
  'too long': 'it was too long to store, so it cannot be run',
}
