import type { Herdr } from '../../herdr/herdr.js'
import { shutdownWindowMs } from '../../model/exits.js'
import type { Foreground, ObservedPane } from '../../model/observation.js'
import { openPartOf } from '../../model/open-part.js'
import type { HerdrRecords } from '../../model/records.js'
import { findRecord, isOpen, locatePane, openPanes, panesIn, type HerdrPanePlace } from '../../model/tree.js'
import type { HerdrPane, HerdrWorkspace } from '../../model/workspace.js'
import { orIfUnknown } from '../../platform/outside/files.js'
import { hasThreads } from '../../platform/proc.js'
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

interface Look {
  foreground?: Foreground
  facts: unknown[]
  /** A later look has found the same. The facts of a first one may be older than its foreground. */
  isConfirmed?: boolean
  hasThreads?: boolean
}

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
  readonly #withoutNews = new WeakMap<HerdrPane, Look>()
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
    // A list of a small session holds herdr up for less than a frame, and spares us a call for each workspace.
    const isSmall = panesIn(workspaces).length <= panesPerBurst
    const spared = new Set<string>()
    const due = new Set<HerdrWorkspace>()
    const sort = async ({ workspace, pane }: HerdrPanePlace) =>
      this.#reportsItself(pane) || (!isSmall && (await this.#isStill(pane)))
        ? spared.add(pane.terminalId)
        : due.add(workspace)
    await Promise.all(this.#nextBurst(workspaces).map(sort))

    const panes: ObservedPane[] = []
    for (const workspace of isSmall && due.size > 1 ? [undefined] : due) {
      const listed = await this.#herdr.panesOf(workspace?.herdrId)
      if (listed.length !== panesIn(workspace ? [workspace] : workspaces).length) this.#recorder.refreshSoon()
      panes.push(...listed.filter(({ terminalId }) => !spared.has(terminalId)))
    }
    await Promise.all(panes.map((pane) => this.#check(pane)))
  }

  #nextBurst(workspaces: HerdrWorkspace[]): HerdrPanePlace[] {
    if (this.#round.length === 0) {
      this.#round = workspaces.map(({ id }) => id)
      this.#rounds += 1
    }
    const burst: HerdrPanePlace[] = []
    while (burst.length < panesPerBurst && this.#round.length > 0) {
      const next = this.#round.shift()
      burst.push(...panesIn(workspaces.filter(({ id }) => id === next)))
    }
    this.#panesAllowed -= burst.length
    return burst
  }

  #reportsItself(pane: HerdrPane): boolean {
    const { hook } = this.#recorder.foregrounds.lastOf(pane) ?? {}
    return this.#rounds % roundsApartForHooked !== 0 && hook?.isAtPrompt === true
  }

  /** Nothing has run in the pane since two looks agreed. Only its name can be new, which the next snapshot shows. */
  async #isStill(pane: HerdrPane): Promise<boolean> {
    const look = this.#withoutNews.get(pane)
    const { shellPid, program } = look?.foreground ?? {}
    if (!look?.isConfirmed || !shellPid || program?.agent || look.hasThreads) return false
    if (look.foreground !== (await this.#recorder.foregrounds.lastIfUnchanged(pane))) return false
    look.hasThreads ??= await hasThreads(shellPid).catch(orIfUnknown(true))
    return !look.hasThreads
  }

  /**
   * An agent's processes never rest, yet its shell can start nothing while it runs, and herdr and `watchEnds` tell when
   * it goes. Its own start may still turn into another program, so it is read again, ever less often.
   */
  #hasSettledAgent(pane: ObservedPane): boolean {
    const { program, otherJobs } = this.#recorder.foregrounds.lastOf(pane) ?? {}
    if (!program?.pid || !program.agent || program.agent !== pane.agent || otherJobs) return false
    const [known, at] = [this.#agentReads.get(pane.terminalId), performance.now()]
    const { firstAt, at: lastAt } = known?.pid === program.pid ? known : { firstAt: at, at }
    if (at - lastAt < Math.min(3 * (lastAt - firstAt), longestAgentRestMs) && isAlive(program.pid))
      return true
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
    const facts = [terminalId, label, reportedCwd, foregroundCwd, agentSession?.sessionId]
    const last = known && this.#withoutNews.get(known)
    if (last && last.foreground === foreground && last.facts.every((fact, index) => fact === facts[index]))
      last.isConfirmed = true
    else if (known && !hasNews(known, { ...pane, foreground }))
      this.#withoutNews.set(known, { foreground, facts })
    else this.#recorder.refreshSoon(longestWaitMs)
  }
}
