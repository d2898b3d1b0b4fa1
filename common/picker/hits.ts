import { age } from '../text.js'
import { widthOf } from '../width.js'
import { bold, dim, fitted, gapAfter, inverse, underlined } from './style.js'
import type { Size } from './screen.js'

/** The part of a hit of `GET /v1/search` that the picker shows. */
export interface ShownHit {
  kind: string
  snippet: string
  matches: { start: number; end: number }[]
  at: string
  label: string
  state?: string
  elsewhere?: string
  agent?: string
  title?: string
  parentSessionId?: string
  exitStatus?: number
  missing?: string[]
  /** It has a word that was taken for what the user meant. */
  isCorrected?: boolean
}

/** There may be thousands, of which few are in sight. */
export interface LazyRows {
  length: number
  rowAt(index: number, isSelected: boolean): string
}

/** Whether it has every word, as it was typed. */
export const isWhole = ({ missing = [], isCorrected }: ShownHit) => missing.length === 0 && !isCorrected

/** A conversation goes by its title, unless that is the passage shown. */
const labelOf = ({ title, label, snippet }: ShownHit) =>
  title && !snippet.startsWith(title.slice(0, 20)) ? title : label

/** What tells a hit from others of its kind. */
export function hitTag({ kind, state, agent, exitStatus, parentSessionId }: ShownHit): string {
  if (kind === 'command') return exitStatus === undefined ? '' : `exit ${exitStatus}`
  if (agent && parentSessionId) return `${agent} fork`
  return agent ?? (state === 'open' ? '' : (state ?? ''))
}

/** The text in pieces, every second of which is a match. */
export function piecesOf(text: string, matches: ShownHit['matches']): string[] {
  const cuts = [0, ...matches.flatMap(({ start, end }) => [start, end]), text.length]
  return cuts.slice(1).map((end, index) => text.slice(cuts[index], end))
}

/** A snippet in `width` cells, moved along if its first match would be out of sight. */
function snippetIn({ snippet, matches }: ShownHit, width: number): string {
  const [before = '', ...rest] = piecesOf(snippet, matches)
  const isLate = widthOf(before) + widthOf(rest[0] ?? '') >= width
  let room = width
  const pieces = [isLate ? `…${[...before].slice(-Math.ceil(width / 6)).join('')}` : before, ...rest].map(
    (piece, index) => {
      const shown = room > 0 ? fitted(piece, room) : ''
      room -= widthOf(shown)
      return index % 2 === 1 ? underlined(shown) : shown
    },
  )
  return pieces.join('') + ' '.repeat(Math.max(0, room))
}

function rowOf(hit: ShownHit, isSelected: boolean, width: number, labelWidth: number): string {
  const { missing = [] } = hit
  const lack =
    missing.length > 0 && `lacks ${missing.length > 1 ? `${missing.length} words` : missing.join()} ·`
  const tag = fitted(
    [lack, hit.elsewhere, hitTag(hit), age(hit.at)].filter(Boolean).join(' '),
    Math.floor(width / 2.8),
  )
  const label = fitted(labelOf(hit), labelWidth - 1)
  const prompt = hit.kind === 'command' ? '$ ' : ''
  const room = Math.max(0, width - 3 - labelWidth - prompt.length - widthOf(tag))
  const quiet = isSelected ? (text: string) => text : dim
  const row = `${isSelected ? '> ' : '  '}${label}${gapAfter(label, labelWidth)}${quiet(prompt)}${snippetIn(hit, room)} ${quiet(tag)}`
  return isSelected ? inverse(row) : row
}

interface Below {
  hits: ShownHit[]
  /** The names that have only the letters. `selected` counts on through them. */
  scattered: LazyRows
  /** Negative while a name above is selected. */
  selected: number
  title: string
  note?: string
}

/** The hits under their heading, around the selected one. It scrolls no further than it must. */
export class HitList {
  #top = 0

  rows({ hits, scattered, selected, title, note }: Below, { width, height }: Size): string[] {
    const heading =
      height > 1
        ? [
            bold(fitted(title, width)) +
              dim(fitted(note ? ` · ${note}` : '', Math.max(0, width - title.length))),
          ]
        : []
    const room = height - heading.length
    const length = hits.length + (scattered.length && scattered.length + 1)
    const chosen = selected < hits.length ? selected : selected + 1
    this.#top = Math.max(0, chosen - room + 1, Math.min(this.#top, chosen, length - room))
    const longest = Math.max(0, ...hits.map((hit) => widthOf(fitted(labelOf(hit), width))))
    const labelWidth = Math.min(Math.max(14, longest + 2), Math.floor(width * 0.28))
    const rows = Array.from({ length: Math.min(room, length - this.#top) }, (_, row) => {
      const index = this.#top + row
      const hit = hits[index]
      if (hit) return rowOf(hit, index === chosen, width, labelWidth)
      if (index === hits.length) return bold(fitted('NAMES WITH THESE LETTERS', width))
      return scattered.rowAt(index - hits.length - 1, index === chosen)
    })
    return [...heading, ...rows]
  }
}
