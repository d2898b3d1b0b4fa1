import { gapMark } from '../../../common/output-marks.js'
import { mostLinesPerPane, paneKeyText, type OutputChange, type OutputHit } from '../../search/output.js'
import type { PaneKey } from '../../search/tables/commands.js'
import type { TimedLine } from '../../search/text/own-output.js'
import { plainSpeller } from '../../search/text/plain-speller.js'
import type { Query } from '../../search/text/query.js'
import type { ForgettingIntent } from '../../store/forgetting.js'
import { searchedBlocks, searchInMemory, type SearchedPane } from './memory-search.js'
import { PaneLines } from './pane-lines.js'
import type { Shelf } from './shelf.js'

interface ShelvedPane {
  pane: PaneKey
  lines: PaneLines
}

/** Output in the server's own memory. */
export class MemoryShelf implements Shelf {
  /** The one that changed longest ago first. */
  readonly #panes = new Map<string, ShelvedPane>()
  #bytes = 0
  readonly speller = plainSpeller(() =>
    this.#searched().flatMap((pane) => [...searchedBlocks(pane)].map(([, block]) => block)),
  )

  constructor(private readonly mostBytes = () => Infinity) {}

  change(pane: PaneKey, change: OutputChange): void {
    const lines = this.#panes.get(paneKeyText(pane))?.lines ?? new PaneLines()
    this.drop(pane)
    lines.change(change)
    while (lines.bytes > this.mostBytes()) lines.dropFirst(lines.blocks[0]?.count ?? 0)
    for (const oldest of this.#panes.values()) {
      if (this.#bytes + lines.bytes <= this.mostBytes()) break
      this.drop(oldest.pane)
    }
    this.#panes.set(paneKeyText(pane), { pane, lines })
    this.#bytes += lines.bytes
  }

  async lines(pane: PaneKey, count: number): Promise<TimedLine[]> {
    return this.#panes.get(paneKeyText(pane))?.lines.last(count) ?? []
  }

  search(query: Query): Promise<OutputHit[]> {
    return searchInMemory(this.#searched(query), query)
  }

  async withGaps(): Promise<PaneKey[]> {
    const hasGap = ({ count, blocks }: PaneLines) =>
      count >= mostLinesPerPane || blocks.some(({ text, isRepeat }) => isRepeat && text.includes(gapMark))
    return this.panes().flatMap(({ pane, lines }) => (hasGap(lines) ? pane : []))
  }

  async keepOnly(isKept: (pane: PaneKey) => boolean): Promise<void> {
    for (const { pane } of this.#panes.values()) if (!isKept(pane)) this.drop(pane)
  }

  eraseEchoes(commands: ForgettingIntent['commands']): void {
    for (const { pane, lines } of this.#panes.values()) {
      this.#bytes -= lines.bytes
      lines.eraseEchoes(commands, pane.paneId)
      this.#bytes += lines.bytes
    }
  }

  panes(): ShelvedPane[] {
    return [...this.#panes.values()]
  }

  drop(pane: PaneKey): void {
    this.#bytes -= this.#panes.get(paneKeyText(pane))?.lines.bytes ?? 0
    this.#panes.delete(paneKeyText(pane))
  }

  #searched({ panes }: Pick<Query, 'panes'> = {}): SearchedPane[] {
    const wanted = panes && new Set(panes.map(paneKeyText))
    return [...this.#panes]
      .flatMap(([key, { pane, lines }]) =>
        wanted?.has(key) === false ? [] : { pane, blocks: [...lines.blocks] },
      )
      .reverse()
  }
}
