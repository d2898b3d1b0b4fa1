// Reads just enough of a typed line to judge it. Nothing here is ever run.
import { basename } from 'node:path'
import { parse } from 'shell-quote'

export interface Word {
  /** Without its quotes. */
  text: string
  start: number
  end: number
}

const token = /(?:[^\s'"\\;&|<>()]|\\[^]|'[^']*'|"(?:[^"\\]|\\[^])*")+|&&|\|\||[;&|<>()\n]/g
const isOperator = (text: string) => /^[;&|<>()\n]/.test(text)
export const isAssignment = ({ text }: Word) => /^[A-Za-z_]\w*=/.test(text)

function unquoted(raw: string): string {
  try {
    const [word] = parse(raw, (name) => `$${name}`)
    return typeof word === 'string' ? word : raw
  } catch {
    return raw
  }
}

export function commandsWithAssignments(line: string): Word[][] {
  const commands: Word[][] = [[]]
  for (const { 0: raw, index: start } of line.matchAll(token)) {
    const word = { text: unquoted(raw), start, end: start + raw.length }
    if (isOperator(raw)) commands.push([])
    else commands.at(-1)?.push(word)
  }
  return commands.filter((command) => !command.every(isAssignment))
}

export const fromProgramOn = (command: Word[]) =>
  command.slice(command.findIndex((word) => !isAssignment(word)))

/** The line's commands, each from its program on. */
export const commandsIn = (line: string) => commandsWithAssignments(line).map(fromProgramOn)

/** `list` is commands that follow each other. `complex` has a pipe, a redirection, a substitution or a subshell. */
export function formOf(line: string): 'simple' | 'list' | 'complex' {
  const tokens = [...line.trim().matchAll(token)].map(([raw]) => raw)
  const substitutes = (raw: string) =>
    /`|\$\(/.test(raw.replace(/\\[^]|'[^']*'|("(?:[^"\\]|\\[^])*")/g, '$1'))
  if (tokens.some((raw) => /^[&|<>()]$/.test(raw) || substitutes(raw))) return 'complex'
  return tokens.some(isOperator) ? 'list' : 'simple'
}

/** Whether one of the line's commands is this program with exactly these arguments. */
export function spellsOut(line: string, [program = '', ...args]: string[]): boolean {
  return commandsIn(line).some(
    ([first, ...rest]) =>
      basename(first?.text ?? '') === basename(program) &&
      rest.length === args.length &&
      rest.every(({ text }, index) => text === args[index]),
  )
}

/** The name that the shell looks up first, if the line begins with a plain one. */
export function programNameIn(line: string): string | undefined {
  const [first] = commandsIn(line)[0] ?? []
  const raw = first && line.slice(first.start, first.end)
  return raw && /^[\w./+-]+$/.test(raw) && !/\bPATH=/.test(line) ? raw : undefined
}
