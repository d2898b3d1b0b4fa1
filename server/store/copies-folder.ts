// The folder of kept copies. Each copy is a folder in it, named by its conversation's id in search.
import { readdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { unlessMissing } from '../../common/errors.js'

/** Marks a folder or file that is being made or removed. Nothing reads it. */
export const unfinishedSuffix = '.new'

const namesIn = (folder: string) => unlessMissing(() => readdirSync(folder)) ?? []

export const copyIdsIn = (folder: string) => namesIn(folder).filter((name) => /^transcript_\w+$/.test(name))

export function removeUnfinished(folder: string): void {
  for (const name of namesIn(folder))
    if (name.endsWith(unfinishedSuffix)) rmSync(join(folder, name), { recursive: true })
}

/** The rename leaves no half copy. */
export function removeCopy(folder: string, id: string): void {
  const [place, unfinished] = [join(folder, id), join(folder, id + unfinishedSuffix)]
  rmSync(unfinished, { recursive: true, force: true })
  unlessMissing(() => renameSync(place, unfinished))
  rmSync(unfinished, { recursive: true, force: true })
}
