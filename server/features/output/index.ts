import type { App, Context } from '../../http/context.js'
import { findRecord } from '../../model/tree.js'
import { baseOf } from '../../model/versions.js'
import { mostLinesPerPane } from '../../search/output.js'
import type { PaneKey } from '../../search/tables/commands.js'
import type { Query } from '../../search/text/query.js'
import type { Session } from '../../sessions/session.js'
import { unwritable } from '../../store/disk.js'
import type { Partition } from '../../store/partition.js'
import { Delayed } from '../../timing/delayed.js'
import { DiskShelf } from './disk-shelf.js'
import { migrateLastLines, removeLastLines } from './last-lines-file.js'
import { MemoryShelf } from './memory-shelf.js'
import { Reader, type IsReturning } from './reader.js'
import { Schedule } from './schedule.js'
import type { Shelf } from './shelf.js'

export type KeptOutput = ReturnType<typeof keepOutput>

/** Output whose record has expired stays this long. Nothing shows it meanwhile. */
const expiryDelayMs = 5000

/** Keeps the panes' output where the settings say, for as long as their records last. */
export function keepOutput(app: App, context: Context, isReturning: IsReturning) {
  const { catalog, sessions, settings, areSettingsSound, locations, searchFiles, warnings } = context
  const readers = new WeakMap<Session, Reader>()
  let shelf: Shelf | undefined

  /** A partition that could not be read may still have the record. */
  const hasRecord = ({ uid, paneId }: PaneKey) => {
    const partition = catalog.find(uid)
    return partition ? findRecord(partition.records.data, paneId) !== undefined : catalog.hasFolder(uid)
  }
  const expiry = new Delayed(expiryDelayMs, async () => shelf?.keepOnly(hasRecord, false))

  app.addHook('onReady', async () => {
    const mode = settings.keep_last_lines
    const mostBytes = areSettingsSound ? settings.output_megabytes * 1_000_000 : undefined
    const warn = (error: unknown) => warnings.push(unwritable(error))
    if (mode !== 'disk' && areSettingsSound)
      await Promise.all([removeLastLines(locations.home), searchFiles.output.remove()]).catch(warn)
    if (mode === 'never' || mode === 'paused') return
    const kept = (shelf =
      mode === 'disk' ? new DiskShelf(searchFiles.output, mostBytes) : new MemoryShelf(mostBytes))
    if (kept instanceof DiskShelf) await migrateLastLines(locations.home, kept, warnings).catch(warn)

    sessions.on('attached', (session) => {
      const reader = new Reader(session, kept, isReturning)
      readers.set(session, reader)
      new Schedule(session, reader)
    })
    // Visits and changes to what is open remove no record, and must cost nothing here.
    const checked = new WeakSet<object>()
    catalog.on('changed', ({ records }) => {
      const base = baseOf(records.data) ?? records.data
      if (!checked.has(base)) expiry.soon()
      checked.add(base)
    })
  })
  app.addHook('onClose', async () => shelf?.close())

  return {
    linesOf: async ({ uid }: Partition, paneId: string, count = mostLinesPerPane) =>
      (await shelf?.lines({ uid, paneId }, count)) ?? [],
    readNow: async (session: Session, paneId: string) => readers.get(session)?.read(paneId),
    search: async (query: Query) => (await shelf?.search(query)) ?? [],
    /** Resolves once nothing is left of the panes that have lost their records. */
    erase: async () => {
      // While the settings are wrong there is no shelf, and still a file.
      await (shelf ?? new DiskShelf(searchFiles.output)).keepOnly(hasRecord, true)
    },
  }
}
