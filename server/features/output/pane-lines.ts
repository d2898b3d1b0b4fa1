import { joinLines, splitLines, type Masked } from '../../../common/secrets.js'
import { mostLinesPerPane, type OutputChange } from '../../search/output.js'
import { withoutEchoesOf } from '../../search/text/echo.js'
import type { ForgettingIntent } from '../../store/forgetting.js'
import type { TimedLine } from '../../search/text/own-output.js'

/** Lines that were read together, as one text. */
export interface Block {
  text: Masked
  count: number
  bytes: number
  at: number
  isRepeat?: boolean
  /** Whether its letters are all ASCII. It is worked out at the first search. */
  isPlain?: boolean
}

/** So that a search can stop between two blocks. */
const mostLinesPerBlock = 200
/** What a block takes besides its text. */
const blockBytes = 100

function blockOf(lines: Masked[], { at, isRepeat }: Pick<Block, 'at' | 'isRepeat'>): Block {
  const text = joinLines(lines)
  return { text, count: lines.length, bytes: Buffer.byteLength(text) + blockBytes, at, isRepeat }
}

/** One pane's output in memory, oldest first. */
export class PaneLines {
  readonly blocks: Block[] = []
  count = 0
  bytes = 0

  /** Returns how many lines it should have dropped and did not have. */
  change(change: OutputChange): number {
    const { dropped, lines } = change
    const lacking = Math.max(0, dropped - this.count)
    this.#drop(dropped, 'last')
    for (let from = 0; from < lines.length; from += mostLinesPerBlock)
      this.#put(this.blocks.length, blockOf(lines.slice(from, from + mostLinesPerBlock), change))
    this.dropFirst(this.count - mostLinesPerPane)
    return lacking
  }

  /** What would make another pane's output the same as this. */
  asChanges(): OutputChange[] {
    return this.blocks.map(({ text, at, isRepeat }) => ({
      dropped: 0,
      lines: splitLines(text),
      at,
      isRepeat,
    }))
  }

  dropFirst(count: number): void {
    this.#drop(count, 'first')
  }

  eraseEchoes(commands: ForgettingIntent['commands'], paneId: string): void {
    const all = this.blocks.flatMap(({ text }) => splitLines(text))
    const kept = withoutEchoesOf(all, commands, paneId)
    if (kept === all) return
    for (const [index, former] of this.blocks.entries()) {
      const block = (this.blocks[index] = blockOf(kept.splice(0, former.count), former))
      this.bytes += block.bytes - former.bytes
    }
  }

  last(count: number): TimedLine[] {
    let [from, found] = [this.blocks.length, 0]
    while (from > 0 && found < count) found += this.blocks[--from]?.count ?? 0
    return this.blocks
      .slice(from)
      .flatMap(({ text, at }) => splitLines(text).map((line) => ({ text: line, at })))
      .slice(-count)
  }

  #drop(count: number, end: 'first' | 'last'): void {
    for (let left = count; left > 0;) {
      const block = end === 'first' ? this.blocks.shift() : this.blocks.pop()
      if (!block) return
      this.count -= block.count
      this.bytes -= block.bytes
      if (block.count > left) {
        const lines = splitLines(block.text)
        if (end === 'first') this.#put(0, blockOf(lines.slice(left), block))
        else this.#put(this.blocks.length, blockOf(lines.slice(0, -left), block))
      }
      left -= block.count
    }
  }

  #put(index: number, block: Block): void {
    this.blocks.splice(index, 0, block)
    this.count += block.count
    this.bytes += block.bytes
  }
}
