// Keeps up with running agents: their sessions, transcripts, titles and names. No event tells of these, so an agent is
// checked when its process, conversation or status changes, and then ever less often.
import pLimit from 'p-limit'
import { counted } from '../../../common/text.js'
import { adapters } from '../../agents/adapters.js'
import { HerdrRefusal } from '../../herdr/errors.js'
import type { Context } from '../../http/context.js'
import { conversationOf } from '../../model/bindings.js'
import type { ObservedPane } from '../../model/observation.js'
import { openPane, openPanes } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { orIfUnknown } from '../../platform/outside/files.js'
import { mention } from '../../sessions/notices.js'
import type { Session } from '../../sessions/session.js'
import { paceMs } from '../../timing/paces.js'
import { Task } from '../../timing/task.js'
import { readProcessFile, readTranscript } from './agent-files.js'
import { findDaemonSession } from './daemon-sessions.js'

const [firstPauseMs, longestPauseMs] = [500, 600_000]
/** By then an agent has written what it had to. */
const routinePauseMs = 4000

interface Followed {
  pid?: number
  /** The conversations that retrace and herdr had for it at the last check. None once its status has changed. */
  state?: string
  dueAt: number
  pauseMs: number
  /** The last conversation in which it was seen to work. */
  workedIn?: string
  isNamed?: boolean
}

export function followAgents(context: Context, session: Session): void {
  const { transcripts } = context
  const { herdr, partition } = session
  /** By pane. */
  let followed = new Map<string, Followed>()
  let checked: { records?: object; nextDueAt: number } = { nextDueAt: 0 }

  const giveName = async (pane: HerdrPane, observed: ObservedPane | undefined, agent: Followed) => {
    const name = conversationOf(pane, pane.program)?.herdrName
    if (!name || agent.isNamed || observed?.agentName === undefined) return
    agent.isNamed = true
    if (observed.agentName) return
    await herdr.commands.nameAgent(pane.herdrId, name).catch((error: unknown) => {
      if (!(error instanceof HerdrRefusal)) throw error
    })
  }

  const check = async (pane: HerdrPane, agent: Followed) => {
    const observed = session.agents.in(pane.id)
    const conversationId = conversationOf(pane, pane.program)?.id
    if (observed?.agentStatus === 'working') agent.workedIn = conversationId
    await giveName(pane, observed, agent)
    const state = `${conversationId} ${pane.heldSession}`
    if (state === agent.state && Date.now() < agent.dueAt) return
    agent.pauseMs = state === agent.state ? Math.min(agent.pauseMs * 2, longestPauseMs) : firstPauseMs
    Object.assign(agent, { state, dueAt: Date.now() + agent.pauseMs })
    const isRoutine = agent.pauseMs >= routinePauseMs
    await readProcessFile(transcripts, partition, pane.id)
    await findDaemonSession(transcripts, session, pane.id, [], isRoutine)
    await readTranscript(
      context,
      partition,
      pane.id,
      conversationId !== undefined && agent.workedIn === conversationId,
      isRoutine,
    )
  }

  // Questions that are asked together cost far less. But two panes could claim one session of a daemon.
  const [together, alone] = [pLimit(10), pLimit(1)]
  const turnsOf = (pane?: HerdrPane) => (adapters.get(pane?.program?.agent ?? '')?.daemon ? alone : together)

  const checkAll = async () => {
    const [earlier, records] = [followed, partition.records.data]
    followed = new Map()
    for (const { pane } of openPanes(records)) {
      const { agent, pid } = pane.program ?? {}
      const known = earlier.get(pane.id)
      if (agent) followed.set(pane.id, known && known.pid === pid ? known : { pid, dueAt: 0, pauseMs: 0 })
    }
    const checks = [...followed].map(([paneId, agent]) =>
      turnsOf(openPane(records, paneId))(async () => {
        const pane = openPane(partition.records.data, paneId)
        if (pane) await check(pane, agent).catch(orIfUnknown(undefined)).catch(session.logFailure)
      }),
    )
    await Promise.all(checks)
    checked = { records, nextDueAt: Math.min(...[...followed.values()].map(({ dueAt }) => dueAt)) }
  }

  const checking = new Task(checkAll, { onFailure: session.logFailure })
  session.agents.on('status', ({ paneId }) => {
    const agent = followed.get(paneId)
    if (agent) agent.state = undefined
    checking.request()
  })
  session
    .on('recorded', () => checking.request())
    .on('stepped', () => {
      if (checked.records !== partition.records.data || Date.now() >= checked.nextDueAt) checking.request()
    })
    .once('ended', checking.stop)
}

/** Tells of agents that were resumed without part of their launch. */
export function announceBareResumes(session: Session): void {
  let toldUpTo = session.startedAt
  const untold = () =>
    openPanes(session.partition.records.data).filter(
      ({ pane }) => (pane.conversations?.[0]?.bareResume?.at ?? 0) > toldUpTo,
    )
  const tell = async () => {
    const { length } = untold()
    toldUpTo = Date.now()
    const message = `${counted(length, 'agent')} came back without an account, a wrapper or flags. See: retrace status`
    if (length > 0) await mention(session.herdr, message)
  }
  const telling = new Task(tell, { onFailure: session.logFailure })
  session.on('recorded', () => {
    if (untold().length > 0) telling.request(paceMs('bareResumeToast'))
  })
  session.once('ended', telling.stop)
}
