import { outputOf } from './output.js'

/** The terminal is given as input, because the option that names one is `-F` on Linux and `-f` on macOS. */
const stty = (terminal: string, argument: string) =>
  outputOf('/bin/sh', ['-c', 'exec stty "$2" <"$1"', 'sh', terminal, argument])

export async function sizeOf(terminal: string): Promise<{ rows: number; columns: number }> {
  const [rows = 0, columns = 0] = (await stty(terminal, 'size')).trim().split(' ').map(Number)
  return { rows, columns }
}

/** In line mode the kernel collects what is typed. A line editor turns that off while it shows a prompt. */
export async function isInLineMode(terminal: string): Promise<boolean> {
  return /\sicanon/.test(await stty(terminal, '-a'))
}
