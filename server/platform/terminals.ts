import { files } from './outside/files.js'

export async function sizeOf(terminal: string): Promise<{ rows: number; columns: number }> {
  const [rows = 0, columns = 0] = (await files.stty(terminal, 'size')).trim().split(' ').map(Number)
  return { rows, columns }
}

/**
 * A line editor turns off line mode and echo, and takes Enter as it comes. A `read` of one key, as in a question
 * from a startup file, turns off line mode too, but leaves Enter to be translated.
 */
export function showsLineEditor(sttyListing: string): boolean {
  const modes = sttyListing.split(/[\s;]+/)
  const has = (mode: string) => modes.includes(mode)
  return has('-icanon') && has('-echo') && (has('-icrnl') || has('inlcr'))
}

/** A program with a screen of its own turns off line mode before it draws. */
export const isInLineMode = async (terminal: string) => /\sicanon\b/.test(await files.stty(terminal, '-a'))

export const hasLineEditor = async (terminal: string) => showsLineEditor(await files.stty(terminal, '-a'))
