import { outputOf } from './outside/programs.js'

/** The terminal is given as input, because the option that names one is `-F` on Linux and `-f` on macOS. */
const stty = (terminal: string, argument: string) =>
  outputOf('/bin/sh', ['-c', 'exec stty "$2" <"$1"', 'sh', terminal, argument])

export async function sizeOf(terminal: string): Promise<{ rows: number; columns: number }> {
  const [rows = 0, columns = 0] = (await stty(terminal, 'size')).trim().split(' ').map(Number)
  return { rows, columns }
}

/**
 * A line editor turns off line mode and echo, and takes Enter as it comes. A `read` of one key, as in a question
 * from a startup file, turns off line mode too, but leaves Enter to be translated.
 */
export async function hasLineEditor(terminal: string): Promise<boolean> {
  const modes = (await stty(terminal, '-a')).split(/[\s;]+/)
  const has = (mode: string) => modes.includes(mode)
  return has('-icanon') && has('-echo') && (has('-icrnl') || has('inlcr'))
}
