// A herdr that has no workspace opens one. If each of those were restored, every reboot would add one more.
import { amend } from '../../model/amend.js'
import { panesOfLoss } from '../../model/losses.js'
import type { HerdrRecords, Loss } from '../../model/records.js'
import { openPanes, panesIn, type PanePlace } from '../../model/tree.js'
import { visitedIds, type Visits } from '../../model/visits.js'

function isLoneShell({ workspace, tab, pane }: PanePlace): boolean {
  const isNamed = workspace.customLabel || tab.customLabel || pane.label
  const holds = pane.program ?? pane.toRun ?? pane.conversations ?? pane.tabKeys ?? workspace.documents?.[0]
  return !isNamed && !holds && panesIn([workspace]).length === 1
}

/** Counts a lost workspace as closed if the user was never in it, and it is one shell like a workspace that is open. */
export function closeUnusedWorkspaces(next: HerdrRecords, loss: Loss, visits: Visits): void {
  const visited = visitedIds(visits, next, 'workspace')
  const openFolders = openPanes(next).flatMap((place) => (isLoneShell(place) ? [place.pane.cwd] : []))
  for (const place of panesOfLoss(next, loss)) {
    const { workspace, pane } = place
    const isUnused = pane.state === 'lost' && isLoneShell(place) && !visited.includes(workspace.id)
    if (isUnused && openFolders.includes(pane.cwd)) amend(pane, { state: 'closed', lossId: undefined })
  }
}
