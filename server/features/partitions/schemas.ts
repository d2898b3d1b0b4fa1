import { Type } from 'typebox'
import { partitionRevision as revision, PartitionSchema as Partition } from '../../http/partitions.js'
import { absolutePath, exactly, listOf, named, oneOf, optionalText } from '../../http/schemas.js'

export { Partition }

export const PartitionList = listOf('PartitionList', Partition)

export const PartitionQuery = exactly({
  herdrSocket: Type.Optional(
    absolutePath('Only the partition of the herdr on this socket, which is watched from now on.'),
  ),
})

const Show = named(
  'Show',
  Type.Object(
    {
      workspaceId: Type.String(),
      documentId: optionalText('Absent if the user chose the workspace as a whole.'),
      key: optionalText("The document's."),
      path: optionalText("The document's."),
      terminalPaneId: optionalText('The herdr pane that was focused for it.'),
    },
    { description: 'The user wants to see this. The editor that has it open is to show it.' },
  ),
)

export const Change = named(
  'Change',
  Type.Object({
    partition: Type.String(),
    revision,
    unread: Type.Optional(
      Type.Integer({ description: 'How many things in it are unread. `GET /v1/unread` has them.' }),
    ),
    deleted: Type.Optional(Type.Boolean({ description: 'The partition has been forgotten.' })),
    show: Type.Optional(Show),
  }),
)

export const ChangeList = named(
  'ChangeList',
  Type.Object({
    cursor: Type.String({ description: 'Opaque. Send it with the next request.' }),
    items: Type.Array(Change, {
      description: 'Oldest first, and empty if the wait has run out. Each says to read its partition again.',
    }),
  }),
)

export const ChangeQuery = exactly({
  cursor: Type.Optional(
    Type.String({
      pattern: '^[0-9a-f]{1,20}\\.\\d{1,15}$',
      description: 'Without one, every partition is listed at once.',
    }),
  ),
  partition: optionalText('Only the changes of this one.'),
  only: Type.Optional(oneOf(['shows'], { description: 'Only the changes that have `show`.' })),
  waitSeconds: Type.Optional(
    Type.String({ pattern: '^([1-5]?\\d|60)$', description: 'Up to 60. Default: 25.' }),
  ),
})
