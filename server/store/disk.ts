import { close, constants, openSync } from 'node:fs'
import { mkdir, open, rename, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { messageOf } from '../../common/errors.js'
import type { Warning } from '../../common/internal.js'

export class StorageError extends Error {
  constructor(file: string, cause: unknown, verb = 'write') {
    super(`Could not ${verb} ${file}: ${messageOf(cause)}`, { cause })
  }
}

/** Unlike a single `write`, this carries on after a short one, so a full disk is an error. */
export function writePrivateFile(file: string, content: string | Buffer): Promise<void> {
  return writeFile(file, content, { mode: 0o600, flush: true })
}

/** Leaves the old content or the new one, whenever it is cut short. */
export async function replacePrivateFile(file: string, content: string): Promise<void> {
  const unfinished = `${file}.new`
  try {
    await writePrivateFile(unfinished, content)
    await rename(unfinished, file)
  } catch (error) {
    await rm(unfinished, { force: true }).catch(() => undefined)
    throw new StorageError(file, error)
  }
}

/** A rename survives a power cut only once its folder is flushed. */
export async function flushFolder(folder: string): Promise<void> {
  const handle = await open(folder, 'r')
  await handle.sync().finally(() => void handle.close().catch(() => undefined))
}

/**
 * Keeps a file's space until the returned function is called, and then has it freed in the background. Otherwise the
 * rename that replaces the file frees it, which can take as long as a flush.
 */
export function holdSpaceOf(file: string): () => void {
  try {
    const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK)
    return () => close(descriptor, () => undefined)
  } catch {
    return () => undefined
  }
}

export async function makePrivateFolder(folder: string): Promise<void> {
  const firstMade = await mkdir(folder, { recursive: true, mode: 0o700 })
  if (!firstMade) return
  for (let made = folder; made.length >= firstMade.length; made = dirname(made))
    await flushFolder(dirname(made))
}

export function unreadable(path: string, error: unknown): Warning {
  return { kind: 'unreadable', text: `${path} could not be read and is left as it is: ${messageOf(error)}` }
}

export const unwritable = (error: unknown): Warning => ({ kind: 'unwritable', text: messageOf(error) })
