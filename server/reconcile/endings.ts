// Whether what has ended was closed or lost.
import { amend } from '../model/amend.js'
import type { EndEvent } from '../model/observation.js'
import { mintId, type HerdrRecords } from '../model/records.js'
import { endedTogether, panesIn } from '../model/tree.js'
import type { HerdrPane } from '../model/workspace.js'
import { agentCutShort } from './conversations.js'

const burstSize = 3
const burstWindowMs = 2000
/** An exit this shortly before herdr goes away was part of the shutdown. */
export const shutdownWindowMs = 5000

/** The id of the loss that was unfolding at `at`, or of a new one. */
export function lossAt(next: HerdrRecords, at: number, withinMs = shutdownWindowMs): string {
  const run = next.run.number
  let loss = next.losses.at(-1)
  if (loss?.run !== run || loss.answer || at - loss.until > withinMs) {
    loss = { id: mintId(next, 'loss'), run, at, until: at }
    next.losses.push(loss)
  }
  loss.until = Math.max(loss.until, at)
  return loss.id
}

export function lose(pane: HerdrPane, lossId: string): void {
  amend(pane, {
    state: 'lost',
    lossId,
    program: pane.program ?? agentCutShort(pane, pane.ended?.at ?? 0),
  })
}

/** Panes of this run that nobody is known to have closed, oldest first. */
function possibleExits(next: HerdrRecords) {
  return panesIn(next.workspaces)
    .flatMap(({ pane }) => (pane.ended?.run === next.run.number ? [{ pane, ...pane.ended }] : []))
    .filter(({ cause }) => cause === 'exit' || cause === 'unknown')
    .sort((a, b) => a.at - b.at)
}

/** Events trail the snapshot that shows a pane gone, so they may explain an ending long after it. */
export function explainEndings(next: HerdrRecords, endEvents: Map<string, EndEvent>): void {
  for (const { workspace, tab, pane } of panesIn(next.workspaces)) {
    if (pane.ended?.run !== next.run.number) continue
    const containers = [tab, workspace].filter((container) => endedTogether(pane, container))
    const speakers = pane.ended.cause === 'unknown' ? [pane, ...containers] : [pane]
    const last = endEvents.get(workspace.herdrId)
    const wasRemoved = last?.cause === 'removal' && last.at - pane.ended.at <= shutdownWindowMs
    const event = wasRemoved ? last : speakers.map(({ herdrId }) => endEvents.get(herdrId)).find(Boolean)
    if (!event || pane.ended.cause === 'close') continue
    const cause = event.cause === 'exit' ? 'exit' : 'close'
    pane.ended = { ...pane.ended, cause, at: Math.min(pane.ended.at, event.at), heardAt: event.at }
    if (cause === 'close') amend(pane, { state: 'closed', lossId: undefined })
  }
}

/** Unexplained endings beside a burst join it at once: herdr may die before their events arrive. */
export function loseBursts(next: HerdrRecords): void {
  const endings = possibleExits(next)
  const exits = endings.filter(({ cause }) => cause === 'exit')
  const inBurst = new Set(
    exits.flatMap((first, index) => {
      const window = exits.slice(index, index + burstSize)
      return window.length === burstSize && window.every(({ at }) => at - first.at <= burstWindowMs)
        ? window
        : []
    }),
  )
  const burstTimes = [...inBurst].map(({ at }) => at)
  for (const ending of endings) {
    if (ending.pane.state === 'lost') continue
    const beside =
      ending.cause === 'unknown' && burstTimes.some((at) => Math.abs(at - ending.at) <= burstWindowMs)
    if (inBurst.has(ending) || beside) lose(ending.pane, lossAt(next, ending.at, burstWindowMs))
  }
}

/** The exits that herdr had not outlived by `at`. */
export function recentExits(records: HerdrRecords, at: number) {
  return possibleExits(records).filter(
    (exit) => exit.pane.state === 'closed' && at - exit.at <= shutdownWindowMs,
  )
}

export function loseShutdownExits(next: HerdrRecords): void {
  for (const { pane, at } of recentExits(next, next.run.seenAt)) lose(pane, lossAt(next, at))
}

/** A handoff looks like a stop until the new herdr shows the same processes. */
export function spareShutdownExits(next: HerdrRecords): void {
  for (const { pane, at } of possibleExits(next)) {
    if (next.run.seenAt - at <= shutdownWindowMs) amend(pane, { state: 'closed', lossId: undefined })
  }
  loseBursts(next)
}
