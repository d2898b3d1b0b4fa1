import { fromProgramOn, readLine, textsOf } from '../model/shell-line.js'
import { outlineOf } from './starts.js'

/** These print nothing. */
const preparation = /^(clear|reset|cd|export|set|)$/

/** The words of the command whose output a line shows: the first of its only pipeline, after any preparation. */
export function mainCommandIn(line: string, shell = 'bash'): string[] {
  const commands = readLine(line, shell).commands.map(({ words }) => fromProgramOn(words))
  const main = commands.find(([program]) => !preparation.test(program?.text ?? '')) ?? []
  return /[;&\n]|\|\|/.test(outlineOf(line.slice(main[0]?.start), shell)) ? [] : textsOf(main)
}
