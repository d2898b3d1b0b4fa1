import { Type, type Static } from 'typebox'
import { storedTime } from './time.js'
import { LaidOutWorkspaceSchema } from './workspace.js'

/** A copy of what was open. Its records keep their ids, which is how a restore tells what is still there. */
const SaveSchema = Type.Object({
  name: Type.String(),
  savedAt: storedTime,
  workspaces: Type.Array(LaidOutWorkspaceSchema),
})

/** Newest first. */
export const SavesSchema = Type.Object({ items: Type.Array(SaveSchema) })

export type Save = Static<typeof SaveSchema>
export type Saves = Static<typeof SavesSchema>

export const noSaves = (): Saves => ({ items: [] })
