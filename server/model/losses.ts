import { agentCutShort } from './bindings.js'
import { holdsDraft } from './edits.js'
import type { Farewell } from './observation.js'
import { mintId, type AnyRecord, type Loss, type Pane, type Records } from './records.js'
import { endedTogether, everyRecord, isOpen, seatsIn, type Seat } from './tree.js'

const burstSize = 3
const burstWindowMs = 2000
/** An exit this shortly before herdr goes away was part of the shutdown. */
export const shutdownWindowMs = 5000

/** The id of the incident that was unfolding at `at`, or of a new one. */
export function incidentAt(draft: Records, at: number, withinMs = shutdownWindowMs): string {
  const run = draft.run.number
  let loss = draft.losses.at(-1)
  if (loss?.run !== run || loss.answer || at - loss.until > withinMs) {
    loss = { id: mintId(draft, 'loss'), run, at, until: at }
    draft.losses.push(loss)
  }
  loss.until = Math.max(loss.until, at)
  return loss.id
}

/** A pane is part of a loss by having ended in it, or by having been interrupted. */
const lossIdOf = (pane: Pane) => (isOpen(pane) ? pane.interrupted : pane)?.lossId

export function seatsOfLoss(records: Records, { id }: Loss): Seat[] {
  return seatsIn(records.workspaces).filter(({ pane }) => lossIdOf(pane) === id)
}

export function lose(pane: Pane, lossId: string): void {
  Object.assign(pane, {
    state: 'lost',
    lossId,
    program: pane.program ?? agentCutShort(pane, pane.ended?.at ?? 0),
  })
}

/** Panes of this run that nobody is known to have closed, oldest first. */
function possibleExits(draft: Records) {
  return seatsIn(draft.workspaces)
    .flatMap(({ pane }) => (pane.ended?.run === draft.run.number ? [{ pane, ...pane.ended }] : []))
    .filter(({ cause }) => cause === 'exit' || cause === 'unknown')
    .sort((a, b) => a.at - b.at)
}

/** Events trail the snapshot that shows a pane gone, so they may explain an ending long after it. */
export function explainEndings(draft: Records, farewells: Map<string, Farewell>): void {
  for (const { workspace, tab, pane } of seatsIn(draft.workspaces)) {
    if (pane.ended?.run !== draft.run.number) continue
    const containers = [tab, workspace].filter((container) => endedTogether(pane, container))
    const speakers = pane.ended.cause === 'unknown' ? [pane, ...containers] : [pane]
    const last = farewells.get(workspace.herdrId)
    const wasRemoved = last?.cause === 'removal' && last.at - pane.ended.at <= shutdownWindowMs
    const farewell = wasRemoved ? last : speakers.map(({ herdrId }) => farewells.get(herdrId)).find(Boolean)
    if (!farewell || pane.ended.cause === 'close') continue
    const cause = farewell.cause === 'exit' ? 'exit' : 'close'
    pane.ended = { ...pane.ended, cause, at: Math.min(pane.ended.at, farewell.at), heardAt: farewell.at }
    if (cause === 'close') Object.assign(pane, { state: 'closed', lossId: undefined })
  }
}

/** Unexplained endings beside a burst join it at once: herdr may die before their events arrive. */
export function loseBursts(draft: Records): void {
  const endings = possibleExits(draft)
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
    if (inBurst.has(ending) || beside) lose(ending.pane, incidentAt(draft, ending.at, burstWindowMs))
  }
}

/** The exits that herdr had not outlived by `at`. */
export function recentExits(records: Records, at: number) {
  return possibleExits(records).filter(
    (exit) => exit.pane.state === 'closed' && at - exit.at <= shutdownWindowMs,
  )
}

export function loseShutdownExits(draft: Records): void {
  for (const { pane, at } of recentExits(draft, draft.run.seenAt)) lose(pane, incidentAt(draft, at))
}

/** A handoff looks like a stop until the new herdr shows the same processes. */
export function spareShutdownExits(draft: Records): void {
  for (const { pane, at } of possibleExits(draft)) {
    if (draft.run.seenAt - at <= shutdownWindowMs) Object.assign(pane, { state: 'closed', lossId: undefined })
  }
  loseBursts(draft)
}

/** An ended container shares the fate of the panes that ended with it, and a loss lasts while it holds something. */
export function settleContainers(draft: Records): void {
  const follow = (container: AnyRecord, children: AnyRecord[]) => {
    if (isOpen(container)) return
    const together = children.filter((child) => endedTogether(child, container))
    const decisive = together.find(({ state }) => state === 'lost') ?? together[0]
    const { state, lossId, ended } = decisive ?? { state: 'closed', ended: container.ended }
    Object.assign(container, { state, lossId, ended })
  }
  for (const workspace of draft.workspaces) {
    workspace.tabs = workspace.tabs.filter((tab) => tab.panes.length > 0)
    for (const tab of workspace.tabs) follow(tab, tab.panes)
    follow(workspace, workspace.tabs)
  }
  draft.workspaces = draft.workspaces.filter(
    (workspace) => workspace.tabs.length > 0 || holdsDraft(workspace),
  )

  const records = everyRecord(draft).map(({ record }) => record)
  const open = new Set(records.filter(isOpen).map(({ id }) => id))
  for (const record of records)
    if (record.candidateId && !open.has(record.candidateId)) delete record.candidateId
  const held = new Set(seatsIn(draft.workspaces).map(({ pane }) => lossIdOf(pane)))
  draft.losses = draft.losses.filter(({ id }) => held.has(id))
}
