import { constants } from 'node:fs'
import { access, realpath } from 'node:fs/promises'

/** The directory as herdr will report it, if a shell can start there. herdr would silently use the home folder. */
export function usableDirectory(path: string): Promise<string | undefined> {
  return access(`${path}/.`, constants.X_OK)
    .then(() => realpath(path))
    .catch(() => undefined)
}
