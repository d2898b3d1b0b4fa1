import type { Action, App, Context } from '../../http/context.js'
import type { Resolve } from '../../http/ids.js'
import type { Subject } from '../../model/unread.js'
import { withoutItems } from '../../model/unread.js'
import type { CommandRow } from '../../search/tables/commands.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import { mention } from '../../sessions/notices.js'
import type { Session } from '../../sessions/session.js'
import type { ForgettingIntent } from '../../store/forgetting.js'
import type { Partition } from '../../store/partition.js'
import { withTimeout } from '../../timing/timeout.js'
import { noteFailure } from './failures.js'
import { TurnFollower } from './follow-turns.js'
import { followStoppedHerdrs } from './gone.js'
import { listHere } from './listing.js'
import { isMarked, mark, markAsRead, subjectsOf } from './marks.js'
import { nextAction, type GoTo } from './next.js'
import { Presence } from './presence.js'
import { unreadRoutes } from './routes.js'
import { summariseAfterRestore } from './summary.js'

interface UnreadMeans {
  resolve: Resolve
  goTo: GoTo
  journal: {
    on(event: 'written', listener: (commands: CommandRow[]) => void): unknown
    flush(): Promise<void>
  }
}

/** A herdr or a disk that is stalled must not keep back what is known. */
const longestStartMs = 4000
const longestLookMs = 1000
/** An editor may ask for the list at every change. */
const looksApartMs = 3000

async function forget({ catalog }: Context, { paneIds, conversations, commands }: ForgettingIntent) {
  const transcriptIds = conversations.map(transcriptIdOf)
  const goes = ({ paneId = '', transcriptId = '' }: Subject) =>
    paneIds.includes(paneId) || transcriptIds.includes(transcriptId)
  const ranIn = commands.flatMap((command) => command.paneIds)
  for (const { unread } of catalog.own())
    await unread.commit((stored) => {
      const kept = withoutItems(
        stored,
        (item) => goes(item) || (item.state === 'failed' && ranIn.includes(item.paneId ?? '')),
      )
      if (!kept.turns.some(goes)) return kept
      // An agent that runs on stays known as far as it was, or its last reply would be news again.
      const turns = kept.turns.filter(({ paneId }) => !paneIds.includes(paneId))
      return {
        ...kept,
        turns: turns.map((turn) => (goes(turn) ? { ...turn, transcriptId: undefined } : turn)),
      }
    })
}

/** Keeps what the user has yet to see, and returns the actions of its keys and this host's list. */
export function addUnread(app: App, context: Context, { resolve, goTo, journal }: UnreadMeans) {
  const { catalog, sessions, transcripts, forgetting, agents } = context
  const presences = new WeakMap<Session, Presence>()
  const followers = new WeakMap<Session, TurnFollower>()
  const stoppedHerdrs = followStoppedHerdrs(app, context)
  const firstLooks = new WeakMap<Session, Promise<void>>()
  const logFailure = (error: unknown) => app.log.warn(error)
  let failuresNoted: Promise<unknown> | undefined
  let start: Promise<unknown> | undefined
  const lookAtAll = async () => {
    await Promise.all(catalog.own().map(async (partition) => sessions.watcherOf(partition)?.connect()))
    await Promise.all([
      stoppedHerdrs.catchUp(),
      ...sessions.live().map(async (session) => firstLooks.get(session)),
    ])
    await journal.flush()
    await failuresNoted
  }
  /** The request that has started this server must not hear that nothing happened while none ran. */
  const untilKnown = () => (start ??= withTimeout(lookAtAll().catch(logFailure), longestStartMs))
  let lookedAt = -Infinity
  const untilCurrent = async () => {
    await untilKnown()
    if (performance.now() - lookedAt < looksApartMs) return
    lookedAt = performance.now()
    const looks = sessions.live().map(async (session) => followers.get(session)?.lookAtResting())
    await withTimeout(Promise.all(looks).catch(logFailure), longestLookMs)
  }

  unreadRoutes(app, context, resolve, untilCurrent)
  forgetting.register({ forget: (intent) => forget(context, intent) })

  sessions.on('attached', (session) => {
    const presence = new Presence(session, agents)
    const turns = new TurnFollower(session, transcripts, presence)
    const catchUp = () => session.agents.step().then(() => turns.catchUp())
    presences.set(session, presence)
    followers.set(session, turns)
    firstLooks.set(session, catchUp().catch(session.logFailure))
    summariseAfterRestore(context, session, catchUp)
  })
  journal.on('written', (commands) => {
    // A later line in its pane shows that a failure has been seen.
    const lastInPanes = new Map(commands.toSorted((a, b) => a.id - b.id).map((each) => [each.paneId, each]))
    const noted = [...lastInPanes.values()].map(async (command) => {
      const partition = catalog.find(command.uid ?? '')
      const session = partition && sessions.watcherOf(partition)?.session
      if (partition) await noteFailure(partition, command, agents, session && presences.get(session))
    })
    failuresNoted = Promise.all([failuresNoted, ...noted]).then(() => undefined, logFailure)
  })

  const toggleMark: Action = async ({ partition, herdr }, caller) => {
    const herdrPaneId = caller ?? (await herdr.focusedPane())?.herdrId ?? ''
    const subjects = subjectsOf(await resolve(partition.uid, herdrPaneId))
    const wasMarked = isMarked(partition, subjects)
    await (wasMarked ? markAsRead(partition, subjects) : mark(partition, subjects[0] ?? {}))
    // A popup would take the key with which the user moves on. The sidebar's count shows it too.
    await mention(herdr, `Marked as ${wasMarked ? 'read' : 'unread'}.`)
    return undefined
  }
  return {
    actions: { next: nextAction(context, goTo, { untilKnown, untilCurrent }), mark: toggleMark },
    list: (own?: Partition) => untilCurrent().then(() => listHere(context, own, resolve)),
  }
}
