import pLimit from 'p-limit'
import type { App, Context } from '../../http/context.js'
import { findRecord } from '../../model/tree.js'
import { baseOf } from '../../model/versions.js'
import { mostLinesPerPane } from '../../search/output.js'
import type { PaneKey } from '../../search/tables/commands.js'
import type { Query } from '../../search/text/query.js'
import type { Session } from '../../sessions/session.js'
import { unwritable } from '../../store/disk.js'
import type { ForgettingIntent } from '../../store/forgetting.js'
import type { Partition } from '../../store/partition.js'
import { paceMs } from '../../timing/paces.js'
import { Task } from '../../timing/task.js'
import { OutputReader, type CommandsIn } from './reader.js'
import { Schedule } from './schedule.js'
import { Shelves } from './shelves.js'
import { Withholding } from './withholding.js'

export type KeptOutput = ReturnType<typeof keepOutput>

/** Keeps the panes' output where the settings say, for as long as their records last. */
export function keepOutput(app: App, context: Context, journal: CommandsIn) {
  const { catalog, sessions, settingsFile, warnings } = context
  const readers = new WeakMap<Session, OutputReader>()
  const shelves = new Shelves(context)

  /** A partition that is missing or could not be read may still have the record. */
  const hasRecord = ({ uid, paneId }: PaneKey) => {
    const partition = catalog.find(uid)
    return !partition || findRecord(partition.records.data, paneId) !== undefined
  }
  const expire = async () => {
    // A record may be absent only because its file is, and the user may yet put that back.
    const isWhole = (uid: string) => !catalog.warnings.some(({ text }) => text.includes(uid))
    await shelves.keepOnly((pane) => hasRecord(pane) || !isWhole(pane.uid), false)
  }
  const expiry = new Task(expire, { retries: true })
  const inTurn = pLimit(1)
  const followSettings = () =>
    inTurn(() => shelves.followSettings()).catch((error: unknown) => void warnings.push(unwritable(error)))

  const forget = async (
    { uid, isWholePartition, paneIds, commands }: ForgettingIntent,
    withholding: Withholding,
  ) => {
    if (commands.length > 0) {
      // First, so that no read brings back what is erased next.
      await withholding.withholdEchoes(commands)
      await shelves.eraseEchoes(commands)
    }
    const doomed = new Set(paneIds)
    // An editor forgets often, and its panes have no output.
    if (isWholePartition || (doomed.size > 0 && catalog.find(uid)?.records.data.kind !== 'application'))
      await shelves.keepOnly(
        (pane) => pane.uid !== uid || !(isWholePartition || doomed.has(pane.paneId)),
        true,
      )
  }

  app.addHook('onReady', async () => {
    const withholding = await Withholding.open(context)
    await followSettings()
    context.forgetting.register({ forget: (intent) => inTurn(() => forget(intent, withholding)) })
    settingsFile.on('changed', () => void followSettings())
    sessions.on('attached', (session) => {
      const reader = new OutputReader(session, shelves, withholding, { ...context, journal })
      readers.set(session, reader)
      new Schedule(session, reader)
    })
    // Visits and changes to what is open remove no record, and must cost nothing here.
    const checked = new WeakSet<object>()
    catalog.on('changed', ({ records }) => {
      const base = baseOf(records.data) ?? records.data
      if (!checked.has(base)) expiry.request(paceMs('outputExpiry'))
      checked.add(base)
    })
  })
  app.addHook('onClose', () => inTurn(() => shelves.close()))

  const timedLinesOf = ({ uid }: Partition, paneId: string, count = mostLinesPerPane) =>
    shelves.lines({ uid, paneId }, count)
  const linesOf = async (partition: Partition, paneId: string, count?: number) =>
    (await timedLinesOf(partition, paneId, count)).map(({ text }) => text)
  context.door.outputOf = linesOf

  return {
    linesOf,
    timedLinesOf,
    readNow: async (session: Session, paneId: string) => readers.get(session)?.read(paneId),
    search: (query: Query) => shelves.search(query),
    spellers: () => shelves.spellers(),
    withGaps: () => shelves.withGaps(),
  }
}
