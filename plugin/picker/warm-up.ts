import { setImmediate as nextTurn } from 'node:timers/promises'
import { filters } from '../../common/picker/entries.js'
import { frameOf } from '../../common/picker/frame.js'
import { List } from '../../common/picker/list.js'
import type { Search } from './search.js'

const entriesPerTurn = 250
/** Between them they match whole and scattered, in every field, and with several words. */
const queries = ['e', 'es', 'a', 'ao', 's', 'se r', 'i', 'ie', 'o/', 'q']
const size = { width: 100, height: 30 }

/**
 * Builds the index and has V8 compile searching and drawing, while the user reads the first frame.
 * It works in short turns, so that a key that comes meanwhile waits for one at most.
 */
export async function warmUp(search: Search): Promise<void> {
  do await nextTurn()
  while (!search.indexMore(entriesPerTurn))
  for (const query of queries) {
    await nextTurn()
    const matches = Object.values(search.find(query, filters.all)).flat()
    await nextTurn()
    const view = { matches, selected: 0, query, beforeCursor: query, filter: 'all' as const }
    frameOf(view, new List(), { rows: () => [] }, size)
  }
}
