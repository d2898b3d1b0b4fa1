import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'

/** One spelling for a path, whether or not its file exists now. */
export function canonicalPath(path: string): string {
  const absolute = resolve(path)
  // macOS ignores case, and only the native call gives a name as it is on disk.
  return existsSync(absolute)
    ? realpathSync.native(absolute)
    : join(canonicalPath(dirname(absolute)), basename(absolute))
}

/** Linux appends this to the name of a directory that was removed under a process. */
export const directoryOf = (cwd?: string | null) => cwd?.replace(/ \(deleted\)$/, '')
