import type { Records } from '../../model/records.js'
import { findRecord, isOpen, type Kind } from '../../model/tree.js'
import type { Visit } from '../../model/visits.js'
import type { AnyRecord } from '../../model/workspace.js'

/**
 * Says whether the end of a pane, tab or workspace pushed the user to this visit, and which of the three.
 * herdr gives no cause, but after an end it always focuses a neighbour.
 */
export function endThatForced(records: Records, leftPaneId: string, visit: Visit): Kind | undefined {
  const left = findRecord(records, leftPaneId)
  if (!left?.tab || isOpen(left.record)) return undefined
  if (isOpen(left.tab)) return visit.tabId === left.tab.id ? 'pane' : undefined
  if (isOpen(left.workspace))
    return areNeighbours(left.workspace.tabs, left.tab.id, visit.tabId) ? 'tab' : undefined
  return areNeighbours(records.workspaces, left.workspace.id, visit.workspaceId) ? 'workspace' : undefined
}

function areNeighbours(siblings: AnyRecord[], endedId: string, landingId: string): boolean {
  const row = siblings.filter((record) => isOpen(record) || record.id === endedId || record.id === landingId)
  const ended = row.findIndex(({ id }) => id === endedId)
  return row[ended - 1]?.id === landingId || row[ended + 1]?.id === landingId
}
