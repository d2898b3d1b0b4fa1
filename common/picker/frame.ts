import { printable } from '../text.js'
import { headOf, widthOf, wrapWords } from '../width.js'
import {
  canBeForked,
  canBeMoved,
  canBeParked,
  canBeRead,
  filterNames,
  isOnOtherHost,
  verbOf,
  withTilde,
} from './entries.js'
import type { Filter, ShownEntry } from './entries.js'
import { fittingKeys } from './keys.js'
import type { List, ListState } from './list.js'
import type { Frame, Size } from './screen.js'
import { bold, dim, fitted, gapAfter } from './style.js'

/** Takes the place of the preview and the keys, to ask or to tell something. */
export interface Dialog {
  lines: string[]
  keys: string
}

export interface View<Entry = ShownEntry> extends ListState<Entry> {
  beforeCursor: string
  filter: Filter
  dialog?: Dialog
  /** What the list is narrowed to. */
  within?: 'repository' | 'pane'
  /** These two come after the matches, and `selected` counts on through them. */
  hits?: Entry[]
  scattered?: Entry[]
  /** What the search of text has to say of itself. */
  note?: string
  isWaiting?: boolean
}

const fewestRowsForPreview = 12

/** As many filters as there is room for, around the chosen one. */
function tabsOf({ filter, within }: View, room: number): string {
  const names = filterNames.map((name) => (name === filter ? `[${name}]` : name))
  const narrowing = within ? `[this ${within}] ` : ''
  for (let count = names.length; count > 0; count--) {
    const first = Math.max(
      0,
      Math.min(filterNames.indexOf(filter) - ((count - 1) >> 1), names.length - count),
    )
    const tabs =
      narrowing +
      [first > 0 && '…', ...names.slice(first, first + count), first + count < names.length && '…']
        .filter(Boolean)
        .join(' ')
    if (tabs.length <= room) return tabs
  }
  return [`${narrowing}[${filter}]`, narrowing.trim()].find(({ length }) => length <= room) ?? ''
}

function header(view: View, width: number) {
  const { query, beforeCursor } = view
  // The filters stay put for the first letters.
  const tabs = tabsOf(view, width - 4 - Math.max(widthOf(printable(query)), Math.floor(width / 5)))
  let [all, before] = [[...printable(query)], [...printable(beforeCursor)]]
  while (before.length > 0 && widthOf(before.join('')) > width - 3)
    [all, before] = [all.slice(1), before.slice(1)]
  const typed = headOf(`/ ${all.join('')}`, width)
  const styledTabs = tabs
    .split(/(\[[\w ]+\])/)
    .map((part, index) => (index % 2 === 1 ? bold(part) : dim(part)))
  return {
    row: typed + gapAfter(typed, width - tabs.length) + styledTabs.join(''),
    cursorColumn: 2 + widthOf(before.join('')),
  }
}

function divider(entry: ShownEntry | undefined, width: number): string {
  const title = [entry?.cwd && withTilde(entry.cwd), entry?.branch, entry?.hit && entry.detail]
    .filter(Boolean)
    .join(' · ')
  const start = title ? fitted(`── ${title} `, width) : ''
  return dim(start + '─'.repeat(width - widthOf(start)))
}

function keysFor(entry: ShownEntry | undefined, { query, within }: View, width: number): string {
  const verb = entry && verbOf(entry, query)
  return fittingKeys(width, [
    [verb && `enter ${verb}`, 0],
    [entry?.offerId && '^x always', 1],
    [entry && canBeRead(entry) && '^r read', 1],
    ['tab filter', 0],
    [within === 'pane' ? '^t widen' : '^t narrow', 5],
    [entry && canBeParked(entry) && '^z park', 3],
    [entry && canBeForked(entry) && '^o fork', 4],
    [entry && canBeMoved(entry) && isOnOtherHost(entry) && '^l resume here', 1],
    [entry && canBeMoved(entry) && !isOnOtherHost(entry) && '^l account', 7],
    [entry?.forgettable && '^d forget', 2],
    [entry && canBeRead(entry) && (entry.unread ? '^s mark read' : '^s mark'), 6],
    ['esc close', 0],
  ])
}

const filled = (rows: string[], height: number) => Array.from({ length: height }, (_, row) => rows[row] ?? '')

/** The names, and under them the hits. Those get half of the rows at most, and never the row of a selected name. */
function listRows(view: View, list: List, { width, height }: Size): string[] {
  const { matches, selected, note, scattered = [] } = view
  if (selected < 0 && height > 1)
    return [dim(fitted('  Searching…', width)), ...list.rows(view, { width, height: height - 1 })]
  const hits = view.hits?.flatMap(({ hit }) => hit ?? []) ?? []
  const wanted = hits.length > 0 || note ? hits.length + 1 + (scattered.length && scattered.length + 1) : 0
  const isAmongNames = selected < matches.length
  const share = Math.max(isAmongNames ? selected + 1 : 0, Math.floor(height / 2), height - wanted)
  const namesHeight = Math.min(height, wanted > 0 ? Math.min(list.heightOf(view), share) : height)
  const names = list.rows({ ...view, selected: isAmongNames ? selected : -1 }, { width, height: namesHeight })
  const below = {
    hits,
    title: view.filter === 'unread' ? 'AWAY' : view.query.trim() ? 'TEXT' : 'NEWEST',
    note,
    selected: selected - matches.length,
    scattered: list.rowsOf(scattered, view.query, width),
  }
  return wanted > 0 ? [...names, ...list.hits.rows(below, { width, height: height - namesHeight })] : names
}

/** The search line, the list, the preview and the keys, in exactly the rows that there are. */
export function frameOf<Entry extends ShownEntry>(
  view: View<Entry>,
  list: List,
  previews: { rows(entry: Entry, size: Size): string[] },
  { width, height }: Size,
): Frame {
  const { dialog, matches, hits = [], scattered = [], selected, query, filter, note, isWaiting } = view
  const entry =
    matches[selected] ?? hits[selected - matches.length] ?? scattered[selected - matches.length - hits.length]
  const said = dialog?.lines.flatMap((line) => wrapWords(printable(line), width)) ?? []
  const usual = height < fewestRowsForPreview ? 0 : Math.floor((height - 3) * 0.4)
  const lowerHeight = Math.max(usual, Math.min(said.length, height - 3))
  const listHeight = Math.max(0, height - 2 - (lowerHeight && lowerHeight + 1))

  const unasked = filter === 'all' ? 'Nothing is known yet.' : 'None.'
  const nothing = isWaiting ? ['Searching…'] : query.trim() ? ['Nothing matches.', note ?? ''] : [unasked]
  const upper =
    matches.length + hits.length > 0
      ? listRows(view, list, { width, height: listHeight })
      : dialog
        ? []
        : nothing.map((line) => dim(fitted(line && `  ${line}`, width)))
  const lower =
    said.length > 0 || !entry
      ? said
      : lowerHeight > 0
        ? previews.rows(entry, { width, height: lowerHeight })
        : []
  const count = entry && !dialog ? `${selected + 1}/${matches.length + hits.length + scattered.length}` : ''
  // Where room is short, the keys have it all.
  const keys = dialog ? fitted(dialog.keys, width) : keysFor(entry, view, width - (width < 60 ? 0 : 8))
  const footer =
    widthOf(keys) + count.length < width ? keys + gapAfter(keys, width - count.length) + count : keys
  const { row, cursorColumn } = header(view, width)
  const rows = [
    row,
    ...filled(upper, listHeight),
    ...(lowerHeight > 0 ? [divider(entry, width), ...filled(lower, lowerHeight)] : []),
    dialog ? bold(footer) : dim(footer),
  ]
  return { rows: rows.slice(0, height), cursorColumn: dialog ? undefined : cursorColumn }
}
