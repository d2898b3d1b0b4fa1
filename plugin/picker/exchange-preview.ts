import { printable } from '../../common/text.js'
import { clip, widthOf } from '../../common/width.js'
import type { Schemas } from '../client/client.js'
import { bodyRows } from '../present/text/messages.js'
import { markdownRows } from '../present/text/markdown.js'
import { behind, marked, painted, span, textOf } from '../present/text/rows.js'
import { speakerOf } from '../present/text/wording.js'
import type { PreviewRows } from './hit-preview.js'
import { matchedWords, patternOf } from './matched-words.js'

/** A conversation's last exchange. The end of a long answer is what counts, and the question stays above it. */
export function exchangePreview({ exchange = [], agent, forkOf }: Schemas['Preview']) {
  const nameOf = (item: Schemas['TextItem']) => clip(printable(speakerOf(item, agent)), 10)
  const margin = Math.max(0, ...exchange.map((item) => widthOf(nameOf(item)))) + 2
  const layOut = (width: number): PreviewRows => {
    const room = Math.max(2, width - margin)
    const said = exchange.map((item) => ({
      item,
      name: span(nameOf(item).padEnd(margin), 'bold'),
      // There are few rows to spend on blank ones.
      rows: bodyRows(item, room).filter((row) => textOf(row).trim()),
    }))
    const pinned = said.flatMap(({ item, name }) => {
      const start =
        item.speaker === 'user' ? clip(printable(item.text.slice(0, 999).replace(/\s+/g, ' ')), room) : '…'
      return painted([name, span(start)])
    })
    const fork = forkOf ? [[span(clip(printable(`A fork of ${forkOf}`), width), 'dim')]] : []
    return { rows: [...fork, ...said.flatMap(({ name, rows }) => behind(rows, name))].map(painted), pinned }
  }
  const byWidth = new Map<number, PreviewRows>()
  return (width: number) => byWidth.get(width) ?? byWidth.set(width, layOut(width)).get(width) ?? { rows: [] }
}

/** What an agent said around a hit, with the row that has most of the words in the middle. */
export function passagePreview(hit: Schemas['SearchHit'], width: number): PreviewRows {
  const { context = [hit.snippet], contextIndex = 0 } = hit
  const rowsOf = (lines: string[]) =>
    markdownRows(lines.join('\n'), width).filter((row) => textOf(row).trim())
  const [rows, pattern] = [rowsOf(context), patternOf(matchedWords('', hit))]
  const first = Math.max(0, rowsOf(context.slice(0, contextIndex)).length - 1)
  const counts = rows.map((row, index) => (index < first ? 0 : new Set(textOf(row).match(pattern)).size))
  return {
    rows: rows.map((row) => painted(marked(row, pattern, 'underlined'))),
    middle: Math.max(first, counts.indexOf(Math.max(...counts))),
  }
}
