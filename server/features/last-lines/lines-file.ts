import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { Low } from 'lowdb'
import pLimit from 'p-limit'
import { Type, type Static } from 'typebox'
import { ignoreMissing } from '../../../common/errors.js'
import type { Warning } from '../../../common/internal.js'
import { unreadable, unwritable } from '../../store/disk.js'
import { DurableFile } from '../../store/durable-file.js'
import { readDb } from '../../store/stored-file.js'

const PaneLinesSchema = Type.Object({
  uid: Type.String(),
  paneId: Type.String(),
  text: Type.String(),
})

export type PaneLines = Static<typeof PaneLinesSchema>

const name = 'last-lines.json'
const format = { schema: Type.Object({ panes: Type.Array(PaneLinesSchema) }), migrations: [] }
/** A busy pane changes every second. */
const saveDelayMs = 10_000

/** The last lines on disk, for the user who has asked for that. */
export class LinesFile {
  readonly #home: string
  readonly #file: DurableFile<{ panes: PaneLines[] }>
  readonly #onWarning: (warning: Warning) => void
  readonly #inTurn = pLimit(1)
  #unsaved?: PaneLines[]
  #timer?: NodeJS.Timeout

  constructor(home: string, onWarning: (warning: Warning) => void) {
    this.#home = home
    this.#file = new DurableFile(join(home, name), format)
    this.#onWarning = onWarning
  }

  /** Nothing if the file cannot be read. */
  async read(): Promise<PaneLines[] | undefined> {
    const db = await readDb(this.#file, { panes: [] }).catch((error: unknown) =>
      this.#onWarning(unreadable(join(this.#home, name), error)),
    )
    this.#file.warnings.forEach(this.#onWarning)
    return db?.data.panes
  }

  saveSoon(panes: PaneLines[]): void {
    this.#unsaved = panes
    this.#timer ??= setTimeout(() => void this.flush(), saveDelayMs).unref()
  }

  saveNow(panes: PaneLines[]): void {
    this.#unsaved = panes
    void this.flush()
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer)
    this.#timer = undefined
    return this.#inTurn(async () => {
      const panes = this.#unsaved
      this.#unsaved = undefined
      if (!panes) return
      await new Low(this.#file, { panes }).write()
      // A backup would still hold what has been forgotten.
      await removeLinesFiles(this.#home, `${name}.`)
    }).catch((error: unknown) => this.#onWarning(unwritable(error)))
  }
}

export async function removeLinesFiles(home: string, prefix = name): Promise<void> {
  for (const file of (await readdir(home).catch(ignoreMissing)) ?? [])
    if (file.startsWith(prefix)) await rm(join(home, file), { force: true })
}
