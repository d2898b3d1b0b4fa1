import { Type, type Static } from 'typebox'
import { WorkspaceSchema } from './records.js'
import { storedTime } from './time.js'

/** A copy of what was open. Its records keep their ids, which is how a restore tells what is still there. */
const SaveSchema = Type.Object({
  name: Type.String(),
  savedAt: storedTime,
  workspaces: Type.Array(WorkspaceSchema),
})

/** Newest first. */
export const SavesSchema = Type.Object({ items: Type.Array(SaveSchema) })

export type Save = Static<typeof SaveSchema>
export type Saves = Static<typeof SavesSchema>

export const noSaves = (): Saves => ({ items: [] })
