import { randomBytes } from 'node:crypto'
import { Type, type Static } from 'typebox'
import { ConversationSchema } from './conversation.js'
import { DraftSchema } from './draft.js'
import { LayoutSchema } from './layout.js'
import { MirrorSchema } from './mirror.js'
import { RevivalSchema } from './pending.js'
import { InterruptionSchema, ProgramSchema } from './program.js'
import { storedTime } from './time.js'

const optionalText = Type.Optional(Type.String())

export const states = ['open', 'closed', 'lost', 'forgotten'] as const

const EndingSchema = Type.Object({
  at: storedTime,
  /** `unknown` until an event explains it; `move` is a container that its panes left. */
  cause: Type.Enum(['close', 'exit', 'unknown', 'move', 'restart']),
  run: Type.Integer(),
  /** A child with its parent's ending revision ended together with it. */
  revision: Type.Integer(),
  /** When its event came, which orders the endings that one snapshot found together. */
  heardAt: Type.Optional(storedTime),
})

const entry = {
  id: Type.String(),
  state: Type.Enum(['open', 'closed', 'lost']),
  revision: Type.Integer(),
  ended: Type.Optional(EndingSchema),
  /** What an application calls it, where it sorts among its siblings, and whatever else that keeps with it. */
  key: optionalText,
  order: Type.Optional(Type.Number()),
  data: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
}

/** A file that an editor has open. While its own state is open, it is in whatever state its workspace is. */
const DocumentSchema = Type.Object({
  ...entry,
  key: Type.String(),
  label: optionalText,
  path: optionalText,
  draft: Type.Optional(DraftSchema),
})

const common = {
  ...entry,
  /** Locates an open record. On an ended one it is only what herdr called it during `ended.run`. Empty in an application. */
  herdrId: Type.String(),
  /** Its earlier ids since herdr started, before moves and reopens. A crash can rewind herdr to one of them. */
  formerHerdrIds: Type.Optional(Type.Array(Type.String())),
  lossId: optionalText,
  /** An open record that may be this lost one, without proof. */
  candidateId: optionalText,
}

const PaneSchema = Type.Object({
  ...common,
  terminalId: Type.String(),
  shellPid: Type.Optional(Type.Integer()),
  label: optionalText,
  cwd: optionalText,
  /** What herdr has lately given as the directory, newest first. Its save holds one of them. */
  reportedCwds: Type.Array(Type.String()),
  program: Type.Optional(ProgramSchema),
  interrupted: Type.Optional(InterruptionSchema),
  /** The current one first. */
  conversations: Type.Optional(Type.Array(ConversationSchema)),
  /** The session that herdr held for it at the last look. */
  herdrSessionId: optionalText,
  /** The names under which tools find it. A key belongs to one pane at most. */
  keys: Type.Optional(Type.Array(Type.String())),
  /** The splits around an ended pane whose tab lived on. */
  formerLayout: Type.Optional(LayoutSchema),
})

const labelled = { label: Type.String(), customLabel: Type.Boolean() }

const TabSchema = Type.Object({
  ...common,
  ...labelled,
  layout: LayoutSchema,
  zoomed: Type.Boolean(),
  focusedPaneId: optionalText,
  panes: Type.Array(PaneSchema),
})

const WorktreeSchema = Type.Object({
  repoKey: Type.String(),
  repoRoot: Type.String(),
  path: Type.String(),
  linked: Type.Boolean(),
  branch: optionalText,
})

export const WorkspaceSchema = Type.Object({
  ...common,
  ...labelled,
  worktree: Type.Optional(WorktreeSchema),
  activeTabId: optionalText,
  tabs: Type.Array(TabSchema),
  documents: Type.Optional(Type.Array(DocumentSchema)),
  /** Of an application's. `hadTabs` outlasts the tabs, so that "all closed" never reads as "never used". */
  cwd: optionalText,
  hadTabs: Type.Optional(Type.Boolean()),
})

const LossSchema = Type.Object({
  id: Type.String(),
  run: Type.Integer(),
  at: storedTime,
  until: storedTime,
  /** The user has answered its popup, or has asked not to hear of it again. */
  answer: Type.Optional(Type.Enum(['later', 'dismissed'])),
})

/** One life of a herdr server, between starts or handoffs. */
const RunSchema = Type.Object({
  number: Type.Integer(),
  incarnation: Type.String(),
  /** herdr was alive at this time. It moves only when a write is due anyway, or would prove something. */
  seenAt: storedTime,
  stoppedCleanly: Type.Optional(Type.Boolean()),
  /** The first of the runs that handoffs join to this one. A handoff saves nothing, so a crash can undo them all. */
  handedDownFrom: Type.Optional(Type.Integer()),
})

/** A pane that we are about to launch for a key, stored first. Its label lets the next look recognise it. */
const OpeningSchema = Type.Object({ key: Type.String(), paneId: Type.String(), label: Type.String() })

const TombstoneSchema = Type.Object({
  id: Type.String(),
  kind: Type.Enum(['workspace', 'tab', 'pane', 'document', 'conversation']),
  revision: Type.Integer(),
  at: storedTime,
  /** A client that has not heard of the removal would put this key back. */
  key: optionalText,
  workspaceId: optionalText,
})

/** A workspace on its way to another partition. It is in neither's list until it has arrived. */
const DepartureSchema = Type.Object({ id: Type.String(), toUid: Type.String(), workspace: WorkspaceSchema })

export const RecordsSchema = Type.Object({
  uid: Type.String(),
  name: Type.String(),
  createdAt: storedTime,
  herdrSocket: optionalText,
  epoch: Type.String(),
  revision: Type.Integer(),
  idsMinted: Type.Integer(),
  run: RunSchema,
  /** In herdr's order, with each ended one still after its former neighbour. So are tabs. */
  workspaces: Type.Array(WorkspaceSchema),
  losses: Type.Array(LossSchema),
  /** Newest first. */
  forgotten: Type.Array(TombstoneSchema),
  /** Of what was closed or removed up to this revision, some has left no trace. */
  floor: Type.Optional(Type.Integer()),
  /** Those whose pane's record has expired, newest first. */
  conversations: Type.Array(ConversationSchema),
  revival: Type.Optional(RevivalSchema),
  openings: Type.Optional(Type.Array(OpeningSchema)),
  departures: Type.Optional(Type.Array(DepartureSchema)),
  /** The ids of the latest departures that arrived here. */
  arrivals: Type.Optional(Type.Array(Type.String())),
  /** Marks of what has been imported, so that a second import brings nothing back. */
  imported: Type.Optional(Type.Array(Type.String())),
  mirror: Type.Optional(MirrorSchema),
  /** The latest server processes to change it, oldest first, each with the revision that it found. */
  writers: Type.Optional(Type.Array(Type.Object({ id: Type.String(), after: Type.Integer() }))),
})

export type State = (typeof states)[number]
export type Ending = Static<typeof EndingSchema>
export type Pane = Static<typeof PaneSchema>
export type Tab = Static<typeof TabSchema>
export type Worktree = Static<typeof WorktreeSchema>
export type Workspace = Static<typeof WorkspaceSchema>
export type DocumentRecord = Static<typeof DocumentSchema>
export type Departure = Static<typeof DepartureSchema>
export type Loss = Static<typeof LossSchema>
export type Records = Static<typeof RecordsSchema>
export type AnyRecord = Workspace | Tab | Pane

export const newEpoch = () => randomBytes(5).toString('hex')

export function emptyRecords(identity: Pick<Records, 'uid' | 'name' | 'createdAt' | 'herdrSocket'>): Records {
  const run = { number: 0, incarnation: '', seenAt: 0 }
  return {
    ...identity,
    epoch: newEpoch(),
    revision: 0,
    idsMinted: 0,
    run,
    workspaces: [],
    losses: [],
    forgotten: [],
    conversations: [],
  }
}

/** Whether an application writes these records, here or on another host, rather than a herdr being watched. */
export const isApplication = ({ name }: Pick<Records, 'name'>) => /(^|~)app:/.test(name)

export function mintId(next: Records, kind: string): string {
  next.idsMinted += 1
  return `${kind}_${next.epoch}${next.idsMinted.toString(36)}`
}

export function revisionText(records: Records, revision = records.revision): string {
  return `${records.epoch}.${revision}`
}
