import { closeSync, fsyncSync, openSync } from 'node:fs'

/** Flushes a file or a folder. It blocks, so only workers call it. */
export function flushSync(path: string): void {
  const descriptor = openSync(path, 'r')
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}
