import { EventEmitter } from 'node:events'
import { isDeepStrictEqual } from 'node:util'
import type { Herdr } from '../herdr/herdr.js'
import { asHeld } from '../model/conversation.js'
import type { ObservedPane } from '../model/observation.js'
import type { HerdrRecords } from '../model/records.js'
import { indexed, locatePane, openPanes } from '../model/tree.js'
import type { HerdrPartition } from '../store/partition.js'
import { paceMs } from '../timing/paces.js'
import { Task } from '../timing/task.js'
import type { Recorder } from './recording/recorder.js'

/** The statuses are herdr's. They are the same if the agent has been through others between two steps. */
export interface StatusChange {
  paneId: string
  agent: string
  /** None for a process that is seen for the first time. */
  from?: string
  /** None for one that has gone. */
  to?: string
  /** It happened between these two looks. */
  after: number
  at: number
}

interface Watched {
  agent: string
  pid?: number
  status: string
  observed: ObservedPane
}

const hasAgents = indexed((records: HerdrRecords) =>
  openPanes(records).some(({ pane }) => pane.program?.agent),
)

/**
 * Asks one herdr about its agents at each step, since no event tells of their statuses, conversations or names.
 * While one works it asks more often, because the end of that work is what the user waits for.
 */
export class AgentWatcher extends EventEmitter<{ status: [StatusChange] }> {
  /** The panes in which herdr saw an agent at the last step. */
  panes: ObservedPane[] = []
  /** By our id of the pane. */
  #watched = new Map<string, Watched>()
  #lookedAt = 0
  /** A failure between two steps is for the next step to report. */
  readonly #looking = new Task(() => this.#look(), { onFailure: () => undefined })

  constructor(
    private readonly herdr: Herdr,
    private readonly partition: HerdrPartition,
    private readonly recorder: Recorder,
  ) {
    super()
  }

  get isAnyWorking(): boolean {
    return this.panes.some(({ agentStatus }) => agentStatus === 'working')
  }

  /** herdr's record of the agent in a pane, as of the last step. */
  in(paneId: string): ObservedPane | undefined {
    return this.#watched.get(paneId)?.observed
  }

  step(): Promise<void> {
    return this.#looking.run()
  }

  async #look(): Promise<void> {
    const [after, askedAt] = [this.#lookedAt, Date.now()]
    this.panes = hasAgents(this.partition.records.data) ? await this.herdr.agentPanes() : []
    if (this.panes.some((pane) => this.#hasNews(pane))) await this.recorder.refresh()
    const earlier = this.#watched
    this.#watched = new Map()
    for (const observed of this.panes) {
      const { agent, agentStatus: status = 'unknown', herdrId } = observed
      const pane = locatePane(this.partition.records.data, herdrId)?.pane
      if (pane && agent) this.#watched.set(pane.id, { agent, pid: pane.program?.pid, status, observed })
    }
    this.#lookedAt = askedAt
    this.#announceChangesSince(earlier, after)
    if (this.isAnyWorking) this.#looking.request(paceMs('agentsAtWork'))
  }

  /** A new conversation, a new command to resume one, or a new name. */
  #hasNews({ herdrId, agentSession, resumeArgv, agentName }: ObservedPane): boolean {
    const { heldSession, program } = locatePane(this.partition.records.data, herdrId)?.pane ?? {}
    if (asHeld(agentSession) !== heldSession) return true
    if (!program?.agent) return false
    const hasNewCommand = resumeArgv !== undefined && !isDeepStrictEqual(resumeArgv, program.resumeArgv)
    return hasNewCommand || agentName !== (program.herdrName ?? '')
  }

  #announceChangesSince(earlier: Map<string, Watched>, after: number): void {
    const at = Date.now()
    for (const [paneId, { agent, pid, status }] of earlier) {
      const now = this.#watched.get(paneId)
      if (now?.agent === agent && now.pid === pid) continue
      earlier.delete(paneId)
      this.emit('status', { paneId, agent, from: status, after, at })
    }
    for (const [paneId, { agent, status, observed }] of this.#watched) {
      const before = earlier.get(paneId)
      if (before?.status !== status || before.observed.agentChanges !== observed.agentChanges)
        this.emit('status', { paneId, agent, from: before?.status, to: status, after, at })
    }
  }
}
