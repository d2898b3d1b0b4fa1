import { Type } from 'typebox'
import { exactly, listOf, named, optionalText, timestamp } from '../../../http/schemas.js'
import type { Launch } from '../../../model/launch.js'
import { namesOf } from '../../../panes/offers/wording.js'
import { launchText } from '../../../shells/launch-text.js'
import { conversationNames, fromHerdrPaneId } from '../schemas.js'

const launch = {
  command: Type.String(),
  cwd: Type.String(),
  variables: Type.Array(Type.String(), {
    description: 'Each as NAME=value. The command runs with these.',
  }),
  withoutFlags: Type.Optional(
    Type.Array(Type.String(), {
      description: 'Flags that the agent had, which retrace does not know and leaves out.',
    }),
  ),
}

export const describeLaunch = (described: Launch) => ({
  command: launchText(described) ?? '',
  ...namesOf(described),
  cwd: described.cwd,
  withoutFlags: described.without,
  variables: Object.entries(described.env ?? {}).map(([name, value]) => `${name}=${value}`),
})

export const OfferList = listOf(
  'OfferList',
  named(
    'Offer',
    Type.Object(
      {
        id: Type.String(),
        paneId: Type.String(),
        herdrPaneId: optionalText('While the pane is open.'),
        label: optionalText('Of its pane, from the workspace down.'),
        ...launch,
        ...conversationNames,
        parked: Type.Optional(Type.Boolean({ description: 'It wakes a parked agent.' })),
        reason: optionalText('Why it was not run.'),
        runnable: Type.Boolean({
          description: 'False if it was not stored whole.',
        }),
        offeredAt: timestamp(),
      },
      { description: 'A command that came back with its pane and was not run.' },
    ),
  ),
)

export const RunOfferRequest = named(
  'RunOfferRequest',
  exactly({
    remember: Type.Optional(Type.Boolean({ description: 'Approve it too.' })),
    fromHerdrPaneId,
  }),
)

export const ApprovalList = listOf(
  'ApprovalList',
  named(
    'Approval',
    Type.Object({
      id: Type.String(),
      ...launch,
      shortCommand: conversationNames.shortCommand,
      approvedAt: timestamp(),
    }),
  ),
)
