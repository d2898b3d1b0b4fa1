import { readdir, rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { Low } from 'lowdb'
import { draftsIn } from '../model/edits.js'
import { withNewWriter } from '../model/lineage.js'
import { draftsOf } from '../model/open-part.js'
import { emptyApplicationRecords, isOfHerdr, type Records } from '../model/records.js'
import { noSaves, type Saves } from '../model/saves.js'
import { noUnread, type Unread } from '../model/unread.js'
import { noVisits, type Visits } from '../model/visits.js'
import { damagedSuffix } from './damage.js'
import { Drafts } from './drafts.js'
import { DurableFile } from './durable-file.js'
import { savesFormat, unreadFormat, visitsFormat } from './formats.js'
import { RecordsFile, type HerdrRecordsFile } from './records-file.js'
import { SplitRecords } from './split-records.js'
import { readDb, StoredFile } from './stored-file.js'

/** The files of one partition, which are all in one folder. */
export interface Partition {
  readonly uid: string
  readonly name: string
  readonly records: RecordsFile
  readonly visits: StoredFile<Visits>
  readonly unread: StoredFile<Unread>
  readonly saves: StoredFile<Saves>
  readonly drafts: Drafts
  /** The present records, as the documents that store them. */
  documents(): ReturnType<SplitRecords['documentsOf']>
}

export interface HerdrPartition extends Partition {
  readonly records: HerdrRecordsFile
}

type OnChange = (partition: Partition) => void

export const isHerdrPartition = (partition: Partition): partition is HerdrPartition =>
  isOfHerdr(partition.records.data)

export const storedFilesOf = ({ records, visits, unread, saves }: Partition) => [
  records,
  visits,
  unread,
  saves,
]

function filesIn(folder: string) {
  return {
    records: new SplitRecords(folder),
    visits: new DurableFile(join(folder, 'visits.json'), visitsFormat),
    unread: new DurableFile(join(folder, 'unread.json'), unreadFormat),
    saves: new DurableFile(join(folder, 'saves.json'), savesFormat),
  }
}

function assemble(
  split: SplitRecords,
  drafts: Drafts,
  {
    records,
    visits,
    unread,
    saves,
  }: { records: Low<Records>; visits: Low<Visits>; unread: Low<Unread>; saves: Low<Saves> },
  onChange: OnChange,
): Partition {
  const noteDrafts = (backup: 'unknown' | 'previous') => {
    const { data } = partition.records
    const departing = draftsIn(data.pending?.departures?.map(({ workspace }) => workspace) ?? [])
    drafts.referredTo([...draftsOf(data), ...departing], split.isBackupOf(data) ? 'same' : backup)
  }
  const announce = () => onChange(partition)
  const partition: Partition = {
    uid: records.data.uid,
    name: records.data.name,
    records: new RecordsFile(records, (isWritten) => {
      if (isWritten) noteDrafts('previous')
      announce()
    }),
    visits: new StoredFile(visits, announce),
    unread: new StoredFile(unread, announce),
    saves: new StoredFile(saves, announce),
    drafts,
    documents: () => split.documentsOf(partition.records.data),
  }
  noteDrafts('unknown')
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
    unread: new Low(files.unread, noUnread()),
    saves: new Low(files.saves, noSaves()),
  }
  const partition = assemble(files.records, new Drafts(join(folder, 'drafts')), dbs, onChange)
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
    unread: await readDb(files.unread, noUnread()),
    saves: await readDb(files.saves, noSaves()),
  }
  const warnings = Object.values(files).flatMap(({ warnings }) => warnings)
  if (dbs.records.data === noRecords) return { warnings }

  dbs.records.data = withNewWriter({ ...dbs.records.data, uid })
  const drafts = new Drafts(join(folder, 'drafts'))
  // A draft that only a damaged file refers to may be the user's latest text.
  if (!(await readdir(folder)).some((name) => name.includes(damagedSuffix)))
    await drafts.adoptAll().catch(() => undefined)
  const partition = assemble(files.records, drafts, dbs, onChange)
  if (files.records.warnings.some(({ kind }) => kind === 'damagedFile')) await drafts.setAsideUnreferred()
  return { partition, warnings }
}

export async function closePartition(partition: Partition): Promise<void> {
  await Promise.all(storedFilesOf(partition).map((file) => file.close()))
}
