import { Type, type Static } from 'typebox'
import type { Records } from './records.js'
import { storedTime } from './time.js'
import { findRecord, type Kind } from './tree.js'

const VisitSchema = Type.Object({
  workspaceId: Type.String(),
  tabId: Type.String(),
  paneId: Type.String(),
  at: storedTime,
  /** Absent when the user or herdr moved the focus. `attach` is where we first found it, and `restore` where it was before herdr stopped. */
  via: Type.Optional(Type.Enum(['last', 'back', 'forward', 'return', 'attach', 'restore'])),
  /** herdr made this move, because the pane that was left had ended, perhaps with its tab or workspace. */
  forced: Type.Optional(Type.Object({ by: Type.Enum(['workspace', 'tab', 'pane']), paneId: Type.String() })),
})

const RecentSchema = Type.Array(Type.Object({ id: Type.String(), at: storedTime }))

export const VisitsSchema = Type.Object({
  here: Type.Optional(
    Type.Object({
      ...VisitSchema.properties,
      tabSince: storedTime,
    }),
  ),
  /** The places left, newest first. */
  recent: Type.Object({ workspace: RecentSchema, tab: RecentSchema, pane: RecentSchema }),
  /** Tab ids, oldest first, and how far along them back and forward have walked. */
  trail: Type.Array(Type.String()),
  cursor: Type.Integer(),
})

export type Visit = Static<typeof VisitSchema>
export type Visits = Static<typeof VisitsSchema>

export function noVisits(): Visits {
  return { recent: { workspace: [], tab: [], pane: [] }, trail: [], cursor: -1 }
}

export function samePlace(one: Visit | undefined, other: Visit): boolean {
  return one?.paneId === other.paneId && one.tabId === other.tabId && one.workspaceId === other.workspaceId
}

/** A shutdown that ends the shells first pushes the focus from pane to pane. */
export const isFromShutdown = ({ forced }: Visit, records: Records) =>
  findRecord(records, forced?.paneId)?.record.state === 'lost'

/** The ids of the places of one kind that the user has been in, the newest first. */
export function visitedIds({ here, recent }: Visits, records: Records, kind: Kind): string[] {
  const earlier = recent[kind].map(({ id }) => id)
  return here && !isFromShutdown(here, records) ? [here[`${kind}Id`], ...earlier] : earlier
}
