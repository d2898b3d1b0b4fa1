// The tree of records: a workspace holds tabs and documents, and a tab holds panes.
// Each is described twice: with what any such record has, and with what it must have in a herdr.
import { Type, type Static } from 'typebox'
import { ConversationSchema } from './conversation.js'
import { DraftSchema } from './draft.js'
import { ToRunSchema } from './job.js'
import { VariablesSchema } from './launch.js'
import { LayoutSchema } from './layout.js'
import { InterruptionSchema, ProgramSchema } from './program.js'
import { storedTime } from './time.js'

const optionalText = Type.Optional(Type.String())
const texts = Type.Array(Type.String())

export const states = ['open', 'closed', 'lost', 'forgotten'] as const

const EndingSchema = Type.Object({
  at: storedTime,
  /** `unknown` until an event explains it; `move` is a container that its panes left. */
  cause: Type.Enum(['close', 'exit', 'unknown', 'move', 'restart']),
  run: Type.Integer(),
  /** A child whose ending has the same revision as its parent's ended together with that parent. */
  revision: Type.Integer(),
  /** When herdr's event arrived. This orders the endings that one snapshot found together. */
  heardAt: Type.Optional(storedTime),
})

const entry = {
  id: Type.String(),
  state: Type.Enum(['open', 'closed', 'lost']),
  revision: Type.Integer(),
  ended: Type.Optional(EndingSchema),
  /** An application's name for the entry, its place among its siblings, and whatever else the application keeps. */
  key: optionalText,
  order: Type.Optional(Type.Number()),
  data: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
}

/** A file that an editor has open. An open document is in whatever state its workspace is. */
const DocumentSchema = Type.Object({
  ...entry,
  key: Type.String(),
  label: optionalText,
  path: optionalText,
  draft: Type.Optional(DraftSchema),
  /** The id of the herdr pane in which its editor runs. That pane is in another partition, and may have gone. */
  terminalPaneId: optionalText,
})

const record = {
  ...entry,
  /** herdr's id locates an open record. On an ended one it is only what herdr called it during `ended.run`. */
  herdrId: optionalText,
  /** The record's ids before moves and reopens, since herdr started. A crash can rewind herdr to one of them. */
  formerHerdrIds: Type.Optional(texts),
  lossId: optionalText,
  /** An open record that may be this lost one, without proof. */
  candidateId: optionalText,
}

const pane = {
  ...record,
  terminalId: optionalText,
  shellPid: Type.Optional(Type.Integer()),
  label: optionalText,
  cwd: optionalText,
  /** `cwd` as the shell spells it, if that is through a link. */
  spelledCwd: optionalText,
  /** The directory that the pane began in, if that is known. herdr saves a pane there once its shell has died. */
  startCwd: optionalText,
  /** The directories that herdr has lately reported, newest first, and the first that it did. */
  reportedCwds: Type.Optional(texts),
  /** The listed variables of the pane's shell, if that has the hook. */
  env: Type.Optional(VariablesSchema),
  /** What is in its foreground now. An ended pane has none. */
  program: Type.Optional(ProgramSchema),
  toRun: Type.Optional(ToRunSchema),
  /** The pid of the shell that shows an offer which has been forgotten, until something runs in the pane. */
  forgottenOfferIn: Type.Optional(Type.Integer()),
  interrupted: Type.Optional(InterruptionSchema),
  /** The current conversation comes first. */
  conversations: Type.Optional(Type.Array(ConversationSchema)),
  /** The conversation that herdr held for the pane at the last snapshot. As a hash, it can outlast a forget. */
  heldSession: optionalText,
  /** The names under which tools find the pane. A tab key belongs to one pane at most. */
  tabKeys: Type.Optional(texts),
  /** When the pane opened, until it first has the focus. */
  unvisitedSince: Type.Optional(storedTime),
  /** The splits around an ended pane whose tab lived on. */
  formerLayout: Type.Optional(LayoutSchema),
}

const container = { ...record, label: Type.String(), customLabel: Type.Boolean() }

const tab = {
  ...container,
  layout: Type.Optional(LayoutSchema),
  zoomed: Type.Optional(Type.Boolean()),
  focusedPaneId: optionalText,
  /** The focus and zoom that a restored tab had. herdr can be given them only once the user is in the tab. */
  formerView: Type.Optional(Type.Object({ paneId: Type.String(), zoomed: Type.Boolean() })),
  panes: Type.Array(Type.Object(pane)),
}

const WorktreeSchema = Type.Object({
  repoKey: Type.String(),
  repoRoot: Type.String(),
  path: Type.String(),
  linked: Type.Boolean(),
  branch: optionalText,
})

const workspace = {
  ...container,
  worktree: Type.Optional(WorktreeSchema),
  activeTabId: optionalText,
  /** The tab that was active in a restored workspace, until the user enters it at the pane that herdr made active. */
  formerView: Type.Optional(Type.Object({ tabId: Type.String(), entryPaneId: Type.String() })),
  tabs: Type.Array(Type.Object(tab)),
  documents: Type.Optional(Type.Array(DocumentSchema)),
  /** Only in an application. `hadTabs` outlasts the tabs, so that "all closed" never reads as "never used". */
  cwd: optionalText,
  hadTabs: Type.Optional(Type.Boolean()),
}

export const WorkspaceSchema = Type.Object(workspace)

const laidOutTab = { ...tab, layout: LayoutSchema, zoomed: Type.Boolean() }

/** A workspace that can be built in herdr. One from an imported save has never had herdr's ids. */
export const LaidOutWorkspaceSchema = Type.Object({ ...workspace, tabs: Type.Array(Type.Object(laidOutTab)) })

const herdrId = Type.String()
const HerdrPaneSchema = Type.Object({ ...pane, herdrId, terminalId: Type.String(), reportedCwds: texts })
const HerdrTabSchema = Type.Object({ ...laidOutTab, herdrId, panes: Type.Array(HerdrPaneSchema) })

/** A workspace that has been seen in herdr. */
export const HerdrWorkspaceSchema = Type.Object({ ...workspace, herdrId, tabs: Type.Array(HerdrTabSchema) })

export type State = (typeof states)[number]
export type Ending = Static<typeof EndingSchema>
export type Worktree = Static<typeof WorktreeSchema>
export type DocumentRecord = Static<typeof DocumentSchema>

export type TabOf<Tree extends Workspace> = Tree['tabs'][number]
export type PaneOf<Tree extends Workspace> = TabOf<Tree>['panes'][number]

export type Workspace = Static<typeof WorkspaceSchema>
export type Tab = TabOf<Workspace>
export type Pane = PaneOf<Workspace>
export type AnyRecord = Workspace | Tab | Pane

export type LaidOutWorkspace = Static<typeof LaidOutWorkspaceSchema>
export type LaidOutTab = TabOf<LaidOutWorkspace>

export type HerdrWorkspace = Static<typeof HerdrWorkspaceSchema>
export type HerdrTab = TabOf<HerdrWorkspace>
export type HerdrPane = PaneOf<HerdrWorkspace>
export type HerdrRecord = HerdrWorkspace | HerdrTab | HerdrPane
