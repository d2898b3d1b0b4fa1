import { fold } from '../fold.js'
import { age } from '../text.js'
import { stateWords } from '../unread.js'
import { glyphsOf, widthOf } from '../width.js'
import { otherFieldsOf, withTilde, type Filter, type ShownEntry } from './entries.js'
import { HitList, type LazyRows } from './hits.js'
import { plain, scatteredAt, termsOf } from './matching.js'
import { bold, dim, fitted, gapAfter, inverse, underlined } from './style.js'
import type { Size } from './screen.js'
import { dayAndTime } from './times.js'

export interface ListState<Entry = ShownEntry> {
  matches: Entry[]
  selected: number
  query: string
  filter?: Filter
}

/** Beside herdr's sidebar, 80 columns leave the picker 51, and the command needs them. */
const narrow = 60

/** Matches are ordered by merit, and what is unread by urgency. */
const hasHeadings = ({ query, filter }: ListState) => !query.trim() && filter !== 'unread'

function headingOf({ section, elsewhere, at }: ShownEntry): string {
  const name = section === 'open' && !elsewhere ? '' : section.toUpperCase()
  return [name, section === 'lost' && at && dayAndTime(at), elsewhere && `· ${elsewhere}`]
    .filter(Boolean)
    .join(' ')
}

/** Matches are ordered by merit and have no headings, so each says what it is. */
function tagOf(entry: ShownEntry, isSearching: boolean, width: number): string {
  const { section, elsewhere, previous, current, at, unread, unreadSince = '', working } = entry
  if (unread)
    return [elsewhere, previous && '↩', stateWords[unread], age(unreadSince)].filter(Boolean).join(' ')
  const state = { open: '', closed: 'closed', lost: 'lost', conversations: 'conversation', saves: 'save' }[
    section
  ]
  const when = current ? 'here' : working ? 'working' : at && (isSearching || section !== 'lost') && age(at)
  // A conversation's title needs the room more.
  const what = isSearching
    ? [elsewhere, (width >= narrow || section !== 'conversations') && state].filter(Boolean)
    : []
  const rest =
    width < narrow ? [previous && '↩', what.length === 0 && when] : [previous && '↩ previous', when]
  return [...what, ...rest].filter(Boolean).join(' ')
}

/** The positions of each term where it stands whole, or else of its characters. */
function hitsIn(folded: string, terms: string[]): Set<number> {
  const hits = new Set<number>()
  for (const term of terms) {
    let at = folded.includes(term) ? folded.indexOf(term) : scatteredAt(folded, term)
    for (let next = 0; at >= 0 && next < term.length; next++) {
      at = folded.indexOf(term.charAt(next), at)
      hits.add(at++)
    }
  }
  return hits
}

function highlighted(text: string, terms: string[]): string {
  const hits = hitsIn(terms.length > 0 ? fold(text) : '', terms)
  if (hits.size === 0) return text
  let [result, at] = ['', 0]
  // Going glyph by glyph through every row would leave a megabyte of garbage at each keystroke.
  if (plain.test(text)) {
    for (const hit of [...hits].sort((a, b) => a - b)) {
      result += text.slice(at, hit) + underlined(text.charAt(hit))
      at = hit + 1
    }
    return result + text.slice(at)
  }
  for (const { text: glyph } of glyphsOf(text)) {
    let isHit = false
    for (const end = at + fold(glyph).length; at < end; at++) isHit ||= hits.has(at)
    result += isHit ? underlined(glyph) : glyph
  }
  return result
}

/** Beside the command: the field that made it match, or the folder if there is nothing else to tell it by. */
function asideOf(entry: ShownEntry, terms: string[]): string {
  const shown = fold(`${entry.label}\n${entry.detail ?? ''}\n${entry.note ?? ''}\n${entry.elsewhere ?? ''}`)
  for (const term of terms.filter((term) => !shown.includes(term))) {
    const others = otherFieldsOf(entry)
    const whole = others.find((field) => fold(field).includes(term))
    const isIn = (text: string) => scatteredAt(fold(text), term) >= 0
    const field = whole ?? (isIn(shown) ? undefined : others.find(isIn))
    if (field) return field
  }
  return entry.detail || entry.note ? '' : withTilde(entry.cwd ?? '')
}

function rowOf(
  entry: ShownEntry,
  isSelected: boolean,
  terms: string[],
  width: number,
  longestLabel: number,
): string {
  const tag = fitted(tagOf(entry, terms.length > 0, width), Math.floor(width / 2.5))
  const room = Math.max(0, width - 3 - widthOf(tag))
  const labelWidth = Math.min(room, longestLabel + 2, Math.floor(width * (width < narrow ? 0.34 : 0.42)))
  const label = fitted(entry.label, labelWidth - 1)
  const aside = asideOf(entry, terms)
  const rest = room - labelWidth
  const detail = fitted([entry.note, entry.detail].filter(Boolean).join(' · '), aside ? rest >> 1 : rest)
  const memory = entry.memoryBytes && !entry.unread ? `  ${Math.ceil(entry.memoryBytes / 2 ** 20)} MB` : ''
  // An agent's memory is the first thing to give way.
  const spare = widthOf(detail) + memory.length <= rest ? memory : ''
  const after = aside ? fitted(detail ? `  ${aside}` : aside, rest - widthOf(detail)) : spare
  const quiet = isSelected ? (text: string) => text : dim
  const row = [
    isSelected ? '> ' : '  ',
    highlighted(label, terms) + gapAfter(label, labelWidth),
    highlighted(detail, terms) + quiet(highlighted(after, terms)) + gapAfter(detail + after, rest + 1),
    entry.unread ? tag : quiet(tag),
  ].join('')
  return isSelected ? inverse(row) : row
}

/** The part of the list around the selection. It scrolls no further than it must. */
export class List {
  readonly hits = new HitList()
  #top = 0
  #longestLabel = 12

  heightOf(state: ListState): number {
    const headings = hasHeadings(state) ? state.matches.slice(0, 100).map(headingOf) : []
    return state.matches.length + new Set(headings.filter(Boolean)).size
  }

  /** For entries that are drawn in another list. */
  rowsOf(entries: ShownEntry[], query: string, width: number): LazyRows {
    const terms = termsOf(query).map(fold)
    const rowAt = (index: number, isSelected: boolean) => {
      const entry = entries[index]
      return entry ? rowOf(entry, isSelected, terms, width, this.#longestLabel) : ''
    }
    return { length: entries.length, rowAt }
  }

  rows(state: ListState, { width, height }: Size): string[] {
    const { matches, selected, query } = state
    const terms = termsOf(query).map(fold)
    const windowFrom = (top: number) => {
      let heading = ''
      const lines = matches.slice(top, top + height).flatMap((entry) => {
        const [before, own] = [heading, (heading = !hasHeadings(state) || height < 2 ? '' : headingOf(entry))]
        return own && own !== before ? [own, entry] : [entry]
      })
      return lines.slice(0, height)
    }
    const chosen = matches[selected]
    this.#top = Math.max(0, selected - height + 1, Math.min(this.#top, selected))
    while (chosen && this.#top < selected && !windowFrom(this.#top).includes(chosen)) this.#top++
    // After a resize there may be room for more above.
    while (this.#top > 0 && windowFrom(this.#top - 1).at(-1) === matches.at(-1)) this.#top--
    const lines = windowFrom(this.#top)
    const labelWidths = lines.map((line) =>
      typeof line === 'string' ? 0 : widthOf(fitted(line.label, width)),
    )
    // It only grows, so that the columns stay put while the user types and scrolls.
    this.#longestLabel = Math.max(this.#longestLabel, ...labelWidths)
    return lines.map((line) =>
      typeof line === 'string'
        ? bold(fitted(line, width))
        : rowOf(line, line === chosen, terms, width, this.#longestLabel),
    )
  }
}
