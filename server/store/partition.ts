import { readdir, rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { draftsIn } from '../model/edits.js'
import { withNewWriter } from '../model/lineage.js'
import type { Records } from '../model/records.js'
import { noSaves, type Saves } from '../model/saves.js'
import { noVisits, type Visits } from '../model/visits.js'
import { Drafts } from './drafts.js'
import { damagedSuffix, DurableFile } from './durable-file.js'
import { recordsFormat, savesFormat, visitsFormat } from './formats.js'
import { StoredFile } from './stored-file.js'

export interface Partition {
  readonly uid: string
  readonly name: string
  readonly records: StoredFile<Records>
  readonly visits: StoredFile<Visits>
  readonly saves: StoredFile<Saves>
  readonly drafts: Drafts
}

type OnChange = (partition: Partition) => void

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
  files: ReturnType<typeof filesIn>,
  data: { records: Records; visits?: Visits | null; saves?: Saves | null },
  onChange: OnChange,
): Partition {
  const drafts = new Drafts(join(folder, 'drafts'))
  const noteDrafts = (isWrite: boolean) => {
    const { workspaces, departures = [] } = partition.records.data
    drafts.referredTo(draftsIn([...workspaces, ...departures.map(({ workspace }) => workspace)]), isWrite)
  }
  const announce = () => onChange(partition)
  const partition: Partition = {
    uid: data.records.uid,
    name: data.records.name,
    records: new StoredFile(files.records, data.records, (isWritten) => {
      if (isWritten) noteDrafts(true)
      announce()
    }),
    visits: new StoredFile(files.visits, data.visits ?? noVisits(), announce),
    saves: new StoredFile(files.saves, data.saves ?? noSaves(), announce),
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
  const partition = assemble(folder, files, { records }, onChange)
  try {
    await prepare?.(partition.drafts)
    await files.records.write(records)
    return partition
  } catch (error) {
    await rm(folder, { recursive: true, force: true }).catch(() => undefined)
    throw error
  }
}

/** There is no partition if neither its records nor their backup are usable. */
export async function loadPartition(folder: string, onChange: OnChange) {
  const files = filesIn(folder)
  const records = await files.records.read()
  const others = { visits: await files.visits.read(), saves: await files.saves.read() }
  const partition =
    records &&
    assemble(
      folder,
      files,
      { ...others, records: withNewWriter({ ...records, uid: basename(folder) }) },
      onChange,
    )
  // A draft that only a damaged file refers to may be the user's latest text.
  if (!(await readdir(folder)).some((name) => name.includes(damagedSuffix)))
    await partition?.drafts.adoptAll().catch(() => undefined)
  return { partition, warnings: Object.values(files).flatMap(({ warnings }) => warnings) }
}

export async function closePartition(partition: Partition): Promise<void> {
  await Promise.all(storedFilesOf(partition).map((document) => document.close()))
}
