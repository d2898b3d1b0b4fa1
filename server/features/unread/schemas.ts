import { Type, type Static } from 'typebox'
import { exactly, named, oneOf, optionalText, timestamp } from '../../http/schemas.js'
import { unreadStates } from '../../model/unread.js'

/** With no references in it, so that another host's reply can be checked against it. */
export const UnreadEntrySchema = Type.Object({
  id: Type.String({
    description:
      "Its conversation's or its failed command's, else its pane's. `GET …/records/{id}/text` reads it.",
  }),
  state: oneOf(unreadStates),
  since: timestamp('When that state began.'),
  partition: Type.String({ description: 'Where to act on it.' }),
  action: Type.String({
    description:
      '`focus` if `paneId` is an open pane that shows it, and else `read`. Later releases may add more.',
  }),
  label: Type.String({ description: "Its place: workspace, tab and pane, or else its folder's name." }),
  line: optionalText('The question asked, the start of the last reply, or the failed command.'),
  paneId: optionalText('The pane that it is or was in.'),
  paneState: optionalText('Of that pane: `open`, `closed` or `lost`.'),
  commandId: optionalText('Of the failed command, whose own output can be read by it.'),
  agent: optionalText(),
  name: optionalText('What herdr calls the agent.'),
  title: optionalText('Of its conversation.'),
  elsewhere: optionalText("Its session or host, unless that is the caller's herdr."),
})

export type UnreadEntry = Static<typeof UnreadEntrySchema>

export const UnreadList = named(
  'UnreadList',
  Type.Object({
    items: Type.Array(named('UnreadEntry', UnreadEntrySchema), {
      description: 'The most urgent first, and among equals the one that has waited longest.',
    }),
    notes: Type.Array(Type.String(), { description: 'The hosts that could not be asked, and why.' }),
  }),
)

export type UnreadAnswer = Static<typeof UnreadList>

export const UnreadQuery = exactly({
  scope: Type.Optional(oneOf(['all', 'here'], { description: 'This host, or by default every host.' })),
  herdrSocket: optionalText("The caller's herdr, whose items have no `elsewhere`."),
})
