import { HerdrRecordsSchema, newEpoch, RecordsSchema, type Records } from '../model/records.js'
import { SavesSchema, type Saves } from '../model/saves.js'
import { VisitsSchema, type Visits } from '../model/visits.js'
import type { Format } from './format.js'
import { recordsToFormat2, savesToFormat2 } from './to-format-2.js'

export const recordsFormat: Format<Records> = {
  schema: ({ kind }) => (kind === 'herdr' ? HerdrRecordsSchema : RecordsSchema),
  migrations: [recordsToFormat2],
  // Revisions and ids given out after the backup was made must not be given out again.
  recovered: (records) => (records.mirror ? records : { ...records, epoch: newEpoch() }),
}

export const visitsFormat: Format<Visits> = { schema: VisitsSchema, migrations: [] }

export const savesFormat: Format<Saves> = { schema: SavesSchema, migrations: [savesToFormat2] }
