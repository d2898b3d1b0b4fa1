// "Nothing matches" and "could not look" are different answers.
import type { Context } from '../../http/context.js'
import { pathLabel } from '../../model/labels.js'
import { findRecord } from '../../model/tree.js'
import type { Query } from '../../search/text/query.js'
import { panesFor } from './filters.js'
import type { Sources } from './finders.js'
import type { Hit } from './schemas.js'

const mostNamed = 3

/** Names the panes whose output has a gap, if what was sought may have been in it. */
export async function gapNotes(context: Context, output: Sources['output'], query: Query, hits: Hit[]) {
  const found = hits.filter(({ partial }) => !partial)
  const commands = found.filter(({ kind }) => kind === 'command')
  if (found.length > commands.length) return []
  // Where commands have the words, it is their output that the user would miss.
  const paneIds = (commands.length > 0 ? commands : panesFor(context, query))?.map(({ paneId }) => paneId)
  const labels = (await output.withGaps().catch(() => [])).flatMap(({ uid, paneId }) => {
    const records = context.catalog.find(uid)?.records.data
    const place = records && (paneIds?.includes(paneId) ?? true) ? findRecord(records, paneId) : undefined
    if (place?.kind !== 'pane' || (place.record.ended?.at ?? Infinity) < query.since) return []
    return pathLabel({ workspace: place.workspace, tab: place.tab, pane: place.record }, 'pane')
  })
  if (labels.length === 0) return []
  const others = labels.length > mostNamed ? ` and ${labels.length - mostNamed} more` : ''
  const named = labels.slice(-mostNamed).reverse().join(', ') + others
  return [`The output of ${named} has a gap that could not be searched: it printed too much or too fast.`]
}
