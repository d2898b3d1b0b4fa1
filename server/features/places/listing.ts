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

/** Everything that can be searched for, with the caller's own partition first. */
export function listPlaces(
  context: Context,
  visitsOf: (partition: Partition) => Visits,
  own: Partition | undefined,
  limit: number,
  folders: Folders,
): Entry[] {
  const others = context.catalog.all().filter((partition) => partition !== own)
  const entries: Entry[] = []
  for (const partition of own ? [own, ...others] : others) {
    if (entries.length >= limit) break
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
      if (absence && entry.action !== 'none') entry.action = canBeCopied(entry) ? 'copy' : 'none'
      if (isCutOff) entry.forgettable = entry.previewId = undefined
      entries.push(Object.assign(entry, home))
    }
  }
  return entries.slice(0, limit)
}

function entriesOf(
  { records: { data: records }, saves }: Partition,
  visits: Visits,
  isOwn: boolean,
  folders?: Folders,
): Listed[] {
  if (isApplication(records)) {
    const conversations = conversationEntries(records).map((entry) => ({ ...entry, action: 'none' as const }))
    return [...applicationEntries(records, visits), ...conversations]
  }
  return [
    ...openEntries(records, visits, isOwn, folders),
    ...(folders ? offerEntries(records) : []),
    ...closedPlaces(records, folders),
    ...lostPlaces(records, folders),
    ...conversationEntries(records),
    ...saves.data.items.map(saveEntry),
  ]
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
