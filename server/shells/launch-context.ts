// The folder and variables that a launch runs with, and the commands that give them to a shell.
import { join } from 'node:path'
import { packageRoot } from '../../common/release.js'
import { virtualEnvironments } from '../model/launch.js'
import { quoteIn } from './quote.js'

export interface LaunchContext {
  cwd: string
  /** One without a value must not be set. One that is not named is left as the shell has it. */
  variables: Record<string, string | undefined>
}

interface VariableSyntax {
  /** A command that fails unless the variable has this value. */
  holds: (name: string, quoted: string) => string
  set: (name: string, quoted: string) => string
  unset: (names: string) => string
  /** Takes the `bin` of the folder that this variable names out of `PATH`. */
  dropFromPath: (name: string) => string
  ifDefined: (name: string, command: string) => string
  /** venv, uv and poetry each put their own script in the environment. */
  activate: (quotedFolder: string) => string
  activateConda: (quotedFolder: string) => string
  group: (...commands: string[]) => string
}

const dialects: Record<'sh' | 'fish', VariableSyntax> = {
  sh: {
    holds: (name, quoted) => `[ "\${${name}-}" = ${quoted} ]`,
    set: (name, quoted) => `export ${name}=${quoted}`,
    unset: (names) => `unset ${names}`,
    dropFromPath: (name) =>
      `__retrace_bin=:\${${name}-}/bin: __retrace_path=:\${PATH}:; ` +
      'while [ "$__retrace_bin" != :/bin: ] && [ "${__retrace_path#*"$__retrace_bin"}" != "$__retrace_path" ]; do ' +
      '__retrace_path=${__retrace_path%%"$__retrace_bin"*}:${__retrace_path#*"$__retrace_bin"}; done; ' +
      '__retrace_path=${__retrace_path#:}; PATH=${__retrace_path%:}; unset __retrace_bin __retrace_path',
    ifDefined: (name, command) => `[ "$(command -v ${name})" != ${name} ] || ${command}`,
    activate: (folder) => `. ${folder}/bin/activate`,
    activateConda: (folder) =>
      `__retrace_prefix=${folder}; . ${quoteIn.sh(join(packageRoot, 'shell', 'conda.sh'))}`,
    group: (...commands) => `{ ${commands.join('; ')}; }`,
  },
  fish: {
    holds: (name, quoted) => `test "$${name}" = ${quoted}`,
    set: (name, quoted) => `set -gx ${name} ${quoted}`,
    // A universal variable is every fish's, so it is hidden behind an empty one and not erased.
    unset: (names) =>
      `begin; set -l name; for name in ${names}; set -eg $name; set -qUx $name && set -gx $name; end; true; end`,
    dropFromPath: (name) =>
      `while test -n "$${name}" && contains -- $${name}/bin $PATH; set -e PATH[(contains -i -- $${name}/bin $PATH)]; end`,
    ifDefined: (name, command) => `not functions -q ${name} || ${command}`,
    activate: (folder) => `source ${folder}/bin/activate.fish`,
    activateConda: (folder) => `source ${quoteIn.fish(join(packageRoot, 'shell', 'conda.fish'))} ${folder}`,
    group: (...commands) => `begin; ${commands.join('; ')}; end`,
  },
}

const condaTools = ['conda', 'mamba', 'micromamba']

const entriesOf = ({ variables }: LaunchContext) =>
  Object.entries(variables).filter(([name]) => /^[A-Za-z_]\w*$/.test(name))

/** The variables that are set, as NAME=value. */
export const assignmentsIn = (context: LaunchContext) =>
  entriesOf(context).flatMap(([name, value]) => (value ? `${name}=${value}` : []))

/** A command that fails unless the shell has this context already. */
export function testFor(syntax: keyof typeof dialects, context: LaunchContext): string {
  return [['PWD', context.cwd] as const, ...entriesOf(context)]
    .map(([name, value = '']) => dialects[syntax].holds(name, quoteIn[syntax](value)))
    .join(' && ')
}

/** A command that gives the shell this context, or fails. */
export function changeTo(syntax: keyof typeof dialects, context: LaunchContext): string {
  const { holds, set, unset, dropFromPath, ifDefined, activate, activateConda, group } = dialects[syntax]
  const quote = quoteIn[syntax]
  const { cwd, variables } = context
  const unless = (name: string, value: string | undefined, ...commands: string[]) =>
    name in variables && group(`${holds(name, quote(value ?? ''))} || ${group(...commands)}`)
  const { VIRTUAL_ENV, CONDA_PREFIX } = variables
  const plain = entriesOf(context).filter(([name]) => !virtualEnvironments.includes(name))
  const absent = plain.flatMap(([name, value]) => (value ? [] : name))
  return [
    // First, because direnv and the like set variables when the folder changes. What they print is about the shell.
    group(`${holds('PWD', quote(cwd))} || cd ${quote(cwd)} >/dev/null`),
    // `deactivate` would put back the whole PATH of an earlier time, so it is left only the prompt to undo.
    unless(
      'VIRTUAL_ENV',
      VIRTUAL_ENV,
      dropFromPath('VIRTUAL_ENV'),
      unset('_OLD_VIRTUAL_PATH'),
      ifDefined('deactivate', 'deactivate'),
      unset('VIRTUAL_ENV VIRTUAL_ENV_PROMPT'),
    ),
    CONDA_PREFIX
      ? unless('CONDA_PREFIX', CONDA_PREFIX, activateConda(quote(CONDA_PREFIX)))
      : unless(
          'CONDA_PREFIX',
          undefined,
          ...condaTools.map(
            (tool) => `${holds('CONDA_PREFIX', "''")} || ${ifDefined(tool, `${tool} deactivate`)}`,
          ),
          dropFromPath('CONDA_PREFIX'),
          unset('CONDA_PREFIX CONDA_DEFAULT_ENV'),
        ),
    VIRTUAL_ENV && unless('VIRTUAL_ENV', VIRTUAL_ENV, activate(quote(VIRTUAL_ENV))),
    absent.length > 0 && unset(absent.join(' ')),
    ...plain.map(([name, value]) => value && set(name, quote(value))),
  ]
    .filter(Boolean)
    .join(' &&\n')
}
