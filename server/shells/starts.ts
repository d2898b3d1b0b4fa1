// A line that a hooked shell has started, and what its syntax says about the jobs that it makes.
import { randomUUID } from 'node:crypto'
import { isInteractiveShell } from '../model/shells.js'
import type { Launch } from '../model/launch.js'
import { fromProgramOn, isAssignment, readLine, textsOf } from '../model/shell-line.js'
import type { HookEntry, Proof } from './hook-entries.js'

/** One line that a hooked shell has run, or is running, as search keeps it. */
export interface CommandRun {
  launch: Launch
  /** The pids of its shell and of those above it. */
  ancestry: Promise<number[]>
  /** Where its shell was, if that is known. It lasts when the shell has ended. */
  terminalId?: string
  startedAt: number
  status?: number
  durationMs?: number
}

/** The end of a line whose start an earlier server has passed on. */
export type RunEnd = Pick<CommandRun, 'terminalId' | 'startedAt' | 'status' | 'durationMs'>

export interface Start {
  id: string
  at: number
  /** `at` is from the shell's clock, or from a server that was watching. */
  isTimed: boolean
  proof: Proof
  /** retrace entered the line, so nothing hides it. */
  isGiven?: boolean
  /** The line only starts another shell, brings a job to the foreground, or ends the shell. */
  does?: 'shell' | 'fg' | 'exit'
  /** It is a bare `fg`, which takes this job. */
  resumes?: number
  /** Another program takes over the shell's pid. */
  execs?: boolean
  /** The line ends in `&`, and all of it is that `one` job or only `some` of it is. */
  background?: 'one' | 'some'
  /** It gives a command a variable that is not listed. */
  assigns?: boolean
  /** Its last job that was seen in the foreground. */
  seen?: { pid: number; name: string }
  /** The jobs whose arguments an unproven line spells out. */
  spelt?: number[]
  /** Absent for a hidden or forgotten line, and for one that an earlier server has left out of the notes. */
  launch?: Launch
  /** With its secrets and prompts, so it must never be stored. */
  typed?: Pick<HookEntry, 'line' | 'shell' | 'cwd' | 'env'>
  run?: CommandRun
}

/** The line without its words and comments: what is left are its operators, keywords and redirections. */
export function outlineOf(line: string, shell: string): string {
  const characters = line.split('')
  for (const { words } of readLine(line, shell).commands)
    for (const { start, end } of words) characters.fill(' ', start, end)
  return characters
    .join('')
    .replace(/(?<!\S)#.*|\\\n/g, '')
    .replace(/[<>]&|&>/g, '>')
    .replace(/\|&|&\|(?=\s*\S)|\|\s*\n/g, '|')
    .trim()
}

function syntaxOf({ line, shell, currentJob }: HookEntry, listed: string[]): Partial<Start> {
  const commands = readLine(line, shell).commands.map(({ words }) => words)
  const programs = commands.map((words) => textsOf(fromProgramOn(words)))
  const [only = []] = programs.length === 1 ? programs : []
  const argv = only.slice(only.findIndex((text) => !/^(exec|env)$/.test(text) && !isAssignment({ text })))
  const [name = ''] = argv
  const outline = outlineOf(line, shell)
  // bash puts a whole `a && b` in the background, and the others only its last part.
  const before = outline.slice(0, -1).replace(/&&|\|\|/g, shell === 'bash' ? '' : ';')
  const isUnlisted = (text: string) => !listed.includes(text.split('=')[0] ?? '')
  return {
    does: isInteractiveShell({ name, argv })
      ? 'shell'
      : programs.some(([first = '']) => /^(fg|%.*)$/.test(first))
        ? 'fg'
        : /^(exit|logout)$/.test(name)
          ? 'exit'
          : undefined,
    resumes: line.trim() === 'fg' ? currentJob : undefined,
    execs: programs.some(([first, program]) => first === 'exec' && program) || undefined,
    background: !/(?<!&)&(?!&)/.test(outline) ? undefined : /[;&\n]/.test(before) ? 'some' : 'one',
    assigns: commands.some((words) =>
      textsOf(words.slice(0, words.length - fromProgramOn(words).length)).some(isUnlisted),
    ),
  }
}

export function startOf(
  entry: HookEntry,
  at: number,
  isTimed: boolean,
  listed: string[],
  launch?: Launch,
): Start {
  const { line, shell, cwd, env, proof, isGiven, assigns } = entry
  const start = { id: randomUUID(), at, isTimed, proof, isGiven, assigns }
  if (!launch) return start
  const syntax = launch.kept === 'too long' ? {} : syntaxOf(entry, listed)
  return { ...start, ...syntax, launch, typed: { line, shell, cwd, env } }
}

export function dropLine(start: Start): void {
  Object.assign(start, { launch: undefined, typed: undefined, run: undefined })
}

export function hide(start: Start): void {
  dropLine(start)
  Object.assign(start, { proof: 'hidden', spelt: undefined })
}

/** Takes in what bash has learnt from a command of the line. */
export function check(start: Start, { proof, assigns }: HookEntry): void {
  if (assigns) start.assigns = true
  else if (proof === 'part') {
    // What the history entry does is then no guide to what runs.
    Object.assign(start, {
      does: undefined,
      resumes: undefined,
      execs: undefined,
      background: undefined,
      assigns: undefined,
      run: undefined,
    })
    // A record may have the line already, and keeps it for as long as the id stays.
    if (start.proof === 'proven') start.id = randomUUID()
    if (start.proof !== 'hidden') start.proof = 'part'
  } else if (start.proof === 'doubt') start.proof = proof
}
