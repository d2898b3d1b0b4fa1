import type { Action, App, Context } from '../../http/context.js'
import type { Resolve } from '../../http/ids.js'
import type { Subject } from '../../model/unread.js'
import { withoutItems } from '../../model/unread.js'
import type { CommandRow } from '../../search/tables/commands.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import type { Session } from '../../sessions/session.js'
import type { ForgettingIntent } from '../../store/forgetting.js'
import { noteFailure } from './failures.js'
import { TurnFollower } from './follow-turns.js'
import { isMarked, mark, markAsRead, subjectsOf } from './marks.js'
import { nextAction, type GoTo } from './next.js'
import { Presence } from './presence.js'
import { unreadRoutes } from './routes.js'
import { summariseAfterRestore } from './summary.js'

interface UnreadMeans {
  resolve: Resolve
  goTo: GoTo
  journal: { on(event: 'written', listener: (commands: CommandRow[]) => void): unknown }
}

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
      return kept.turns.some(goes) ? { ...kept, turns: kept.turns.filter((turn) => !goes(turn)) } : kept
    })
}

/** Keeps what the user has yet to see, and returns the actions of its keys. */
export function addUnread(app: App, context: Context, { resolve, goTo, journal }: UnreadMeans) {
  const { catalog, sessions, transcripts, forgetting } = context
  const presences = new WeakMap<Session, Presence>()
  unreadRoutes(app, context, resolve)
  forgetting.register({ forget: (intent) => forget(context, intent) })

  sessions.on('attached', (session) => {
    const turns = new TurnFollower(session, transcripts)
    presences.set(session, new Presence(session))
    summariseAfterRestore(context, session, () => turns.catchUp())
  })
  journal.on('written', (commands) => {
    // A later line in its pane shows that a failure has been seen.
    for (const command of new Map(
      commands.toSorted((a, b) => a.id - b.id).map((each) => [each.paneId, each]),
    ).values()) {
      const partition = catalog.find(command.uid ?? '')
      const session = partition && sessions.watcherOf(partition)?.session
      if (partition)
        noteFailure(partition, command, session && presences.get(session)).catch((error: unknown) =>
          app.log.warn(error),
        )
    }
  })

  const toggleMark: Action = async ({ partition, herdr }, caller) => {
    const herdrPaneId = caller ?? (await herdr.focusedPane())?.herdrId ?? ''
    const subjects = subjectsOf(await resolve(partition.uid, herdrPaneId))
    if (isMarked(partition, subjects))
      return markAsRead(partition, subjects).then(() => ({ message: 'Marked as read.' }))
    await mark(partition, subjects[0] ?? {})
    return { message: 'Marked as unread.' }
  }
  return { next: nextAction(context, goTo), mark: toggleMark }
}
