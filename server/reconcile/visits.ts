import type { Observation } from '../model/observation.js'
import type { HerdrRecords } from '../model/records.js'
import { isOpen, openPanes, panesIn } from '../model/tree.js'

/** Takes the focus from the visits, since a snapshot says nothing of what has ended. */
export function rememberVisits(next: HerdrRecords, { visits, previousAt = 0 }: Observation): void {
  if (visits.length === 0) return
  const places = new Map(panesIn(next.workspaces).map((place) => [place.pane.id, place]))
  for (const visit of visits) {
    const place = places.get(visit.paneId)
    // A short visit may be confirmed only after its pane has ended.
    delete place?.pane.unvisitedSince
    // A visit from before the previous snapshot would undo the newer focus that it found.
    if (!place || !isOpen(place.pane) || visit.at <= previousAt) continue
    place.workspace.activeTabId = place.tab.id
    place.tab.focusedPaneId = place.pane.id
  }
}

/** Starts the clock for each new pane, unless its age is unknown or the user has asked to have it back. */
export function markUnvisited(previous: HerdrRecords, next: HerdrRecords, observation: Observation): void {
  const wasOpen = new Set(openPanes(previous).map(({ pane }) => pane.id))
  const restoredTabs = (previous.pending?.restores ?? []).flatMap(({ tabs }) => tabs)
  const restored = new Set(restoredTabs.flatMap(({ panes }) => panes.map(({ id }) => id)))
  for (const { pane } of openPanes(next)) {
    const isNew = !wasOpen.has(pane.id)
    if (isNew)
      pane.unvisitedSince = observation.previousAt && !restored.has(pane.id) ? observation.at : undefined
    if (pane.herdrId === observation.focusedHerdrPaneId) delete pane.unvisitedSince
  }
}
