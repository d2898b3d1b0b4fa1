// Fits part of a conversation or of an output into an answer. A page is named by where it begins or ends, as
// `before 120`, `from 120`, or `from 120+3400` for the rest of a message that was too long.
import { dateAndTime } from '../../../common/picker/times.js'
import { printable } from '../../../common/text.js'
import { startOf, wrongPage, type CappedAnswer } from './answer.js'
import type { ToldItem, ToldPage } from './means.js'

export interface PageEdge {
  before?: string
  from?: string
  /** Characters of the first message that an earlier answer had. */
  skipped?: number
}

export function placeNamed(page?: string): PageEdge {
  if (page === undefined) return {}
  const [isPage, before, from, skipped] =
    /^(?:before (\d{1,16})|from (\d{1,16})(?:\+(\d{1,9}))?|start)$/.exec(page) ?? []
  if (!isPage) throw wrongPage(page)
  return before ? { before } : { from: from ?? '0', skipped: Number(skipped ?? 0) }
}

type Stretch = Pick<ToldPage, 'items' | 'earlier' | 'later'>

/** Of an output, as the reader gives it of a conversation. */
export function linesAt(lines: ToldItem[], { before, from }: PageEdge, count = Infinity): Stretch {
  const countBefore = (position: string) => lines.filter((line) => +line.position < +position).length
  const stop = before ? countBefore(before) : lines.length
  const start = from ? countBefore(from) : Math.max(0, stop - count)
  const end = Math.min(stop, start + count)
  return {
    items: lines.slice(start, end),
    earlier: start > 0 ? (lines[start]?.position ?? from) : undefined,
    later: lines[end]?.position,
  }
}

function blockOf({ speaker, at, text, tools = [] }: ToldItem, agent: string): string {
  const heading = `[${speaker === 'user' ? 'user' : agent}${at ? `, ${dateAndTime(at)}` : ''}]`
  const calls = tools.map(({ name, input }) => `[tool ${name}] ${input}`)
  const lines = speaker === 'output' ? [text] : [heading, text.trimEnd(), ...calls].filter(Boolean)
  return lines.join('\n').replace(/[^\t\n]+/g, printable)
}

/** Returns the names of the pages on both sides. Without a `from`, the end counts most. */
export function addPage(answer: CappedAnswer, page: Stretch, { from, skipped = 0 }: PageEdge, agent: string) {
  const { items } = page
  const blockAt = (item: ToldItem) => blockOf(item, agent).slice(item.position === from ? skipped : 0)
  const inOrder = from ? items : items.toReversed()
  inOrder.every((item) => answer.add(blockAt(item), from ? 'push' : 'unshift'))

  // What is too long for any answer is given from its start.
  const tooLong = answer.length === 0 ? inOrder[0] : undefined
  const part = tooLong ? startOf(blockAt(tooLong), answer.room) : ''
  if (tooLong) answer.add(part)
  const start = from ? 0 : items.length - answer.length
  const earlier = start > 0 ? items[start]?.position : page.earlier
  const later = tooLong
    ? `${tooLong.position}+${(tooLong.position === from ? skipped : 0) + part.length}`
    : (items[start + answer.length]?.position ?? page.later)
  return { earlier: earlier && `before ${earlier}`, later: later && `from ${later}`, isCut: Boolean(tooLong) }
}
