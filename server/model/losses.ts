import { agentCutShort } from './bindings.js'
import { holdsDraft } from './edits.js'
import type { EndEvent } from './observation.js'
import { mintId, type AnyRecord, type Loss, type Pane, type Records } from './records.js'
import { endedTogether, everyRecord, isOpen, panesIn, type PanePlace } from './tree.js'

const burstSize = 3
const burstWindowMs = 2000
/** An exit this shortly before herdr goes away was part of the shutdown. */
export const shutdownWindowMs = 5000

/** The id of the incident that was unfolding at `at`, or of a new one. */
export function lossAt(next: Records, at: number, withinMs = shutdownWindowMs): string {
  const run = next.run.number
  let loss = next.losses.at(-1)
  if (loss?.run !== run || loss.answer || at - loss.until > withinMs) {
    loss = { id: mintId(next, 'loss'), run, at, until: at }
    next.losses.push(loss)
  }
  loss.until = Math.max(loss.until, at)
  return loss.id
}

/** A pane is part of a loss by having ended in it, or by having been interrupted. */
const lossIdOf = (pane: Pane) => (isOpen(pane) ? pane.interrupted : pane)?.lossId

export function panesOfLoss(records: Records, { id }: Loss): PanePlace[] {
  return panesIn(records.workspaces).filter(({ pane }) => lossIdOf(pane) === id)
}

export function lose(pane: Pane, lossId: string): void {
  Object.assign(pane, {
    state: 'lost',
    lossId,
    program: pane.program ?? agentCutShort(pane, pane.ended?.at ?? 0),
  })
}

/** Panes of this run that nobody is known to have closed, oldest first. */
function possibleExits(next: Records) {
  return panesIn(next.workspaces)
    .flatMap(({ pane }) => (pane.ended?.run === next.run.number ? [{ pane, ...pane.ended }] : []))
    .filter(({ cause }) => cause === 'exit' || cause === 'unknown')
    .sort((a, b) => a.at - b.at)
}

/** Events trail the snapshot that shows a pane gone, so they may explain an ending long after it. */
export function explainEndings(next: Records, endEvents: Map<string, EndEvent>): void {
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
    if (cause === 'close') Object.assign(pane, { state: 'closed', lossId: undefined })
  }
}

/** Unexplained endings beside a burst join it at once: herdr may die before their events arrive. */
export function loseBursts(next: Records): void {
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
export function recentExits(records: Records, at: number) {
  return possibleExits(records).filter(
    (exit) => exit.pane.state === 'closed' && at - exit.at <= shutdownWindowMs,
  )
}

export function loseShutdownExits(next: Records): void {
  for (const { pane, at } of recentExits(next, next.run.seenAt)) lose(pane, lossAt(next, at))
}

/** A handoff looks like a stop until the new herdr shows the same processes. */
export function spareShutdownExits(next: Records): void {
  for (const { pane, at } of possibleExits(next)) {
    if (next.run.seenAt - at <= shutdownWindowMs) Object.assign(pane, { state: 'closed', lossId: undefined })
  }
  loseBursts(next)
}

/** An ended container shares the fate of the panes that ended with it, and a loss lasts while it holds something. */
export function alignContainers(next: Records): void {
  const follow = (container: AnyRecord, children: AnyRecord[]) => {
    if (isOpen(container)) return
    const together = children.filter((child) => endedTogether(child, container))
    const decisive = together.find(({ state }) => state === 'lost') ?? together[0]
    const { state, lossId, ended } = decisive ?? { state: 'closed', ended: container.ended }
    Object.assign(container, { state, lossId, ended })
  }
  for (const workspace of next.workspaces) {
    workspace.tabs = workspace.tabs.filter((tab) => tab.panes.length > 0)
    for (const tab of workspace.tabs) follow(tab, tab.panes)
    follow(workspace, workspace.tabs)
  }
  next.workspaces = next.workspaces.filter((workspace) => workspace.tabs.length > 0 || holdsDraft(workspace))

  const records = everyRecord(next).map(({ record }) => record)
  const open = new Set(records.filter(isOpen).map(({ id }) => id))
  for (const record of records)
    if (record.candidateId && !open.has(record.candidateId)) delete record.candidateId
  const held = new Set(panesIn(next.workspaces).map(({ pane }) => lossIdOf(pane)))
  next.losses = next.losses.filter(({ id }) => held.has(id))
}
