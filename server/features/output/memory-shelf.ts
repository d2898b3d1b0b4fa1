import type { TimedLine } from '../../search/text/own-output.js'
import { mostHitsPerPane, paneKeyText, type OutputChange, type OutputHit } from '../../search/output.js'
import type { PaneKey } from '../../search/tables/commands.js'
import { contextOf, excerptOf } from '../../search/text/excerpt.js'
import { quickCheckFor, type Query } from '../../search/text/query.js'
import { echoTextsIn } from '../../search/text/echo.js'
import type { ForgettingIntent } from '../../store/forgetting.js'
import { mapInSlices } from '../../timing/slices.js'
import { PaneLines, type Block } from './pane-lines.js'
import type { Shelf } from './shelf.js'

interface ShelvedPane {
  pane: PaneKey
  lines: PaneLines
}

const letterBeyondAscii = /(?=[^\0-\x7f])[\p{L}\p{N}\p{M}]/u

/** Output in the server's own memory. A search reads through it, since an index would need a worker that never ends. */
export class MemoryShelf implements Shelf {
  /** The one that changed longest ago first. */
  readonly #panes = new Map<string, ShelvedPane>()
  #bytes = 0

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

  async search(query: Query): Promise<OutputHit[]> {
    const hits: OutputHit[] = []
    await mapInSlices(this.#searchInSteps(query, hits), () => undefined)
    return hits.sort((a, b) => b.at - a.at).slice(0, query.limit)
  }

  async keepOnly(isKept: (pane: PaneKey) => boolean): Promise<void> {
    for (const { pane } of this.#panes.values()) if (!isKept(pane)) this.drop(pane)
  }

  eraseEchoes(commands: ForgettingIntent['commands']): void {
    for (const { pane, lines } of this.#panes.values()) {
      this.#bytes -= lines.bytes
      lines.eraseEchoes(echoTextsIn(commands, pane.paneId))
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

  /** Adds to `hits`, and yields wherever the search may pause. */
  *#searchInSteps(query: Query, hits: OutputHit[]): Generator<void> {
    const { phrases, since, until, limit, context } = query
    const mayMatch = quickCheckFor(phrases)
    for (const { pane, lines } of [...this.#panes.values()].reverse()) {
      const blocks = [...lines.blocks]
      const found = new Set<string>()
      const changedAt = blocks.at(-1)?.at ?? 0
      if (hits.filter(({ at }) => at >= changedAt).length >= limit) continue
      for (const [position, block] of [...blocks.entries()].reverse()) {
        if (found.size === mostHitsPerPane || block.at < since) break
        yield
        block.isPlain ??= !letterBeyondAscii.test(block.text)
        if (block.isRepeat || block.at > until || !mayMatch(block.text, block.isPlain)) continue
        for (const [index, line] of [...block.text.split('\n').entries()].reverse()) {
          if (found.size === mostHitsPerPane || found.has(line) || !mayMatch(line, block.isPlain)) continue
          const excerpt = excerptOf(line, phrases)
          if (excerpt)
            hits.push({ ...pane, ...excerpt, at: block.at, ...around(blocks, position, index, context) })
          if (excerpt) found.add(line)
          yield
        }
      }
    }
  }
}

/** Each block has a line at least, so as many blocks as lines are enough. */
function around(blocks: Block[], position: number, index: number, count: number) {
  if (count === 0) return {}
  const linesOf = (from: number, to: number) =>
    blocks.slice(Math.max(0, from), to).flatMap(({ text }) => text.split('\n'))
  const before = linesOf(position - count, position)
  return contextOf([...before, ...linesOf(position, position + count + 1)], before.length + index, count)
}
