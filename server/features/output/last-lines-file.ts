// retrace 0.2.0 kept each pane's last screen in one JSON file.
import { readdir, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { Type, type Static } from 'typebox'
import { ignoreMissing } from '../../../common/errors.js'
import type { Warning } from '../../../common/internal.js'
import { damagedSuffix, readOrSetAside } from '../../store/damage.js'
import type { Format } from '../../store/format.js'
import type { DiskShelf } from './disk-shelf.js'
import { linesOf } from './lines.js'

const name = 'last-lines.json'
const PaneSchema = Type.Object({ uid: Type.String(), paneId: Type.String(), text: Type.String() })
const FileSchema = Type.Object({ panes: Type.Array(PaneSchema) })
const format: Format<Static<typeof FileSchema>> = { schema: FileSchema, migrations: {} }

/** Moves that file's lines to the shelf. The file goes only once they are written, so a move that is cut short is made again. */
export async function migrateLastLines(home: string, shelf: DiskShelf, warnings: Warning[]): Promise<void> {
  const path = join(home, name)
  const { mtimeMs } = (await stat(path).catch(ignoreMissing)) ?? {}
  const found =
    (await readOrSetAside(path, format, warnings)) ?? (await readOrSetAside(`${path}.bak`, format, warnings))
  if (!found) return
  for (const { text, ...pane } of found.data.panes) {
    if ((await shelf.lines(pane, 1)).length > 0) continue
    shelf.change(pane, {
      dropped: 0,
      lines: (await linesOf(text, false)).lines,
      at: Math.floor(mtimeMs ?? Date.now()),
    })
  }
  await shelf.write()
  await removeLastLines(home)
}

export async function removeLastLines(home: string): Promise<void> {
  for (const file of (await readdir(home).catch(ignoreMissing)) ?? [])
    if (file.startsWith(name) && !file.includes(damagedSuffix)) await rm(join(home, file), { force: true })
}
