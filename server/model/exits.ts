// Panes that ended without being closed. herdr does not say whether one finished, was quit or was killed.
import type { ClosedEntry } from './closed.js'
import type { PanePlace } from './tree.js'
import type { Pane } from './workspace.js'

/** A shutdown ends programs and shells up to this long before it stops herdr. */
export const shutdownWindowMs = 30_000

const burstSize = 3
const burstWindowMs = 2000

/** An ending whose event has not arrived may be an exit too. */
export const mayHaveExited = ({ ended }: Pane) => ended?.cause === 'exit' || ended?.cause === 'unknown'

const isExit = ({ pane }: PanePlace) => mayHaveExited(pane)

/** The groups of entries whose panes were open together and exited together. */
export function burstsIn(entries: ClosedEntry[]): ClosedEntry[][] {
  const exits = entries.filter(({ places }) => places.every(isExit)).sort((a, b) => a.closedAt - b.closedAt)
  const series: ClosedEntry[][] = []
  for (const entry of exits) {
    const latest = series.at(-1)
    if (latest && continues(latest, entry)) latest.push(entry)
    else series.push([entry])
  }
  return series.filter((each) => each.length > 1 && isBurst(each))
}

/** A pane that opened after the first exit is no part of it, or a script's loop would be one endless burst. */
function continues(series: ClosedEntry[], { closedAt, places }: ClosedEntry): boolean {
  const [began = 0, latest = 0] = [series[0]?.closedAt, series.at(-1)?.closedAt]
  return closedAt - latest <= burstWindowMs && places.some(({ pane }) => (pane.unvisitedSince ?? 0) <= began)
}

function isBurst(series: ClosedEntry[]): boolean {
  const times = series.flatMap(({ closedAt, places }) =>
    places.filter(({ pane }) => pane.ended?.cause === 'exit').map(() => closedAt),
  )
  return times.some((at, index) => (times[index + burstSize - 1] ?? Infinity) - at <= burstWindowMs)
}

/** The statuses of a command that HUP, KILL or TERM ended. */
export const signalled = [129, 137, 143]
/** Many servers exit with 0 on TERM. What ran for less than this is taken for no server. */
export const shortestServerMs = 5000
