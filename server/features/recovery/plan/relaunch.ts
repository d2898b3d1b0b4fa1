import { basename, isAbsolute } from 'node:path'
import type { Agents } from '../../../agents/agents.js'
import type { Program } from '../../../model/program.js'
import type { Settings } from '../../../settings.js'

interface RelaunchPolicy {
  relaunch: Settings['relaunch']
  /** The user's additions to the list. */
  safePrograms: string[]
}

export interface Relaunch {
  action: 'run' | 'type' | 'shell'
  argv?: string[]
  reason?: string
  /** The program is not started now, and stays remembered for a later restore. */
  isPostponed?: boolean
}

const lineNumber = '\\+\\d*'

/** Viewers and editors, each with the options that are known to execute nothing. Any other option might. */
const harmlessOptions = new Map<string, RegExp>(
  Object.entries({
    'vi vim nvim view vimdiff': `${lineNumber}|-[RMdbnZ]+|-[oOp]\\d*|--clean|--noplugin`,
    'nano pico': '\\+[\\d,]+|-[cilmvwE]+|--view|--linenumbers',
    'hx helix micro kak': '\\+[\\d:]+|--vsplit|--hsplit|-ro',
    emacs: '\\+[\\d:]+|-nw|--no-window-system|-[qQ]',
    'less more most': `${lineNumber}|\\+[FG]|-[FINRSXimnrs]+|--follow-name`,
    'bat batcat glow': '-[npt]+|--paging=\\w+|--plain',
    man: '-a',
    tail: '-[fFqv]*[nc]?\\d*|\\+\\d+|--follow(=\\w+)?|--lines=\\+?\\d+|--retry',
    'top htop btop': '-[cdHiptuo][\\d.]*|--tree',
    'lazygit gitui tig': '--all|-p|--path',
    'ranger yazi lf nnn': '-[deH]+',
  }).flatMap(([names, options]) =>
    names.split(' ').map((name) => [name, new RegExp(`^(${options}|--)$`)] as const),
  ),
)

/** How programs commonly take something to execute. It guards the programs that the user has added. */
const executingOption = /^(\+\D|-[A-Za-z]*[ceSx]$|--?(cmd|command|eval|exec|execute|script|load|run)(=|$))/

function mightExecute(argument: string, harmless: RegExp | undefined): boolean {
  // nvim runs `term://…`, and vim expands backticks. A lone dash waits for a pipe that is not there.
  if (/:\/\/|`|^[!|]|^-$/.test(argument)) return true
  if (!/^[-+]/.test(argument)) return false
  return harmless ? !harmless.test(argument) : executingOption.test(argument)
}

/** A number is a file's name too, unless it is the value of the option before it, as in `tail -n 50`. */
function namesFile(args: string[]): boolean {
  const isValue = (index: number) => /^\d+$/.test(args[index] ?? '') && /^-/.test(args[index - 1] ?? '')
  return args.some((word, index) => !/^[-+]/.test(word) && !isValue(index))
}

/** What becomes of a pane's program when the pane comes back. A finished deploy must never deploy again. */
export function relaunchOf(
  program: Program | undefined,
  { relaunch, safePrograms }: RelaunchPolicy,
  agents: Agents,
): Relaunch {
  if (!program) return { action: 'shell' }
  if (relaunch === 'none') return { action: 'shell', reason: 'relaunch is "none"' }
  if (relaunch === 'paused')
    return { action: 'shell', reason: 'config.toml is wrong, so nothing is relaunched', isPostponed: true }
  if (program.resumeArgv)
    return { action: 'type', argv: program.resumeArgv, reason: 'the agent gave this command to resume it' }
  const { argv = [program.path ?? agents.programOf(program.name)] } = program
  const [path = '', ...args] = argv
  const name = basename(path)
  const typed = (reason: string): Relaunch => ({ action: 'type', argv, reason })

  const harmless = harmlessOptions.get(name)
  if (program.agent) return typed('its conversation is not known')
  if (!harmless && !safePrograms.includes(name)) return typed(`${name} is not in safe_programs`)
  if (path !== name && !isAbsolute(path)) return typed(`${path} may be a script of the project`)
  if (program.inexact) return typed('its exact arguments are not known')
  const readInput = /^(tail|less|more|most|bat|batcat)$/.test(name) && !namesFile(args)
  if (program.partial || readInput) return typed('it was part of a pipeline')
  const suspect = args.find((argument) => mightExecute(argument, harmless))
  return suspect === undefined ? { action: 'run', argv } : typed(`${suspect} could execute something`)
}
