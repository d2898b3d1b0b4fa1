import type { Herdr } from '../../herdr/herdr.js'
import { shutdownWindowMs } from '../../model/exits.js'
import type { ObservedPane } from '../../model/observation.js'
import { openPartOf } from '../../model/open-part.js'
import type { HerdrRecords } from '../../model/records.js'
import { findRecord, isOpen, locatePane, openPanes, panesIn } from '../../model/tree.js'
import type { HerdrPane, HerdrWorkspace } from '../../model/workspace.js'
import { isAlive } from '../../platform/processes.js'
import { unsettledEndings } from '../../reconcile/endings.js'
import { hasNews } from '../../reconcile/pane-facts.js'
import type { HerdrPartition } from '../../store/partition.js'
import type { Recorder } from './recorder.js'

/** With one step a second, a round takes 3 s in a small session, 10 s at 100 panes, and longer beyond. */
const quickestRoundSteps = 3
const mostPanesPerStep = 10
/** The panes of several steps are read in one, since a read that follows another costs far less. */
const panesPerBurst = 50
/** For changes that no sweep shows and whose event was lost. */
const longestWithoutSnapshotMs = 60_000
/** An idle shell with the hook reports its own changes. It is read only in case a report is missed. */
const roundsApartForHooked = 30
const longestAgentRestMs = 60_000
/** What a hook reports is to be on disk within a second. */
const longestWaitAfterHookMs = 400

/** Finds what herdr sends no event for (a `cd`, a new program, a pane's name) without costly snapshots. */
export class Sweeper {
  readonly #herdr: Herdr
  readonly #partition: HerdrPartition
  readonly #recorder: Recorder
  readonly #onSeen: (pane: ObservedPane) => void
  /** Ids of the workspaces still to read in this round. */
  #round: string[] = []
  /** By terminal id. */
  readonly #agentReads = new Map<string, { pid: number; firstAt: number; at: number }>()
  /** What was last seen of a pane and agreed with its record. Comparing that again would be most of a sweep's work. */
  readonly #withoutNews = new WeakMap<HerdrPane, unknown[]>()
  #rounds = 0
  #panesAllowed = 0
  /** Worked out once per version of the records, which an idle session keeps for hours. */
  #summary?: { of: HerdrRecords; panes: number; endingToOutlive: number }

  constructor(
    herdr: Herdr,
    partition: HerdrPartition,
    recorder: Recorder,
    onSeen: (pane: ObservedPane) => void,
  ) {
    this.#herdr = herdr
    this.#partition = partition
    this.#recorder = recorder
    this.#onSeen = onSeen
  }

  async step(focused?: ObservedPane): Promise<void> {
    const records = this.#partition.records.data
    if (this.#summary?.of !== records) {
      const places = openPanes(records)
      const terminals = new Set(places.map(({ pane }) => pane.terminalId))
      for (const id of this.#agentReads.keys()) if (!terminals.has(id)) this.#agentReads.delete(id)
      const endingToOutlive = Math.min(...unsettledEndings(records, records.run.seenAt))
      this.#summary = {
        of: records,
        panes: places.length,
        endingToOutlive,
      }
    }
    const { panes, endingToOutlive } = this.#summary
    this.#panesAllowed =
      Math.min(this.#panesAllowed, 0) + Math.min(mostPanesPerStep, panes / quickestRoundSteps)

    if (focused) await this.#check(focused)
    if (this.#panesAllowed > 0) await this.#checkBurst()
    const dueAt = Math.min(
      endingToOutlive + shutdownWindowMs,
      this.#recorder.snapshotAt + longestWithoutSnapshotMs,
    )
    if (this.#recorder.isBehind || Date.now() > dueAt) this.#recorder.refreshSoon()
  }

  /** Reads a pane one last time as it goes out of sight. */
  async checkLeftPane(paneId: string): Promise<void> {
    const record = findRecord(this.#partition.records.data, paneId)?.record
    if (!record || !isOpen(record)) return
    const pane = await this.#herdr.pane(record.herdrId)
    if (pane) await this.#check(pane)
  }

  /** Reads a pane whose shell has reported a change, which its processes need not show. */
  async recheck(record: HerdrPane): Promise<void> {
    const pane = await this.#herdr.pane(record.herdrId)
    if (pane)
      await this.#recorder.foregrounds.read(pane).then(() => this.#check(pane, longestWaitAfterHookMs))
  }

  async #checkBurst(): Promise<void> {
    const { workspaces } = openPartOf(this.#partition.records.data)
    if (this.#round.length === 0) {
      this.#round = workspaces.map(({ id }) => id)
      this.#rounds += 1
    }
    const isDue = (pane: HerdrPane | ObservedPane) =>
      this.#rounds % roundsApartForHooked === 0 || !this.#recorder.foregrounds.lastOf(pane)?.hook?.isAtPrompt
    const due: HerdrWorkspace[] = []
    const floor = this.#panesAllowed - panesPerBurst
    while (this.#panesAllowed > floor && this.#round.length > 0) {
      const id = this.#round.shift()
      const places = panesIn(workspaces.filter((workspace) => workspace.id === id))
      this.#panesAllowed -= places.length
      const place = places.find(({ pane }) => isDue(pane))
      if (place) due.push(place.workspace)
    }

    // A list of a small session holds herdr up for less than a frame, and spares us a call for each workspace.
    const listsAll = due.length > 1 && panesIn(workspaces).length <= panesPerBurst
    const panes = listsAll ? await this.#herdr.panesOf() : []
    for (const { herdrId } of listsAll ? [] : due) panes.push(...(await this.#herdr.panesOf(herdrId)))
    if (panes.length !== panesIn(listsAll ? workspaces : due).length) this.#recorder.refreshSoon()
    await Promise.all(panes.filter(isDue).map((pane) => this.#check(pane)))
  }

  /**
   * An agent's processes never rest, yet its shell can start nothing while it runs, and herdr and `watchEnds` tell when
   * it goes. Its own start may still turn into another program, so the time between two readings doubles.
   */
  #hasSettledAgent(pane: ObservedPane): boolean {
    const { program, otherJobs } = this.#recorder.foregrounds.lastOf(pane) ?? {}
    if (!program?.pid || !program.agent || program.agent !== pane.agent || otherJobs) return false
    const [known, at] = [this.#agentReads.get(pane.terminalId), performance.now()]
    const { firstAt, at: lastAt } = known?.pid === program.pid ? known : { firstAt: at, at }
    if (at - lastAt < Math.min(lastAt - firstAt, longestAgentRestMs) && isAlive(program.pid)) return true
    this.#agentReads.set(pane.terminalId, { pid: program.pid, firstAt, at })
    return false
  }

  async #check(pane: ObservedPane, longestWaitMs?: number): Promise<void> {
    this.#onSeen(pane)
    const { foregrounds } = this.#recorder
    const foreground = this.#hasSettledAgent(pane)
      ? foregrounds.lastOf(pane)
      : await foregrounds.readIfChanged(pane)
    const known = locatePane(this.#partition.records.data, pane.herdrId)?.pane
    const { terminalId, label, reportedCwd, foregroundCwd, agentSession } = pane
    const seen = [foreground, terminalId, label, reportedCwd, foregroundCwd, agentSession?.sessionId]
    if (known && this.#withoutNews.get(known)?.every((fact, index) => fact === seen[index])) return
    if (known && !hasNews(known, { ...pane, foreground })) this.#withoutNews.set(known, seen)
    else this.#recorder.refreshSoon(longestWaitMs)
  }
}
