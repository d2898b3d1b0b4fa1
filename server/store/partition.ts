import { readdir, rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { Low } from 'lowdb'
import { draftsIn } from '../model/edits.js'
import { withNewWriter } from '../model/lineage.js'
import { emptyApplicationRecords, isOfHerdr, type Records } from '../model/records.js'
import { noSaves, type Saves } from '../model/saves.js'
import { noVisits, type Visits } from '../model/visits.js'
import { Drafts } from './drafts.js'
import { damagedSuffix, DurableFile } from './durable-file.js'
import { recordsFormat, savesFormat, visitsFormat } from './formats.js'
import { RecordsFile, type HerdrRecordsFile } from './records-file.js'
import { readDb, StoredFile } from './stored-file.js'

/** The files of one partition, which are all in one folder. */
export interface Partition {
  readonly uid: string
  readonly name: string
  readonly records: RecordsFile
  readonly visits: StoredFile<Visits>
  readonly saves: StoredFile<Saves>
  readonly drafts: Drafts
}

export interface HerdrPartition extends Partition {
  readonly records: HerdrRecordsFile
}

type OnChange = (partition: Partition) => void

export const isHerdrPartition = (partition: Partition): partition is HerdrPartition =>
  isOfHerdr(partition.records.data)

export const storedFilesOf = ({ records, visits, saves }: Partition) => [records, visits, saves]

function filesIn(folder: string) {
  return {
    records: new DurableFile(join(folder, 'records.json'), recordsFormat),
    visits: new DurableFile(join(folder, 'visits.json'), visitsFormat),
    saves: new DurableFile(join(folder, 'saves.json'), savesFormat),
  }
}

function assemble(
  folder: string,
  { records, visits, saves }: { records: Low<Records>; visits: Low<Visits>; saves: Low<Saves> },
  onChange: OnChange,
): Partition {
  const drafts = new Drafts(join(folder, 'drafts'))
  const noteDrafts = (isWrite: boolean) => {
    const { workspaces, pending: { departures = [] } = {} } = partition.records.data
    drafts.referredTo(draftsIn([...workspaces, ...departures.map(({ workspace }) => workspace)]), isWrite)
  }
  const announce = () => onChange(partition)
  const partition: Partition = {
    uid: records.data.uid,
    name: records.data.name,
    records: new RecordsFile(records, (isWritten) => {
      if (isWritten) noteDrafts(true)
      announce()
    }),
    visits: new StoredFile(visits, announce),
    saves: new StoredFile(saves, announce),
    drafts,
  }
  noteDrafts(false)
  return partition
}

/** `prepare` stores the drafts that the records refer to. */
export async function createPartition(
  folder: string,
  records: Records,
  onChange: OnChange,
  prepare?: (drafts: Drafts) => Promise<void>,
): Promise<Partition> {
  const files = filesIn(folder)
  const dbs = {
    records: new Low(files.records, records),
    visits: new Low(files.visits, noVisits()),
    saves: new Low(files.saves, noSaves()),
  }
  const partition = assemble(folder, dbs, onChange)
  try {
    await prepare?.(partition.drafts)
    await dbs.records.write()
    return partition
  } catch (error) {
    await rm(folder, { recursive: true, force: true }).catch(() => undefined)
    throw error
  }
}

/** There is no partition if neither its records nor their backup are usable. */
export async function loadPartition(folder: string, onChange: OnChange) {
  const files = filesIn(folder)
  const uid = basename(folder)
  const noRecords = emptyApplicationRecords({ uid, name: '', createdAt: 0 })
  const dbs = {
    records: await readDb(files.records, noRecords),
    visits: await readDb(files.visits, noVisits()),
    saves: await readDb(files.saves, noSaves()),
  }
  const warnings = Object.values(files).flatMap(({ warnings }) => warnings)
  if (dbs.records.data === noRecords) return { warnings }

  dbs.records.data = withNewWriter({ ...dbs.records.data, uid })
  const partition = assemble(folder, dbs, onChange)
  // A draft that only a damaged file refers to may be the user's latest text.
  if (!(await readdir(folder)).some((name) => name.includes(damagedSuffix)))
    await partition.drafts.adoptAll().catch(() => undefined)
  return { partition, warnings }
}

export async function closePartition(partition: Partition): Promise<void> {
  await Promise.all(storedFilesOf(partition).map((file) => file.close()))
}
