import { fromProgramOn, readLine, textsOf } from '../model/shell-line.js'
import { outlineOf } from './starts.js'

/** The words of a line's first command, unless another follows that is no part of its pipeline. */
export function onlyCommandIn(line: string, shell = 'bash'): string[] {
  if (/[;&\n]|\|\|/.test(outlineOf(line, shell))) return []
  return textsOf(fromProgramOn(readLine(line, shell).commands[0]?.words ?? []))
}
