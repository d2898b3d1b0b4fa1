import { Type, type Static } from 'typebox'
import { LayoutSchema } from './layout.js'
import { InterruptionSchema } from './program.js'

/** A custom label. */
const label = Type.Optional(Type.String())

const PaneSchema = Type.Object({
  id: Type.String(),
  label,
  /** Where its shell starts. */
  cwd: Type.String(),
  /** What it will still lack then. */
  lacks: InterruptionSchema,
})

const TabSchema = Type.Object({
  id: Type.String(),
  label,
  /** As it will be, with any panes that it already has. */
  layout: LayoutSchema,
  /** The ones to create, in that order. */
  panes: Type.Array(PaneSchema),
})

const WorkspaceSchema = Type.Object({ id: Type.String(), label, tabs: Type.Array(TabSchema) })

/**
 * What we are about to create in herdr, stored first. The next look settles it, so whatever was created
 * gets its old id even if the server died or herdr stalled halfway, and is not created again.
 */
export const RevivalSchema = Type.Array(WorkspaceSchema)

export type PendingPane = Static<typeof PaneSchema>
export type PendingTab = Static<typeof TabSchema>
export type PendingWorkspace = Static<typeof WorkspaceSchema>
