import { Type } from 'typebox'
import { exactly, listOf, named, oneOf, optionalText, timestamp } from '../../http/schemas.js'
import { states } from '../../model/workspace.js'

export const data = Type.Optional(
  Type.Unsafe<Record<string, unknown>>({
    type: 'object',
    additionalProperties: true,
    description: 'Any JSON object of up to 64 KiB and 32 levels. A write replaces it whole.',
  }),
)

export const order = Type.Optional(
  Type.Number({
    format: 'double',
    description: 'Siblings are listed by this, then as they were added. Default: 0.',
  }),
)

const entry = {
  id: Type.String({ description: 'Ours. It is never reused, and outlasts moves and restarts.' }),
  key: optionalText("An application's name for it."),
  state: named('State', oneOf(states)),
  revision: Type.String({
    description: 'The revision that last changed it. What is observed in a pane does not count.',
  }),
  endedAt: Type.Optional(timestamp()),
  data,
}

const record = {
  ...entry,
  herdrId: optionalText('Where herdr has it now. Only on open records.'),
  lossId: optionalText('The incident that took it.'),
  candidateId: optionalText('An open record that may be this lost one.'),
}

export interface LayoutNode {
  paneId?: string
  direction?: 'right' | 'down'
  ratio?: number
  first?: LayoutNode
  second?: LayoutNode
}

const side = Type.Optional(Type.Unsafe<LayoutNode>({ $ref: 'Layout#' }))

const Layout = named(
  'Layout',
  Type.Object(
    {
      paneId: optionalText(),
      direction: Type.Optional(oneOf(['right', 'down'])),
      ratio: Type.Optional(Type.Number({ format: 'double', description: 'The share of `first`.' })),
      first: side,
      second: side,
    },
    { description: 'A leaf has only `paneId`. A split has all the other fields.' },
  ),
)

const Program = named(
  'Program',
  Type.Object({
    name: Type.String(),
    argv: Type.Optional(Type.Array(Type.String(), { description: 'Never given for an agent.' })),
    agent: optionalText(),
    line: optionalText('As it was typed, if the shell has the hook. Never given for an agent.'),
  }),
)

const Interruption = named(
  'Interruption',
  Type.Object(
    { lossId: optionalText(), cwd: optionalText(), program: Type.Optional(Program) },
    { description: 'What a restart took from a pane that came back as an empty shell.' },
  ),
)

export const Pane = named(
  'Pane',
  Type.Object({
    ...record,
    order,
    label: optionalText(),
    cwd: optionalText(),
    program: Type.Optional(Program),
    keys: Type.Optional(Type.Array(Type.String())),
    interrupted: Type.Optional(Interruption),
  }),
)

export const Tab = named(
  'Tab',
  Type.Object({
    ...record,
    label: Type.String(),
    order,
    layout: Type.Optional(Layout),
    zoomed: Type.Optional(Type.Boolean()),
    panes: Type.Array(Pane),
  }),
)

const Document = named(
  'Document',
  Type.Object({
    ...entry,
    key: Type.String(),
    order,
    label: optionalText(),
    path: optionalText(),
    terminalPaneId: optionalText('The herdr pane in which its editor runs.'),
    draftHash: optionalText('Set if it has a draft. Equal drafts have equal hashes.'),
    draft: optionalText('Only when one workspace is read. Absent there if its file is damaged.'),
  }),
)

const Worktree = named(
  'Worktree',
  Type.Object({
    repoRoot: Type.String(),
    path: Type.String(),
    linked: Type.Boolean(),
    branch: optionalText(),
  }),
)

export const Workspace = named(
  'Workspace',
  Type.Object({
    ...record,
    label: Type.String(),
    revision: Type.String({
      description: 'The latest change to it or in it, and so the `baseRevision` of an edit.',
    }),
    cwd: optionalText('Its own in an application, else that of its first pane.'),
    hadTabs: Type.Boolean({
      description: 'With no tabs, this tells "all were closed" from "never had any".',
    }),
    worktree: Type.Optional(Worktree),
    tabs: Type.Array(Tab),
    documents: Type.Array(Document),
  }),
)

export const WorkspaceList = listOf('WorkspaceList', Workspace)

export const WorkspaceQuery = exactly({
  state: Type.Optional(oneOf(states, { description: 'Default: `open`.' })),
})

export const SingleWorkspaceQuery = exactly({
  omit: Type.Optional(oneOf(['drafts'], { description: 'Give only their hashes.' })),
  include: Type.Optional(
    oneOf(['closed'], { description: 'Also the tabs, panes and documents closed in it.' }),
  ),
})
