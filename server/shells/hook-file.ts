import { closeSync, fchmodSync, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs'
import { entriesIn, type HookEntry } from './hook-entries.js'

/** Of a shell that reported for long while no server ran, only this much of the end is read. */
const largestReadBytes = 4 * 1024 * 1024
const truncatedAtBytes = 64 * 1024

/**
 * The file that one shell appends to. What has been read is overwritten with zeros, which loses nothing that the
 * shell writes meanwhile, as renaming or truncating the file could. The latest prompt has no line in it, and stays
 * to tell the next server that this shell has the hook.
 */
export class HookFile {
  readonly path: string
  #readUpTo = 0
  #keptPrompt?: HookEntry

  constructor(path: string) {
    this.path = path
  }

  takeEntries(names: string[]): HookEntry[] {
    const file = openSync(this.path, 'r+')
    try {
      const { size, mode } = fstatSync(file)
      if (size < this.#readUpTo) this.#readUpTo = 0
      if (size === this.#readUpTo) return []
      if (mode & 0o077) fchmodSync(file, 0o600)
      const from = Math.max(this.#readUpTo, size - largestReadBytes)
      const content = Buffer.alloc(size - from)
      readSync(file, content, 0, content.length, from)
      const entries = entriesIn(content, names).map((entry) => ({
        ...entry,
        start: from + entry.start,
        end: from + entry.end,
      }))
      this.#erase(file, entries, size)
      return entries
    } finally {
      closeSync(file)
    }
  }

  #erase(file: number, entries: HookEntry[], size: number): void {
    const last = entries.at(-1)
    if (!last) return
    if (size > truncatedAtBytes && last.kind !== 'start' && last.end === fstatSync(file).size) {
      ftruncateSync(file)
      this.#readUpTo = 0
      this.#keptPrompt = undefined
      return
    }
    const zero = (start: number, end: number) =>
      writeSync(file, Buffer.alloc(end - start), 0, end - start, start)
    const prompt = entries.findLast(({ kind }) => kind === 'prompt')
    if (prompt) zero(this.#keptPrompt?.start ?? this.#readUpTo, prompt.start)
    zero(prompt?.end ?? this.#readUpTo, last.end)
    this.#keptPrompt = prompt ?? this.#keptPrompt
    this.#readUpTo = last.end
  }
}
