import { statusOf, type Context } from '../../http/context.js'
import { isApplication, revisionText } from '../../model/records.js'
import type { Visits } from '../../model/visits.js'
import type { Partition } from '../../store/partition.js'
import { applicationEntries } from './application-entries.js'
import { conversationEntries } from './conversation-entries.js'
import { closedPlaces, lostPlaces, saveEntry } from './ended-entries.js'
import type { Folders } from './folders.js'
import { offerEntries } from './offer-entries.js'
import { openEntries } from './open-entries.js'
import type { Entry, Listed } from './schemas.js'

/** Everything that can be searched for, with the caller's own partition first. Each entry is made when it is asked for. */
export function* listPlaces(
  context: Context,
  visitsOf: (partition: Partition) => Visits,
  own: Partition | undefined,
  limit: number,
  folders: Folders,
): Generator<Entry> {
  const others = context.catalog.all().filter((partition) => partition !== own)
  let count = 0
  for (const partition of own ? [own, ...others] : others) {
    const records = partition.records.data
    const isOwn = partition === own
    const absence = isOwn ? undefined : absenceOf(context, partition)
    const isCutOff = records.mirror && (absence === 'retired' || !context.hosts.linkTo(partition)?.remote)
    const home = {
      // A retired partition's name has passed to its successor.
      partition: absence === 'retired' ? partition.uid : partition.name,
      revision: revisionText(records),
      elsewhere: isOwn ? undefined : `${nameOf(partition)}${absence ? ` (${absence})` : ''}`,
    }
    for (const entry of entriesOf(
      partition,
      visitsOf(partition),
      isOwn,
      records.mirror || absence ? undefined : folders,
    )) {
      if (count++ >= limit) return
      if (absence && entry.action !== 'none') entry.action = canBeCopied(entry) ? 'copy' : 'none'
      if (isCutOff) entry.forgettable = entry.previewId = undefined
      yield Object.assign(entry, home)
    }
  }
}

function* entriesOf(
  { records: { data: records }, saves }: Partition,
  visits: Visits,
  isOwn: boolean,
  folders?: Folders,
): Generator<Listed> {
  if (isApplication(records)) {
    yield* applicationEntries(records, visits)
    for (const entry of conversationEntries(records)) yield { ...entry, action: 'none' }
    return
  }
  yield* openEntries(records, visits, isOwn, folders)
  if (folders) yield* offerEntries(records)
  yield* closedPlaces(records, folders)
  yield* lostPlaces(records, folders)
  yield* conversationEntries(records, folders)
  for (const save of saves.data.items) yield saveEntry(save)
}

const canBeCopied = ({ kind }: Listed) => ['workspace', 'tab', 'pane'].includes(kind)

/** Why nothing can be done there, if so. */
function absenceOf(context: Context, partition: Partition): string | undefined {
  const status = statusOf(context, partition)
  if (status === 'live') return undefined
  if (status === 'retired' || partition.records.data.mirror) return status
  // A herdr that only stalls still has its places.
  return context.sessions.watcherOf(partition)?.session ? undefined : 'stopped'
}

/** Such as "session work", "nvim", "devbox" or "session work on devbox". */
function nameOf({ name, records }: Partition): string {
  const { host, homeName = name } = records.data.mirror ?? {}
  if (homeName === 'local') return host ?? 'the default session'
  const own = homeName.replace(/^local~/, 'session ').replace(/^app:/, '')
  return host ? `${own} on ${host}` : own
}
