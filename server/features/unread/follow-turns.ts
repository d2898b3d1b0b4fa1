// Follows each agent of one herdr from turn to turn, and stores what the user has to see.
import type { Transcripts } from '../../agents/transcripts.js'
import { isSameJson } from '../../model/json.js'
import { openPane, openPanes } from '../../model/tree.js'
import type { FollowedTurn } from '../../model/unread.js'
import { ProcessTree } from '../../platform/process-tree.js'
import type { StatusChange } from '../../sessions/agent-watcher.js'
import type { Session } from '../../sessions/session.js'
import { Task } from '../../timing/task.js'
import { endTurn } from './gone.js'
import { withVerdict } from './judge.js'
import type { Presence } from './presence.js'
import { storyOf } from './story.js'
import { conversationIn, paneOf, subjectIn } from './subjects.js'

/** A status that has lasted this long is no flicker. */
const lastingMs = 600
/** An agent's start is over once it has rested this long, or at the latest after the second. */
const [steadyRestMs, longestStartMs] = [2000, 10_000]
/** herdr takes up to this long to believe that an agent has stopped. */
const herdrsLagMs = 1000
/** `ps` gives a process's age in whole seconds, so its start may be this much earlier. */
const ageStepMs = 1000

/** What this session has seen of one process. */
interface AgentSighting {
  status: string
  since: number
  changedAfter?: number
  firstSeenAt: number
  isSteady: boolean
  hasWorkedUnseen: boolean
}

type FoundAgent = Pick<FollowedTurn, 'paneId' | 'transcriptId' | 'pid'> & { at: number }

/** `ps` may time out on a machine that has just booted, and without it a turn could pass for an old one. */
const readProcesses = (triesLeft = 3): Promise<ProcessTree | undefined> =>
  ProcessTree.read().catch(() => (triesLeft > 1 ? readProcesses(triesLeft - 1) : undefined))

const isResting = (status?: string) => status === 'idle' || status === 'done'

function hasSettled({ status, since, firstSeenAt, isSteady }: AgentSighting, now: number): boolean {
  const isRested = status !== 'working' && status !== 'unknown' && now - since >= steadyRestMs
  return isSteady || isRested || now - firstSeenAt >= longestStartMs
}

export class TurnFollower {
  readonly #sightings = new Map<string, AgentSighting>()
  /** The processes that this session has looked at, so that it knows when they went. */
  readonly #seenPids = new Set<number | undefined>()
  /** By pane, until their turns are stored. One may have gone again by then. */
  readonly #found = new Map<string, FoundAgent>()
  /** By pane, the times at which it is to be looked at. */
  readonly #due = new Map<string, number[]>()
  readonly #looking = new Task(() => this.#lookAtWhatIsDue(), { retries: true })

  constructor(
    private readonly session: Session,
    private readonly transcripts: Transcripts,
    private readonly presence: Presence,
  ) {
    session.agents.on('status', (change) => this.#noteStatus(change))
    // A turn can be over before herdr has seen it begin.
    session.on('printed', (paneId) => {
      const isDueSoon = this.#due.get(paneId)?.some((at) => at <= Date.now() + lastingMs)
      if (isResting(this.#sightings.get(paneId)?.status) && !isDueSoon) this.#want(paneId, [lastingMs])
    })
    session.on('recorded', () => this.#noteRecords()).once('ended', this.#looking.stop)
    this.#noteRecords()
    this.#looking.request()
  }

  /** Resolves once what is due has been looked at. */
  catchUp(): Promise<void> {
    return this.#looking.run()
  }

  /** Finds a turn that herdr has missed, in a pane whose output is read seldom or never. */
  lookAtResting(): Promise<void> {
    for (const [paneId, { status }] of this.#sightings) if (isResting(status)) this.#want(paneId, [0])
    return this.catchUp()
  }

  get #file() {
    return this.session.partition.unread
  }

  #noteStatus({ paneId, from, to: status, at, after }: StatusChange): void {
    const last = from === undefined ? undefined : this.#sightings.get(paneId)
    if (status === undefined) return void this.#sightings.delete(paneId)
    // A glance turns `done` into `idle`.
    if (last && from === 'done' && status === 'idle') return
    const isSteady = last !== undefined && hasSettled(last, at)
    this.#sightings.set(paneId, {
      status,
      since: at,
      changedAfter: isSteady ? after : undefined,
      firstSeenAt: last?.firstSeenAt ?? at,
      isSteady,
      hasWorkedUnseen: isSteady && isResting(from) && isResting(status),
    })
    // A transcript is written a moment before a change of status, or after it.
    this.#want(paneId, [0, lastingMs, ...(isSteady ? [] : [steadyRestMs]), ...(last ? [] : [longestStartMs])])
  }

  /** An agent has come or gone, or is in another conversation. */
  #noteRecords(): void {
    const { turns } = this.#file.data
    const running = openPanes(this.session.partition.records.data).filter(({ pane }) => pane.program?.agent)
    for (const { pane } of running) {
      const now = { ...subjectIn(pane), pid: pane.program?.pid }
      const turn = turns.find(({ paneId, pid }) => paneId === now.paneId && pid === now.pid)
      const found = this.#found.get(pane.id)
      if (!turn)
        this.#found.set(pane.id, { ...now, at: found && found.pid === now.pid ? found.at : Date.now() })
      if (!turn || turn.transcriptId !== now.transcriptId) this.#want(pane.id, [0])
    }
    for (const { paneId } of turns)
      if (!running.some(({ pane }) => pane.id === paneId)) this.#want(paneId, [0])
  }

  #want(paneId: string, delaysMs: number[]): void {
    const times = delaysMs.map((ms) => (ms === 0 ? 0 : Date.now() + ms))
    this.#due.set(paneId, [...new Set([...times, ...(this.#due.get(paneId) ?? [])])])
    this.#looking.request()
  }

  async #lookAtWhatIsDue(): Promise<void> {
    if (this.#file.data.begunAt === undefined)
      await this.#file.commit((unread) => ({ ...unread, begunAt: this.session.startedAt }))
    let processes: Promise<ProcessTree | undefined> | undefined
    const startOf = async (pid?: number) => (await (processes ??= readProcesses()))?.get(pid)?.startedAt
    const looks = [...this.#due].map(async ([paneId, times]) => {
      const later = times.filter((at) => at > Date.now())
      if (later.length === times.length || this.#looking.isStopped) return
      if (later.length > 0) this.#due.set(paneId, later)
      else this.#due.delete(paneId)
      await this.#lookAt(paneId, startOf).catch((error: unknown) => {
        this.#due.set(paneId, [0, ...(this.#due.get(paneId) ?? [])])
        throw error
      })
    })
    await Promise.allSettled(looks).then(() => Promise.all(looks))
    if (this.#due.size > 0) this.#looking.request(Math.min(...[...this.#due.values()].flat()) - Date.now())
  }

  async #lookAt(paneId: string, startOf: (pid?: number) => Promise<number | undefined>): Promise<void> {
    const { partition } = this.session
    const followed = () => this.#file.data.turns.find((turn) => turn.paneId === paneId)
    const endIfGone = async () => {
      const [turn, { agent, pid } = {}] = [followed(), openPane(partition.records.data, paneId)?.program]
      if (!turn || (agent && turn.pid === pid)) return void this.#seenPids.add(turn?.pid)
      const at = this.#seenPids.delete(turn.pid) ? Date.now() : undefined
      await endTurn(partition, this.transcripts, turn, { at, readUpTo: at && this.presence.readUpTo(paneId) })
    }
    await endIfGone()
    const found = this.#found.get(paneId)
    if (found && !followed()) {
      await this.#follow(found, await startOf(found.pid))
      this.#seenPids.add(found.pid)
      await endIfGone()
    }
    if (this.#found.get(paneId) === found) this.#found.delete(paneId)
    const [pane, sighting, turn] = [
      openPane(partition.records.data, paneId),
      this.#sightings.get(paneId),
      followed(),
    ]
    if (pane && sighting && turn && turn.pid === pane.program?.pid)
      await this.#judge({ ...turn, ...subjectIn(pane) }, sighting)
  }

  /** What a resumed agent said before its start is no news, nor what one that is back from Ctrl+Z said before that. */
  async #follow({ at, ...agent }: FoundAgent, startedAt = at): Promise<void> {
    const missedBy = at - longestStartMs
    await this.#file.commit((unread) => {
      const knownUpTo = Math.max(
        unread.begunAt ?? 0,
        startedAt - ageStepMs,
        missedBy > this.session.startedAt ? missedBy : 0,
      )
      return { ...unread, turns: [...unread.turns, { ...agent, phase: 'resting', knownUpTo }] }
    })
  }

  async #judge(turn: FollowedTurn, sighting: AgentSighting): Promise<void> {
    const { records } = this.session.partition
    // Taken before the transcript is read, so that a status which has lasted comes with all that led to it.
    const now = Date.now()
    const wasBusy = turn.phase !== 'resting' || sighting.hasWorkedUnseen
    // Only herdr can say that a rest has lasted: the next turn may have begun since it was asked.
    if (wasBusy && isResting(sighting.status) && now - sighting.since >= lastingMs)
      await this.session.agents.step().catch(this.session.logFailure)
    const story = await storyOf(this.transcripts, conversationIn(paneOf(records.data, turn), turn))
    const { since, changedAfter = since, firstSeenAt } = sighting
    const look = {
      ...sighting,
      story,
      hasLasted: now - since >= lastingMs,
      isSteady: hasSettled(sighting, now),
      isYoung: now - firstSeenAt < longestStartMs,
      wasWatched: this.presence.wasIn(turn.paneId, changedAfter - herdrsLagMs, since),
    }
    // A newer status brings a look of its own.
    if (sighting !== this.#sightings.get(turn.paneId)) return
    await this.#file.commit((unread) => {
      const next = withVerdict(unread, turn, { ...look, readUpTo: this.presence.readUpTo(turn.paneId) })
      return isSameJson(next, unread) || !paneOf(records.data, turn) ? unread : next
    })
    if (look.hasLasted) sighting.hasWorkedUnseen = false
  }
}
