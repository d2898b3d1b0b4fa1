import { printable } from '../text.js'
import { headOf, widthOf, wrapWords } from '../width.js'
import { canBeForked, canBeParked, filterNames, withTilde, type Filter, type ShownEntry } from './entries.js'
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
}

const fewestRowsForPreview = 12

function header({ query, beforeCursor, filter }: View, width: number) {
  const named = (names: Filter[]) => names.map((name) => (name === filter ? `[${name}]` : name)).join(' ')
  const fits = (text: string) => widthOf(printable(query)) + text.length + 4 <= width
  const tabs = [named(filterNames), named([filter])].find(fits) ?? ''
  let [all, before] = [[...printable(query)], [...printable(beforeCursor)]]
  while (before.length > 0 && widthOf(before.join('')) > width - 3)
    [all, before] = [all.slice(1), before.slice(1)]
  const typed = headOf(`/ ${all.join('')}`, width)
  const styledTabs = tabs.split(/(\[\w+\])/).map((part, index) => (index === 1 ? bold(part) : dim(part)))
  return {
    row: typed + gapAfter(typed, width - tabs.length) + styledTabs.join(''),
    cursorColumn: 2 + widthOf(before.join('')),
  }
}

function divider(entry: ShownEntry | undefined, width: number): string {
  const title = [entry?.cwd && withTilde(entry.cwd), entry?.branch].filter(Boolean).join(' · ')
  const start = title ? fitted(`── ${title} `, width) : ''
  return dim(start + '─'.repeat(width - widthOf(start)))
}

function keysFor(entry: ShownEntry | undefined, width: number): string {
  const verbs = {
    focus: 'go',
    reopen: 'reopen',
    restore: 'restore',
    resume: 'resume',
    copy: 'copy here',
    none: '',
  }
  const verb = entry?.offerId ? 'run' : entry && verbs[entry.action]
  const forAgents =
    entry && width >= 70 ? [canBeParked(entry) && '^z park', canBeForked(entry) && '^o fork'] : []
  return [verb && `enter ${verb}`, 'tab filter', ...forAgents, entry?.forgettable && '^d forget', 'esc close']
    .filter(Boolean)
    .join(width < 50 ? '  ' : '   ')
}

const filled = (rows: string[], height: number) => Array.from({ length: height }, (_, row) => rows[row] ?? '')

/** The search line, the list, the preview and the keys, in exactly the rows that there are. */
export function frameOf<Entry extends ShownEntry>(
  view: View<Entry>,
  list: List,
  previews: { rows(entry: Entry, size: Size): string[] },
  { width, height }: Size,
): Frame {
  const { dialog, matches, selected, query, filter } = view
  const entry = matches[selected]
  const said = dialog?.lines.flatMap((line) => wrapWords(printable(line), width)) ?? []
  const usual = height < fewestRowsForPreview ? 0 : Math.floor((height - 3) * 0.4)
  const lowerHeight = Math.max(usual, Math.min(said.length, height - 3))
  const listHeight = Math.max(0, height - 2 - (lowerHeight && lowerHeight + 1))

  const nothing = query.trim() ? 'Nothing matches.' : filter === 'all' ? 'Nothing is known yet.' : 'None.'
  const upper = entry
    ? list.rows(view, { width, height: listHeight })
    : dialog
      ? []
      : [dim(fitted(`  ${nothing}`, width))]
  const lower =
    said.length > 0 || !entry
      ? said
      : lowerHeight > 0
        ? previews.rows(entry, { width, height: lowerHeight })
        : []
  const count = entry && !dialog ? `${selected + 1}/${matches.length}` : ''
  const keys = fitted(dialog?.keys ?? keysFor(entry, width), width)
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
