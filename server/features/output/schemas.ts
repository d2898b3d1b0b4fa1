import { Type } from 'typebox'
import { named, optionalText } from '../../http/schemas.js'
import type { Layout } from '../../model/layout.js'

export const Preview = named(
  'Preview',
  Type.Object({
    paneId: optionalText(
      'The pane shown: the one asked for, or the one last focused in the tab or workspace.',
    ),
    lines: Type.Array(Type.String(), { description: 'Its last lines, with control characters spelt out.' }),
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
