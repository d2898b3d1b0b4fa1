import { Type, type Static } from 'typebox'
import { exactly, named, oneOf, optionalText, timestamp } from '../../http/schemas.js'
import type { Layout } from '../../model/layout.js'

const ToolCall = named(
  'ToolCall',
  Type.Object({
    name: Type.String(),
    input: Type.String({ description: 'One line that says what it was given.' }),
    files: Type.Optional(Type.Array(Type.String(), { description: 'The files that it edits.' })),
  }),
)

const TextItem = named(
  'TextItem',
  Type.Object({
    position: Type.String({ description: 'Where it is, for `around`.' }),
    speaker: Type.String({ description: '`user` or `agent`, or `output` for a line of output.' }),
    at: Type.Optional(timestamp('When it was said or shown.')),
    text: Type.String({
      description:
        "With secrets masked. A message may hold a terminal's codes, and is empty if it only calls tools.",
    }),
    tools: Type.Optional(Type.Array(ToolCall)),
  }),
)

export type ShownItem = Static<typeof TextItem>

export const Preview = named(
  'Preview',
  Type.Object({
    paneId: optionalText(
      'The pane shown: the one asked for, or the one last focused in the tab or workspace.',
    ),
    lines: Type.Array(Type.String(), {
      description: 'Its last lines or its last exchange, with control characters spelt out.',
    }),
    exchange: Type.Optional(
      Type.Array(TextItem, { description: 'Of a conversation: what the user said last, and the answer.' }),
    ),
    agent: optionalText('Of a conversation.'),
    forkOf: optionalText('The conversation that it was forked from, in words.'),
    layout: Type.Optional(Type.Unsafe<Layout>({ $ref: 'Layout#' })),
    panes: Type.Array(named('PreviewPane', Type.Object({ id: Type.String(), label: Type.String() })), {
      description: "The panes of that pane's tab.",
    }),
  }),
)

export const Output = named(
  'Output',
  Type.Object({
    paneId: optionalText('The pane: the one asked for, or the one last focused in the tab or workspace.'),
    lines: Type.Array(Type.String(), {
      description: 'Up to 5,000, with secrets masked and control characters spelt out.',
    }),
    keptIn: Type.String({
      description: 'The setting `keep_last_lines`, or `paused` while the settings are wrong.',
    }),
  }),
)

export const Identified = named(
  'Identified',
  Type.Object({
    kind: Type.String({
      description:
        '`workspace`, `tab`, `pane`, `conversation`, `command` or `offer`. Later releases may add more.',
    }),
    id: Type.String({ description: "The one that retrace's other routes take." }),
    paneId: optionalText('The pane that it is, or was in.'),
    conversationId: optionalText('The conversation that it is, or that its pane has or had last.'),
    offerId: optionalText("The offer that it is, or its pane's newest."),
    byHerdr: Type.Boolean({
      description:
        "It was named by herdr's id or an agent's name, which mean something else in another partition.",
    }),
  }),
)

const cursor = (description: string) => Type.Optional(Type.String({ pattern: '^\\d{1,16}$', description }))

export const TextQuery = exactly({
  before: cursor("A page's `earlier`. With no place given, the page is the last."),
  from: cursor("A page's `later`, or 0 for the start."),
  around: cursor('The `position` of an item or of a hit.'),
  limit: Type.Optional(
    Type.String({
      pattern: '^[1-9]\\d{0,8}$',
      description: 'Default: 40 messages, or all lines of output. A page has 200 messages at most.',
    }),
  ),
  tools: Type.Optional(
    oneOf(['true', 'false'], { description: 'Whether to include tool calls. Default: false.' }),
  ),
  of: Type.Optional(
    oneOf(['output'], { description: 'For a pane: its own output, also if it has a conversation.' }),
  ),
})

export const TextPage = named(
  'TextPage',
  Type.Object({
    kind: Type.String({ description: '`conversation`, `command` or `output`. Later releases may add more.' }),
    id: Type.String({
      description: 'Of the conversation, the command or the pane. Ask for other pages by it.',
    }),
    title: Type.String({ description: "A conversation's title, a command's line or a pane's place." }),
    agent: optionalText(),
    sessionId: optionalText(),
    forkOf: optionalText('The conversation that it was forked from, in words.'),
    cwd: optionalText(),
    exitStatus: Type.Optional(Type.Integer({ description: 'Of a command that has ended.' })),
    items: Type.Array(TextItem, {
      description: 'The oldest first. A page may be short, or empty, and not be the last.',
    }),
    earlier: optionalText('The `before` of the page above. Absent at the start.'),
    later: optionalText('The `from` of the page below. Absent at the end.'),
    note: optionalText('Why there is nothing to read. A command that printed nothing has none.'),
  }),
)

export type ShownPage = Static<typeof TextPage>
export type PageQuery = Static<typeof TextQuery>
