import { printable } from '../../common/text.js'
import { clip, widthOf } from '../../common/width.js'
import type { Schemas } from '../client/client.js'
import { bodyRows } from '../present/text/messages.js'
import { behind, painted, span, textOf } from '../present/text/rows.js'
import { speakerOf } from '../present/text/wording.js'
import type { PreviewRows } from './hit-preview.js'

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
