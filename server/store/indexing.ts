import { Type, type Static } from 'typebox'
import { readOrLeaveAlone } from './optional-file.js'
import { StoredFile } from './stored-file.js'

/** What the index of transcripts is made from, and so must outlast it. */
const IndexingSchema = Type.Object({
  /** Those that have been seen in a pane, once more for each `store` that lies outside them. */
  accounts: Type.Array(
    Type.Object({ agent: Type.String(), account: Type.String(), store: Type.Optional(Type.String()) }),
  ),
  /** Hashes of the conversations that are never indexed again. */
  forgotten: Type.Array(Type.String()),
  /** The worktrees that a pane has been in, each with its repository's folder of git's files. */
  worktrees: Type.Optional(
    Type.Array(Type.Object({ path: Type.String(), store: Type.String(), paneId: Type.String() })),
  ),
})

export type Indexing = StoredFile<Static<typeof IndexingSchema>>

export async function openIndexing(path: string) {
  const forgets = ({ worktrees = [] }: Indexing['data'], newer: Indexing['data']) =>
    worktrees.length > (newer.worktrees?.length ?? 0)
  const format = { schema: IndexingSchema, migrations: {}, forgets }
  const { db, warnings } = await readOrLeaveAlone<Indexing['data']>(path, format, {
    accounts: [],
    forgotten: [],
  })
  return { indexing: new StoredFile(db, () => undefined), warnings }
}
