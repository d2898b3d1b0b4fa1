// What the two places for output, memory and the disk, have in common.
import type { Masked } from '../../common/secrets.js'
import type { PaneKey } from './tables/commands.js'
import type { Excerpt } from './text/excerpt.js'
import type { Query } from './text/query.js'
import type { Rank } from './text/ranking.js'

export const mostLinesPerPane = 5000

/** A pane is one hit. Only an exact search for the newest gives its lines, and then so few that no pane hides the others. */
export const givesLines = ({ phrases, sort }: Query) => sort === 'newest' && phrases[0]?.role === 'exact'
export const mostHitsPerPane = 5

/** A pane's output changes by losing its last lines, which were still on screen, and gaining others. */
export interface OutputChange {
  dropped: number
  lines: Masked[]
  at: number
  /** Search finds what these lines say elsewhere, and leaves them out. */
  isRepeat?: boolean
}

/** Cuts a change where its lines begin or cease to be repeats, or get another time. Without `times` they are of now. */
export function runsOf(
  { dropped, lines }: Omit<OutputChange, 'at'>,
  areRepeats: boolean[],
  times?: number[],
): OutputChange[] {
  const now = Date.now()
  const runs: OutputChange[] = dropped > 0 ? [{ dropped, lines: [], at: now }] : []
  for (const [index, line] of lines.entries()) {
    const [at, isRepeat, last] = [times?.[index] ?? now, areRepeats[index], runs.at(-1)]
    if (last?.at === at && last.isRepeat === isRepeat) last.lines.push(line)
    else runs.push({ dropped: 0, lines: [line], at, isRepeat })
  }
  return runs
}

export type OutputHit = PaneKey & Excerpt & Rank & { at: number }

export const paneKeyText = ({ uid, paneId }: PaneKey) => `${uid} ${paneId}`
