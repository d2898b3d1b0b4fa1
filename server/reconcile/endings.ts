// Whether what has ended was closed or lost. While herdr lives on, it is closed.
import { amend } from '../model/amend.js'
import { mayHaveExited, shutdownWindowMs } from '../model/exits.js'
import type { EndEvent } from '../model/observation.js'
import { mintId, type HerdrRecords } from '../model/records.js'
import { endedTogether, isOfThisStart, openPanes, panesIn } from '../model/tree.js'
import { indexedByEnded } from '../model/versions.js'
import type { HerdrPane } from '../model/workspace.js'
import { lackAfterSlowClose, lackCutShort, slowestCloseMs } from './cut-off.js'
import { jobsCutShort } from './jobs.js'

/** The id of the loss that was unfolding at `at`, or of a new one. */
export function lossAt(next: HerdrRecords, at: number): string {
  const run = next.run.number
  let loss = next.losses.at(-1)
  if (loss?.run !== run || loss.answer || at - loss.until > shutdownWindowMs) {
    loss = { id: mintId(next, 'loss'), run, at, until: at }
    next.losses.push(loss)
  }
  loss.until = Math.max(loss.until, at)
  return loss.id
}

export function lose(pane: HerdrPane, lossId: string, stoppedAt: number): void {
  amend(pane, { state: 'lost', lossId })
  lackCutShort(pane, stoppedAt)
}

/** Events trail the snapshot that shows a pane gone, so they may explain an ending long after it. */
export function explainEndings(next: HerdrRecords, endEvents: Map<string, EndEvent>): void {
  for (const { workspace, tab, pane } of panesIn(next.workspaces)) {
    if (pane.ended?.run !== next.run.number) continue
    const containers = [tab, workspace].filter((container) => endedTogether(pane, container))
    const speakers = pane.ended.cause === 'unknown' ? [pane, ...containers] : [pane]
    const last = endEvents.get(workspace.herdrId)
    const wasRemoved = last?.cause === 'removal' && last.at - pane.ended.at <= slowestCloseMs
    const event = wasRemoved ? last : speakers.map(({ herdrId }) => endEvents.get(herdrId)).find(Boolean)
    if (!event || pane.ended.cause === 'close') continue
    const cause = event.cause === 'exit' ? 'exit' : 'close'
    pane.ended = { ...pane.ended, cause, at: Math.min(pane.ended.at, event.at), heardAt: event.at }
    if (cause !== 'close') continue
    amend(pane, { state: 'closed', lossId: undefined })
    lackAfterSlowClose(pane, pane.ended.at)
  }
}

/** The ids of the open panes that these events report as closed. */
export function reportedClosed(records: HerdrRecords, endEvents: Map<string, EndEvent>): string[] {
  return openPanes(records).flatMap(({ workspace, tab, pane }) => {
    const event = [pane, tab, workspace].map(({ herdrId }) => endEvents.get(herdrId)).find(Boolean)
    const wasRemoved = endEvents.get(workspace.herdrId)?.cause === 'removal'
    return wasRemoved || event?.cause === 'close' ? pane.id : []
  })
}

/** The panes that have ended, since herdr last started, without being closed. The oldest first. */
export const exitsOfThisStart = indexedByEnded((records: HerdrRecords) =>
  panesIn(records.workspaces, (pane) => mayHaveExited(pane) && isOfThisStart(records, pane))
    .map((place) => ({ ...place, at: place.pane.ended?.at ?? 0 }))
    .sort((a, b) => a.at - b.at),
)

/** The panes that may have exited in a shutdown that stopped herdr at `stoppedAt`, oldest first. */
export function exitsBefore(records: HerdrRecords, stoppedAt: number) {
  const exits = exitsOfThisStart(records)
  return exits.slice(exits.findLastIndex(({ at }) => stoppedAt - at > shutdownWindowMs) + 1)
}

/** The times of the endings, of panes and of programs, that a stop at `at` would turn into losses. */
export function unsettledEndings(records: HerdrRecords, at: number): number[] {
  return [
    ...exitsBefore(records, at).flatMap((exit) => (exit.pane.state === 'closed' ? exit.at : [])),
    ...openPanes(records).flatMap(({ pane }) => jobsCutShort(pane, at).flatMap((job) => job.at ?? [])),
  ]
}

export function loseShutdownExits(next: HerdrRecords): void {
  for (const { pane, at } of exitsBefore(next, next.run.seenAt))
    if (pane.state === 'closed') lose(pane, lossAt(next, at), next.run.seenAt)
}

/** A handoff looks like a stop until the new herdr shows the same processes. */
export function spareShutdownExits(next: HerdrRecords): void {
  for (const { pane } of exitsBefore(next, next.run.seenAt))
    amend(pane, { state: 'closed', lossId: undefined })
}
