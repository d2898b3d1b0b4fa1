// Follows each agent of one herdr from turn to turn, and stores what the user has to see.
import { isDeepStrictEqual } from 'node:util'
import type { Transcript } from '../../agents/messages.js'
import type { Transcripts } from '../../agents/transcripts.js'
import type { Conversation } from '../../model/conversation.js'
import { openPane } from '../../model/tree.js'
import { endsByReading, isSameSubject, withItem, withoutItems } from '../../model/unread.js'
import type { FollowedTurn, Unread } from '../../model/unread.js'
import { ProcessTree } from '../../platform/process-tree.js'
import type { StatusChange } from '../../sessions/agent-watcher.js'
import type { Session } from '../../sessions/session.js'
import { Task } from '../../timing/task.js'
import { judge, type AgentLook, type Story } from './judge.js'
import { conversationIn, paneOf, subjectIn } from './subjects.js'

/** A status that has lasted this long is no flicker. */
const lastingMs = 600
/** An agent's start is over once it has rested this long, or at the latest after the second. */
const [steadyRestMs, longestStartMs] = [2000, 10_000]
/** After a change of status. A transcript is written a moment before it or after it. */
const lookAfterMs = [lastingMs, steadyRestMs, longestStartMs]

/** `ps` gives a process's age in whole seconds, so its start may be this much earlier. */
const ageStepMs = 1000

/** What this session has seen of one process. */
interface AgentSighting {
  status: string
  since: number
  firstSeenAt: number
  isSteady: boolean
  hasWorkedUnseen: boolean
}

const isResting = (status?: string) => status === 'idle' || status === 'done'

function hasSettled({ status, since, firstSeenAt, isSteady }: AgentSighting, now: number): boolean {
  const isRested = status !== 'working' && status !== 'unknown' && now - since >= steadyRestMs
  return isSteady || isRested || now - firstSeenAt >= longestStartMs
}

/** A look-up gives the same object while the files are unchanged, so an idle agent needs no worker. */
const stories = new WeakMap<Transcript, Story | undefined>()

/** Nothing if the transcript cannot tell. One that is not there yet has no messages. */
async function storyOf(transcripts: Transcripts, conversation?: Conversation): Promise<Story | undefined> {
  const transcript =
    conversation && transcripts.canRead(conversation) && (await transcripts.find(conversation, true))
  if (transcript === 'missing') return { lastAt: 0, askedAt: 0, isAnswered: false }
  if (!transcript || transcript === 'unknown') return undefined
  if (!stories.has(transcript)) stories.set(transcript, await endOf(transcripts, transcript))
  return stories.get(transcript)
}

async function endOf(transcripts: Transcripts, transcript: Transcript): Promise<Story | undefined> {
  const page = await transcripts.page(transcript, { limit: 1, withTools: true })
  if ('problem' in page || transcript.givesNothing) return undefined
  const { at, speaker, tools } = page.messages.at(-1) ?? { at: 0 }
  if (at === undefined) return undefined
  return {
    lastAt: at,
    askedAt: transcript.lastExchange.user?.at ?? 0,
    isAnswered: speaker === 'agent' && !tools,
  }
}

function withVerdict(unread: Unread, before: FollowedTurn, look: AgentLook): Unread {
  const { turn, begins, isOutdated } = judge(before, look)
  const { paneId, transcriptId } = before
  const isGone = look.status === undefined
  const ended = withoutItems(unread, (item) => {
    if (!isSameSubject(item, before)) return false
    if (item.state === 'waiting') return isGone || turn.phase !== 'waiting'
    return item.since < (look.story?.askedAt ?? 0) || (endsByReading(item) && Boolean(isOutdated))
  })
  const { items } = begins ? withItem(ended, { paneId, transcriptId, ...begins }) : ended
  const next = {
    ...unread,
    // A conversation takes its state along to the pane that resumes it.
    items: items.map((item) =>
      transcriptId && item.transcriptId === transcriptId ? { ...item, paneId } : item,
    ),
    turns: [
      ...unread.turns.filter((each) => each.paneId !== paneId),
      ...(isGone ? [] : [{ ...before, ...turn }]),
    ].sort((a, b) => a.paneId.localeCompare(b.paneId)),
  }
  return isDeepStrictEqual(JSON.parse(JSON.stringify(next)), JSON.parse(JSON.stringify(unread)))
    ? unread
    : next
}

export class TurnFollower {
  readonly #sightings = new Map<string, AgentSighting>()
  /** By pane, the times at which it is to be looked at. */
  readonly #due = new Map<string, number[]>()
  readonly #looking = new Task(() => this.#lookAtWhatIsDue(), { retries: true })

  constructor(
    private readonly session: Session,
    private readonly transcripts: Transcripts,
  ) {
    session.agents.on('status', (change) => this.#noteStatus(change))
    // A turn can be over before herdr has seen it begin.
    session.on('printed', (paneId) => {
      if (isResting(this.#sightings.get(paneId)?.status) && !this.#due.has(paneId))
        this.#want(paneId, [lastingMs])
    })
    session.on('recorded', () => this.#noteRecords()).once('ended', this.#looking.stop)
    this.#noteRecords()
    this.#looking.request()
  }

  /** Resolves once what is due has been looked at. */
  catchUp(): Promise<void> {
    return this.#looking.run()
  }

  get #file() {
    return this.session.partition.unread
  }

  #noteStatus({ paneId, from, to: status, at }: StatusChange): void {
    const last = from === undefined ? undefined : this.#sightings.get(paneId)
    if (status === undefined) return void this.#sightings.delete(paneId)
    // A glance turns `done` into `idle`.
    if (last && from === 'done' && status === 'idle') return
    this.#sightings.set(paneId, {
      status,
      since: at,
      firstSeenAt: last?.firstSeenAt ?? at,
      isSteady: last !== undefined && hasSettled(last, at),
      hasWorkedUnseen: last !== undefined && hasSettled(last, at) && isResting(from) && isResting(status),
    })
    this.#want(paneId, [0, ...lookAfterMs.slice(0, last?.isSteady ? 1 : undefined)])
  }

  /** An agent has gone, or is in another conversation. */
  #noteRecords(): void {
    for (const { paneId, pid, transcriptId } of this.#file.data.turns) {
      const pane = openPane(this.session.partition.records.data, paneId)
      if (!pane?.program?.agent || pane.program.pid !== pid || subjectIn(pane).transcriptId !== transcriptId)
        this.#want(paneId, [0])
    }
  }

  #want(paneId: string, delaysMs: number[]): void {
    this.#due.set(
      paneId,
      [...delaysMs.map((ms) => Date.now() + ms), ...(this.#due.get(paneId) ?? [])].slice(0, 8),
    )
    this.#looking.request()
  }

  async #lookAtWhatIsDue(): Promise<void> {
    const now = Date.now()
    if (this.#file.data.begunAt === undefined)
      await this.#file.commit((unread) => ({ ...unread, begunAt: this.session.startedAt }))
    let processes: Promise<ProcessTree | undefined> | undefined
    const startOf = async (pid?: number) =>
      (await (processes ??= ProcessTree.read().catch(() => undefined)))?.get(pid)?.startedAt ?? now
    for (const [paneId, times] of [...this.#due]) {
      if (times.every((at) => at > now) || this.#looking.isStopped) continue
      await this.#lookAt(paneId, startOf)
      const left = this.#due.get(paneId)?.filter((at) => at > now || !times.includes(at)) ?? []
      if (left.length > 0) this.#due.set(paneId, left)
      else this.#due.delete(paneId)
    }
    if (this.#due.size > 0) this.#looking.request(Math.min(...[...this.#due.values()].flat()) - Date.now())
  }

  async #lookAt(paneId: string, startOf: (pid?: number) => Promise<number>): Promise<void> {
    const { records } = this.session.partition
    const followed = () => this.#file.data.turns.find((turn) => turn.paneId === paneId)
    const pane = openPane(records.data, paneId)
    const { agent, pid } = pane?.program ?? {}
    const earlier = followed()
    if (earlier && (!agent || earlier.pid !== pid)) await this.#judge(earlier, undefined)
    const sighting = this.#sightings.get(paneId)
    if (!pane || !agent || !sighting) return
    const known = followed() ?? {
      phase: 'resting' as const,
      // What a resumed agent said before its start is no news.
      knownUpTo: Math.max(this.#file.data.begunAt ?? 0, (await startOf(pid)) - ageStepMs),
    }
    await this.#judge({ ...known, ...subjectIn(pane), pid }, sighting)
  }

  async #judge(turn: FollowedTurn, sighting: AgentSighting | undefined): Promise<void> {
    const { records } = this.session.partition
    const pane = paneOf(records.data, turn)
    const story = await storyOf(this.transcripts, conversationIn(pane, turn))
    const now = Date.now()
    const { status, since = pane?.ended?.at ?? now, hasWorkedUnseen = false } = sighting ?? {}
    const look = {
      ...{ status, since, hasWorkedUnseen, story },
      hasLasted: now - since >= lastingMs,
      isSteady: sighting !== undefined && hasSettled(sighting, now),
      isFocused: this.session.focus.latest?.paneId === turn.paneId,
    }
    // A newer status brings a look of its own, and a pane that has been forgotten keeps no state.
    if (sighting && sighting !== this.#sightings.get(turn.paneId)) return
    await this.#file.commit((unread) =>
      paneOf(records.data, turn)
        ? withVerdict(unread, turn, look)
        : { ...unread, turns: unread.turns.filter(({ paneId }) => paneId !== turn.paneId) },
    )
    if (sighting && look.hasLasted) sighting.hasWorkedUnseen = false
  }
}
