import { Type, type Static } from 'typebox'
import { absolutePath, exactly, listOf, named, oneOf, optionalText, timestamp } from '../../http/schemas.js'
import { kinds } from '../../model/tree.js'
import { unreadStates } from '../../model/unread.js'

const flag = (description: string) => Type.Optional(Type.Boolean({ description }))

export const PlaceEntry = named(
  'PlaceEntry',
  Type.Object({
    id: Type.String({ description: 'Of the record, conversation or loss, or the name of the save.' }),
    kind: oneOf([...kinds, 'conversation', 'loss', 'save']),
    section: oneOf(['open', 'closed', 'lost', 'conversations', 'saves']),
    action: oneOf(['focus', 'reopen', 'restore', 'resume', 'copy', 'none'], {
      description:
        'The route that gets there. `copy` is a restore in another partition, with `fromPartition`.',
    }),
    partition: Type.String({ description: 'Its id, or its uid if it is retired.' }),
    revision: Type.String({ description: 'The `baseRevision` for forgetting it.' }),
    elsewhere: optionalText("Its session, application or host, unless that is the caller's herdr."),
    label: Type.String(),
    detail: optionalText('What runs or ran there, and its keys.'),
    cwd: optionalText(),
    branch: optionalText(),
    contents: Type.Optional(
      Type.Array(Type.String(), { description: 'The other names, paths and commands in it, to search by.' }),
    ),
    note: optionalText('What to know before choosing it, such as "worktree missing".'),
    folder: Type.Optional(
      oneOf(['missing', 'unknown'], {
        description: 'Its folder is gone, or gives no answer, as on a mount that hangs.',
      }),
    ),
    at: Type.Optional(timestamp('When it was visited, ended or saved.')),
    paneId: optionalText('Of a conversation: the pane that had it.'),
    lossId: optionalText(),
    offerId: optionalText('The entry is this offer in that pane. Run or forget the offer by this id.'),
    showId: optionalText(
      "The entry is this document or workspace of an editor's. `POST …/records/{showId}/show` gets there.",
    ),
    conversationId: optionalText(
      'The conversation that it is or stands for. Each has one entry. Resume, park or fork it by this id.',
    ),
    transcriptId: optionalText("The id that a search's hit has for that conversation."),
    memoryBytes: Type.Optional(
      Type.Number({ format: 'double', description: "The resident memory of its agent's job." }),
    ),
    working: flag('Its agent is in the middle of a turn.'),
    unread: Type.Optional(oneOf(unreadStates, { description: 'Its state, if it is unread on this host.' })),
    unreadSince: Type.Optional(timestamp('When that state began.')),
    parked: flag('Its agent is parked.'),
    transcriptMissing: flag('Its transcript has gone, so it cannot be resumed.'),
    previewId: optionalText('The id by which to preview it, and to read its text.'),
    agent: flag('It has or is a conversation, or runs an agent.'),
    forgettable: flag('It can be forgotten, or as a save deleted.'),
    current: flag("The caller's herdr has the focus there."),
    previous: flag('The last pane left in another tab, else in this one.'),
  }),
)

export type PlaceEntry = Static<typeof PlaceEntry>

/** An entry before it is told where it lives. */
export type UnplacedEntry = Omit<PlaceEntry, 'partition' | 'revision' | 'elsewhere'>

export const PlaceList = listOf('PlaceList', PlaceEntry)

export const PlaceQuery = exactly({
  herdrSocket: optionalText("The caller's herdr, whose places come first."),
  repository: Type.Optional(
    absolutePath('Only in the repository around this folder, with all its worktrees.'),
  ),
  pane: optionalText("Only this pane, by its record's id, with its offers and conversations."),
  limit: Type.Optional(Type.String({ pattern: '^[1-9]\\d{0,8}$', description: 'Only the first so many.' })),
})

export const Focused = named('Focused', Type.Object({ id: Type.String(), herdrId: Type.String() }))
