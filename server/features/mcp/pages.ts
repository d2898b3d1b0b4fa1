// Fits part of a conversation or of an output into an answer. A page is named by where it begins or ends, as
// `before 120`, `from 120`, or `from 120+3400` for the rest of a message that was too long. A hit's is `at 120+3400`.
import { dateAndTime } from '../../../common/picker/times.js'
import { printable } from '../../../common/text.js'
import { startOf, wrongPage, type CappedAnswer } from './answer.js'
import type { ToldItem, ToldPage } from './means.js'

export interface PageEdge {
  before?: string
  from?: string
  /** Characters of the first message that an earlier answer had. */
  skipped?: number
  /** The match may be in a tool call of that message. */
  isHit?: boolean
}

const charactersBeforeHit = 300

export const pageOfHit = (position: string, offset = 0) =>
  `at ${position}${offset > charactersBeforeHit ? `+${offset - charactersBeforeHit}` : ''}`

export function placeNamed(page?: string): PageEdge {
  if (page === undefined) return {}
  const [isPage, before, from, skipped] =
    /^(?:before (\d{1,16})|(?:from|at) (\d{1,16})(?:\+(\d{1,9}))?|start)$/.exec(page) ?? []
  if (!isPage) throw wrongPage(page)
  return before
    ? { before }
    : { from: from ?? '0', skipped: Number(skipped ?? 0), isHit: page.startsWith('at') }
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

const [linesAboveMatch, linesBelowMatch] = [2, 4]

/** The lines that have the text, or the last so many, with those around them. Each stretch names its page. */
export function linesWith(lines: ToldItem[], sought: string, count = Infinity) {
  const matches = lines.flatMap(({ text }, index) =>
    text.toLowerCase().includes(sought.toLowerCase()) ? index : [],
  )
  const around = (match: number) =>
    Array.from({ length: linesAboveMatch + 1 + linesBelowMatch }, (_, step) => match - linesAboveMatch + step)
  const shown = new Set(matches.slice(-count).flatMap(around))
  const items = lines.flatMap((line, index) => {
    if (!shown.has(index)) return []
    return index > 0 && shown.has(index - 1)
      ? line
      : { ...line, text: `[page "from ${line.position}"]\n${line.text}` }
  })
  return { items, matches: matches.length }
}

/** Of the messages that were read with their tool calls, only the hit keeps them. */
export const withToolsOnlyAt = (items: ToldItem[], hit?: string) =>
  items.flatMap((item) => (item.position === hit ? item : item.text ? { ...item, tools: undefined } : []))

function blockOf({ speaker, at, text, tools = [] }: ToldItem, agent: string): string {
  const heading = `[${speaker === 'user' ? 'user' : agent}${at ? `, ${dateAndTime(at)}` : ''}]`
  const calls = tools.map(({ name, input }) => `[tool ${name}] ${input}`)
  const lines = speaker === 'output' ? [text] : [heading, text.trimEnd(), ...calls].filter(Boolean)
  return lines.join('\n').replace(/[^\t\n]+/g, printable)
}

/** Returns the names of the pages on both sides. Without a `from`, the end counts most. */
export function addPage(answer: CappedAnswer, page: Stretch, edge: PageEdge, agent: string) {
  const [{ items }, { from }] = [page, edge]
  const first = items[0] && items[0].position === from ? blockOf(items[0], agent) : ''
  // A hit's place may lie beyond what is shown of a long tool call, or within a character.
  const wanted = Math.min(
    edge.skipped ?? 0,
    edge.isHit ? Math.max(0, first.length - charactersBeforeHit) : Infinity,
  )
  const skipped = wanted - +/[\udc00-\udfff]/.test(first.charAt(wanted))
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
  return {
    earlier: edge.isHit && skipped > 0 ? `from ${from}` : earlier && `before ${earlier}`,
    later: later && `from ${later}`,
    isCut: Boolean(tooLong),
  }
}
