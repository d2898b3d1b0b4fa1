import { Type } from 'typebox'
import { HerdrRecordsSchema, newEpoch, RecordsSchema, type Records } from '../model/records.js'
import { SavesSchema, type Saves } from '../model/saves.js'
import { UnreadSchema, type Unread } from '../model/unread.js'
import { VisitsSchema, type Visits } from '../model/visits.js'
import { DocumentNameSchema } from './ended/pages.js'
import type { Format } from './format.js'
import { pastOfRecords, pastOfSaves } from './migrations.js'

/** With `ended`, the records hold only what is open, and it names the index of the pages that hold the rest. */
export type StoredRecords = Records & { ended?: string }

const ended = Type.Optional(DocumentNameSchema)
const StoredHerdrSchema = Type.Object({ ...HerdrRecordsSchema.properties, ended })
const StoredSchema = Type.Object({ ...RecordsSchema.properties, ended })

/** For records that lack some of their changes, whose revisions and ids must not be given out again. */
export const withNewEpoch = (records: StoredRecords): StoredRecords =>
  records.mirror ? records : { ...records, epoch: newEpoch() }

export const recordsFormat: Format<StoredRecords> = {
  schema: ({ kind }) => (kind === 'herdr' ? StoredHerdrSchema : StoredSchema),
  ...pastOfRecords,
  recovered: withNewEpoch,
  forgets: (older, newer) => older.erasedAtRevision !== newer.erasedAtRevision,
}

export const visitsFormat: Format<Visits> = { schema: VisitsSchema, migrations: {} }

export const unreadFormat: Format<Unread> = {
  schema: UnreadSchema,
  migrations: {},
  // A backup must not bring back the state of something that has been forgotten.
  forgets: (older, newer) =>
    older.items.some((item) => !newer.items.some((each) => each.since === item.since)),
}

export const savesFormat: Format<Saves> = {
  schema: SavesSchema,
  ...pastOfSaves,
  // A save that has been replaced counts too, so that only the present saves can keep a copy of anything.
  forgets: (older, newer) =>
    older.items.some(
      ({ name, savedAt }) => !newer.items.some((save) => save.name === name && save.savedAt === savedAt),
    ),
}
