import { Type } from 'typebox'
import { exactly, listOf, named, oneOf, timestamp } from '../../http/schemas.js'
import { kinds } from '../../model/tree.js'

const Scope = named('Scope', oneOf(kinds))

const place = {
  id: Type.String(),
  herdrId: Type.Optional(Type.String()),
  label: Type.String(),
  workspaceId: Type.String(),
  workspaceLabel: Type.String(),
}

export const History = listOf(
  'History',
  named(
    'HistoryEntry',
    Type.Object({
      ...place,
      visitedAt: timestamp(),
      previous: Type.Boolean({ description: 'Whether `last` in this scope would go here.' }),
    }),
  ),
)

export const Jump = named(
  'Jump',
  Type.Object({
    outcome: oneOf(['focused', 'nothing']),
    target: Type.Optional(named('Place', Type.Object({ ...place, kind: Scope }))),
  }),
)

export const HistoryQuery = exactly({
  scope: Type.Optional(oneOf(kinds, { description: 'Default: `workspace`.' })),
})

export const LastRequest = named('LastRequest', exactly({ scope: Type.Optional(Scope) }))

export const StepRequest = named(
  'StepRequest',
  exactly({ scope: Type.Optional(oneOf(['tab'], { description: 'The trail holds tabs only.' })) }),
)

export const VisitRequest = named(
  'VisitRequest',
  exactly({ id: Type.String({ description: 'An open workspace, tab or pane.' }) }),
)
