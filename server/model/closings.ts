// The closed entries in the order that they matter to the user, which the reopen key and retention follow.
import { closedEntries, type ClosedEntry } from './closed.js'
import { burstsIn } from './exits.js'
import type { Records } from './records.js'
import type { Pane } from './workspace.js'

/** What one press of the reopen key undoes: one entry, or a burst of exits. */
export interface Closing {
  entries: ClosedEntry[]
  isScripts: boolean
}

const longestScriptMs = 60_000

function isScriptsPane({ unvisitedSince, ended }: Pane): boolean {
  return unvisitedSince !== undefined && ended !== undefined && ended.at - unvisitedSince < longestScriptMs
}

/** The user's, newest first, and then those of scripts. */
export function closingsOf(records: Records): Closing[] {
  const listed = closedEntries(records)
  const bursts = new Map(burstsIn(listed).flatMap((burst) => burst.map((entry) => [entry, burst] as const)))
  const closings = [...new Set(listed.map((entry) => bursts.get(entry) ?? [entry]))].map((entries) => {
    const places = entries.flatMap(({ places }) => places)
    return { entries, isScripts: places.length > 0 && places.every(({ pane }) => isScriptsPane(pane)) }
  })
  return closings.sort((a, b) => +a.isScripts - +b.isScripts)
}
