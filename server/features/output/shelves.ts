import type { Context } from '../../http/context.js'
import { paneKeyText, type OutputHit } from '../../search/output.js'
import type { PaneKey } from '../../search/tables/commands.js'
import type { TimedLine } from '../../search/text/own-output.js'
import type { Query } from '../../search/text/query.js'
import type { Speller } from '../../search/text/typos.js'
import { outputLevels } from '../../settings/limits.js'
import type { ForgettingIntent } from '../../store/forgetting.js'
import { DiskShelf } from './disk-shelf.js'
import { migrateLastLines, removeLastLines } from './last-lines-file.js'
import { MemoryShelf } from './memory-shelf.js'
import type { Shelf } from './shelf.js'

/** Follows `keep_last_lines`. New output goes where it says at once, and the other shelf is shown until it is deleted. */
export class Shelves {
  /** Where new output goes. */
  current?: Shelf
  readonly #context: Context
  readonly #memory: MemoryShelf
  readonly #disk: DiskShelf

  constructor(context: Context) {
    const { settingsFile, searchFiles } = (this.#context = context)
    const mostBytes = () => settingsFile.kept('output_megabytes') * 1_000_000
    this.#memory = new MemoryShelf(mostBytes)
    this.#disk = new DiskShelf(searchFiles.output, mostBytes)
  }

  async followSettings(): Promise<void> {
    const { settings, settingsFile, locations, warnings } = this.#context
    const mode = settings.keep_last_lines
    const kept = settingsFile.kept('keep_last_lines')
    if (mode !== 'disk') this.current = mode === 'memory' ? this.#memory : undefined
    else if (this.current !== this.#disk) {
      this.current = undefined
      await this.#moveToDisk().finally(() => (this.current = this.#disk))
      await migrateLastLines(locations.home, this.#disk, warnings)
    }
    if (kept < outputLevels.memory) await this.#memory.keepOnly(() => false)
    if (kept < outputLevels.disk) await Promise.all([removeLastLines(locations.home), this.#disk.remove()])
  }

  async lines(pane: PaneKey, count: number): Promise<TimedLine[]> {
    for (const shelf of this.#shown()) {
      const lines = await shelf.lines(pane, count)
      if (lines.length > 0) return lines
    }
    return []
  }

  async search(query: Query): Promise<OutputHit[]> {
    const [first = [], second = []] = await Promise.all(this.#shown().map((shelf) => shelf.search(query)))
    if (second.length === 0) return first
    const found = new Set(first.map(paneKeyText))
    return [...first, ...second.filter((hit) => !found.has(paneKeyText(hit)))]
      .sort((a, b) => b.score - a.score || b.at - a.at)
      .slice(0, query.limit)
  }

  spellers(): Speller[] {
    return this.#shown().map(({ speller }) => speller)
  }

  async withGaps(): Promise<PaneKey[]> {
    return (await Promise.all(this.#shown().map((shelf) => shelf.withGaps()))).flat()
  }

  async keepOnly(isKept: (pane: PaneKey) => boolean, erases: boolean): Promise<void> {
    await this.#memory.keepOnly(isKept)
    if (erases || this.current === this.#disk) await this.#disk.keepOnly(isKept, erases)
  }

  eraseEchoes(commands: ForgettingIntent['commands']): Promise<void> {
    this.#memory.eraseEchoes(commands)
    return this.#disk.eraseEchoes(commands)
  }

  close(): Promise<void> {
    return this.#disk.close()
  }

  #shown(): Shelf[] {
    if (this.#context.settings.keep_last_lines === 'paused') return []
    return this.current === this.#disk ? [this.#disk, this.#memory] : [this.#memory, this.#disk]
  }

  /** A pane that is on disk already gets the rest from herdr. */
  async #moveToDisk(): Promise<void> {
    for (const { pane, lines } of this.#memory.panes()) {
      if ((await this.#disk.lines(pane, 1)).length > 0) continue
      for (const change of lines.asChanges()) this.#disk.change(pane, change)
      this.#memory.drop(pane)
    }
  }
}
