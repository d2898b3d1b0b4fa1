import type { Action, Context } from '../../http/context.js'
import type { HerdrRecords } from '../../model/records.js'
import type { HerdrPlace, Kind, Place } from '../../model/tree.js'
import type { Visits } from '../../model/visits.js'
import type { Session } from '../../sessions/session.js'
import type { Partition } from '../../store/partition.js'
import { stepped, withReported } from './application-history.js'
import { nextOnTrail, previousPlace } from './destinations.js'
import { markWorkspaces } from './marker.js'
import { returnAfterClose } from './return-after-close.js'
import { SessionHistory } from './session-history.js'
import type { Direction } from './trail.js'

export type History = ReturnType<typeof createHistory>

/** Follows every session from the moment it is attached. */
export function createHistory({ catalog, sessions, settings }: Context) {
  const followed = new WeakMap<Session, { history: SessionHistory; unmark: () => Promise<void> }>()
  const follow = (session: Session) => {
    let entry = followed.get(session)
    if (!entry) {
      const history = new SessionHistory(session)
      entry = { history, unmark: markWorkspaces(session, history, catalog) }
      followed.set(session, entry)
      returnAfterClose(session, history, () => settings.return_after_close)
    }
    return entry
  }
  sessions.on('attached', follow)

  const last = (session: Session, scope: Kind, caller?: string) =>
    follow(session).history.jump((visits, records) => previousPlace(visits, records, scope), 'last', caller)

  const step = (session: Session, direction: Direction, caller?: string) =>
    follow(session).history.jump(
      (visits, records) => nextOnTrail(visits, records, direction, Date.now()),
      direction,
      caller,
    )

  const orSay = async (jump: Promise<Place | undefined>, nothing: string) =>
    (await jump) ? undefined : { message: nothing }
  const actions: Record<string, Action> = {
    last: (session, caller) => orSay(last(session, 'workspace', caller), 'No previous workspace.'),
    'last-tab': (session, caller) =>
      orSay(last(session, 'tab', caller), 'No previous tab in this workspace.'),
    'last-pane': (session, caller) => orSay(last(session, 'pane', caller), 'No previous pane.'),
    back: (session, caller) => orSay(step(session, 'back', caller), 'Nothing to go back to.'),
    forward: (session, caller) => orSay(step(session, 'forward', caller), 'Nothing to go forward to.'),
  }

  return {
    last,
    step,
    /** `choose` runs on records that have caught up, and again if its place has just gone. */
    goTo: (session: Session, choose: (records: HerdrRecords) => HerdrPlace | undefined, caller?: string) =>
      follow(session).history.jump((_visits, records) => choose(records), undefined, caller),
    actions,
    visitsOf(partition: Partition): Visits {
      const session = sessions.watcherOf(partition)?.session
      return session ? follow(session).history.current() : partition.visits.data
    },
    async report(partition: Partition, place: Place): Promise<void> {
      // What was seen before the report must be stored before it.
      await sessions.watcherOf(partition)?.session?.focus.flush()
      await partition.visits.commit((visits) =>
        withReported(visits, place, partition.records.data, Date.now()),
      )
    },
    stepInApplication: ({ visits, records }: Partition, direction: Direction) =>
      visits.update((current) => ({
        result: undefined,
        ...stepped(current, direction, records.data, Date.now()),
      })),
    /** A token that nobody maintains would soon point to the wrong place. */
    async removeMarkers(): Promise<void> {
      await Promise.all(sessions.live().map((session) => follow(session).unmark()))
    },
  }
}
