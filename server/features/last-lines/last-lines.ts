import { maskSecrets } from '../../../common/secrets.js'
import { printable } from '../../../common/text.js'
import type { Records } from '../../model/records.js'
import { findRecord } from '../../model/tree.js'
import { baseOf } from '../../model/versions.js'
import type { Catalog } from '../../store/catalog.js'
import type { Partition } from '../../store/partition.js'
import type { LinesFile, PaneLines } from './lines-file.js'

const mostLines = 40
const longestLine = 240
const mostPanes = 500

/** The end of a screen as harmless text, with each run of blank lines, or of an editor's `~` lines, made one. */
function tailOf(screen: string): string[] {
  return screen
    .trimEnd()
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line, index, lines) => !['', '~'].includes(line) || line !== (lines[index - 1] ?? ''))
    .slice(-mostLines)
    .map((line) => maskSecrets(printable(line).slice(0, 2 * longestLine)).slice(0, longestLine))
}

/** What the panes last showed, for as long as their records last. */
export class LastLines {
  readonly #catalog: Catalog
  readonly #file?: LinesFile
  /** The one that changed longest ago first. */
  readonly #panes = new Map<string, PaneLines>()
  readonly #checked = new WeakSet<Records>()

  constructor(catalog: Catalog, file?: LinesFile, stored: PaneLines[] = []) {
    this.#catalog = catalog
    this.#file = file
    for (const pane of stored) this.#panes.set(keyOf(pane.uid, pane.paneId), pane)
    this.#dropForgotten()
    catalog.on('changed', ({ uid, records }) => {
      // Visits and changes to what is open remove no record, and must cost nothing here.
      const base = baseOf(records.data) ?? records.data
      if (this.#checked.has(base) && catalog.find(uid)) return
      this.#checked.add(base)
      this.#dropForgotten()
    })
  }

  of({ uid }: Partition, paneId: string): string[] | undefined {
    return this.#panes.get(keyOf(uid, paneId))?.text.split('\n')
  }

  /** Returns whether its lines differ from those before. */
  keep(partition: Partition, paneId: string, screen: string): boolean {
    const pane = { uid: partition.uid, paneId, text: tailOf(screen).join('\n') }
    const key = keyOf(pane.uid, paneId)
    if (
      !pane.text ||
      pane.text === this.#panes.get(key)?.text ||
      !hasRecord(this.#catalog.find(pane.uid), paneId)
    )
      return false
    this.#panes.delete(key)
    this.#panes.set(key, pane)
    for (const oldest of [...this.#panes.keys()].slice(0, -mostPanes)) this.#panes.delete(oldest)
    this.#file?.saveSoon([...this.#panes.values()])
    return true
  }

  #dropForgotten(): void {
    const partitions = new Map(this.#catalog.all().map((partition) => [partition.uid, partition]))
    const forgotten = [...this.#panes].filter(
      ([, { uid, paneId }]) => !hasRecord(partitions.get(uid), paneId),
    )
    for (const [key] of forgotten) this.#panes.delete(key)
    if (forgotten.length > 0) this.#file?.saveNow([...this.#panes.values()])
  }
}

function hasRecord(partition: Partition | undefined, paneId: string): boolean {
  return partition !== undefined && findRecord(partition.records.data, paneId) !== undefined
}

const keyOf = (uid: string, paneId: string) => `${uid} ${paneId}`
