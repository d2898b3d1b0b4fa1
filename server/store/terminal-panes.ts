import { findRecord } from '../model/tree.js'
import type { Catalog } from './catalog.js'

/** The herdr pane with this id, among the partitions of this host or of the mirrored `host`. */
export function terminalPaneOf(catalog: Catalog, id: string | undefined, host?: string) {
  for (const partition of id ? catalog.all() : []) {
    const { data } = partition.records
    const found = data.kind === 'herdr' && data.mirror?.host === host ? findRecord(data, id) : undefined
    if (found?.kind === 'pane')
      return { partition, workspace: found.workspace, tab: found.tab, pane: found.record }
  }
  return undefined
}
