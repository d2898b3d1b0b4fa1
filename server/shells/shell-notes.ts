// Beside each shell's file the server notes what it has read there, for the next server.
import { closeSync, constants, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs'
import { launchText } from './launch-text.js'
import { allStarts, liveStarts, type ShellState } from './shell-state.js'
import { dropLine } from './starts.js'
import { storableVariables } from './storable.js'

export interface ShellNotes {
  format: 1
  state: ShellState
  readUpTo: number
  /** When the shell first reported. */
  bornAt?: number
  /** herdr's id of the terminal that it was seen in. Unlike a pid, that never comes again. */
  terminalId?: string
  hasEnded?: boolean
  /** Its last entries were read late, and it has not been seen in a pane since. So no record has their lines. */
  keepsLines?: boolean
}

export const notesPathOf = (path: string) => `${path}.json`

/** Notes that are missing or damaged prove nothing, and cost no more than that. */
export function readNotes(path: string): ShellNotes | undefined {
  try {
    const notes = JSON.parse(readFileSync(notesPathOf(path), 'utf8')) as { format?: number }
    return notes.format === 1 ? (notes as ShellNotes) : undefined
  } catch {
    return undefined
  }
}

/** Writes in place, which needs no room on a full disk. */
export function writeNotes(path: string, notes: ShellNotes): void {
  const { state, keepsLines } = notes
  const env = storableVariables(Object.entries(state.env ?? {}))
  // The hook's own report is erased by now, and this server may die before the records have a job's line.
  const unrecorded = keepsLines
    ? allStarts(state)
    : liveStarts(state).filter(({ proof }) => proof === 'proven')
  const isLeft = (key: string, value: unknown) =>
    key === 'launch' ? !unrecorded.some(({ launch }) => launch === value) : key === 'typed' || key === 'run'
  const text = JSON.stringify({ ...notes, state: { ...state, env } }, (key, value: unknown) =>
    isLeft(key, value) ? undefined : value,
  )
  const file = openSync(notesPathOf(path), constants.O_WRONLY | constants.O_CREAT, 0o600)
  try {
    ftruncateSync(file, writeSync(file, text))
  } finally {
    closeSync(file)
  }
}

/** Takes these lines out of a shell's notes, so that no later report of the shell brings them back. */
export function forgetLines(path: string, lines: string[], notes = readNotes(path)): void {
  if (!notes) return
  const forgotten = allStarts(notes.state).filter(
    ({ launch }) => launch && lines.includes(launchText(launch) ?? ''),
  )
  forgotten.forEach(dropLine)
  if (forgotten.length > 0) writeNotes(path, notes)
}
