import { Type, type Static } from 'typebox'
import { storedTime, type Format } from '../store/format.js'
import { WorkspaceSchema } from './records.js'

/** A copy of what was open. Its records keep their ids, which is how a restore tells what is still there. */
const SaveSchema = Type.Object({
  name: Type.String(),
  savedAt: storedTime,
  workspaces: Type.Array(WorkspaceSchema),
})

/** Newest first. */
const SavesSchema = Type.Object({ items: Type.Array(SaveSchema) })

export type Save = Static<typeof SaveSchema>
export type Saves = Static<typeof SavesSchema>

export const savesFormat: Format<Saves> = { schema: SavesSchema, migrations: [] }

export const noSaves = (): Saves => ({ items: [] })
