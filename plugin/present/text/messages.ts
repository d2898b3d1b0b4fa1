// A conversation or an output as rows, for the picker's reader and for a pager.
import { dayAndTime } from '../../../common/picker/times.js'
import { counted, printable } from '../../../common/text.js'
import { clip } from '../../../common/width.js'
import type { Schemas } from '../../client/client.js'
import { markdownRows, widestProse } from './markdown.js'
import { behind, plainRows, spaces, span, wrapped, type Row } from './rows.js'
import { speakerOf } from './wording.js'

type TextItem = Schemas['TextItem']

export interface Appearance {
  width: number
  agent?: string
  unfoldsTools?: boolean
}

/** A long turn says again what time it is. */
const longPauseMs = 10 * 60_000

/** What users type or paste is seldom Markdown, and would lose its `*` and `__`. */
export function bodyRows({ speaker, text }: TextItem, width: number): Row[] {
  if (speaker === 'output') return plainRows(text, width, 'at the edge')
  if (!text.trim()) return []
  return speaker === 'user'
    ? plainRows(text.trimEnd(), Math.min(width, widestProse), 'at spaces')
    : markdownRows(text, width)
}

/** Whether the item only carries on the calls of the one before. */
const continuesCalls = (item?: TextItem, before?: TextItem) =>
  !!before?.tools && !!item?.tools && !item.text.trim()

/** Folded, a run of calls is one row, at its last item. */
function toolRows(items: TextItem[], index: number, { width, unfoldsTools }: Appearance): Row[] {
  const { tools = [] } = items[index] ?? {}
  if (unfoldsTools)
    return tools.flatMap(({ name, input }) => {
      const call = [span(printable(name), 'bold'), span(` ${printable(input)}`)]
      return behind(wrapped(call, width - 2, 'at spaces'), span('▾ ', 'dim'))
    })
  if (tools.length === 0 || continuesCalls(items[index + 1], items[index])) return []
  let first = index
  while (continuesCalls(items[first], items[first - 1])) first--
  const names = items.slice(first, index + 1).flatMap(({ tools = [] }) => tools.map(({ name }) => name))
  const summary = `▸ ${counted(names.length, 'tool call')}: ${[...new Set(names)].join(', ')}`
  return [[span(clip(printable(summary), width), 'dim')]]
}

export const headingOf = (item: TextItem, agent?: string): Row => [
  span(printable(speakerOf(item, agent)), 'bold'),
  span(item.at ? `  ${dayAndTime(item.at)}` : '', 'dim'),
]

/** The rows of one item. They depend on its neighbours: a turn has one heading. */
export function itemRows(items: TextItem[], index: number, look: Appearance): Row[] {
  const [before, item] = [items[index - 1], items[index]]
  if (!item || item.speaker === 'output') return item ? bodyRows(item, look.width) : []
  const width = Math.max(2, look.width - 2)
  const said = [...bodyRows(item, width), ...toolRows(items, index, { ...look, width })]
  const margin = item.speaker === 'user' ? span('┃ ') : spaces(2)
  const body = behind(said, margin, margin)
  if (continuesCalls(item, before)) return body
  const isLater = Date.parse(item.at ?? '') - Date.parse(before?.at ?? '') > longPauseMs
  const isNewTurn = item.speaker === 'user' || before?.speaker !== item.speaker || isLater
  const heading = isNewTurn ? wrapped(headingOf(item, look.agent), look.width, 'at spaces') : []
  return [...(before && (isNewTurn || item.text.trim()) ? [[]] : []), ...heading, ...body]
}
