// herdr saves a pane whose shell has just died under the directory that the pane began in, and restores it there.
import { shutdownWindowMs } from '../model/exits.js'
import { observedPanes, type Observation } from '../model/observation.js'
import type { HerdrRecords } from '../model/records.js'
import { isOfThisStart, openPanes, panesIn } from '../model/tree.js'

/** A new terminal is taken to have begun where it is first seen, until its event says otherwise. */
export function noteStartDirectories(
  previous: HerdrRecords,
  next: HerdrRecords,
  observation: Observation,
): void {
  const terminals = new Map(openPanes(previous).map(({ pane }) => [pane.id, pane.terminalId]))
  const observed = new Map(observedPanes(observation.workspaces).map((pane) => [pane.terminalId, pane]))
  for (const { pane } of openPanes(next)) {
    const mayBeOld = !observation.previousAt && !terminals.has(pane.id)
    if (terminals.get(pane.id) !== pane.terminalId)
      pane.startCwd = mayBeOld ? undefined : observed.get(pane.terminalId)?.reportedCwd
    pane.startCwd = observation.startCwds.get(pane.terminalId) ?? pane.startCwd
  }
}

/** For a pane that began unwatched. A session file from when herdr was last seen means the same panes by its ids. */
export function inferStartDirectories(next: HerdrRecords, { restoredFrom }: Observation): void {
  if (!restoredFrom || Math.abs(restoredFrom.savedAt - next.run.seenAt) > shutdownWindowMs) return
  for (const { pane } of panesIn(next.workspaces)) {
    if (pane.state !== 'closed' && isOfThisStart(next, pane))
      pane.startCwd ??= restoredFrom.cwds.get(pane.herdrId)
  }
}
