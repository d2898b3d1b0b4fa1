import { Type, type Static } from 'typebox'
import { readOrLeaveAlone } from './optional-file.js'
import { StoredFile } from './stored-file.js'

const WithheldSchema = Type.Object({
  /** The panes and terminals whose scrollback may hold output that must not be kept, the newest last. */
  panes: Type.Array(Type.String()),
  /** The lines of forgotten commands that an open pane may still show. */
  echoes: Type.Optional(
    Type.Array(
      Type.Object({
        paneId: Type.String(),
        length: Type.Integer(),
        hash: Type.String(),
        isJoined: Type.Optional(Type.Boolean()),
      }),
    ),
  ),
})

export type WithheldPanes = StoredFile<Static<typeof WithheldSchema>>

export async function openWithheldPanes(path: string) {
  const format = { schema: WithheldSchema, migrations: [] }
  const { db, warnings } = await readOrLeaveAlone<WithheldPanes['data']>(path, format, { panes: [] })
  return { withheld: new StoredFile(db, () => undefined), warnings }
}
