import type { Context } from '../../http/context.js'
import { whereaboutsOf } from '../../http/partitions.js'
import { isApplication, revisionText } from '../../model/records.js'
import type { Visits } from '../../model/visits.js'
import type { Partition } from '../../store/partition.js'
import { terminalPaneOf } from '../../store/terminal-panes.js'
import { applicationEntries } from './application-entries.js'
import { conversationEntries } from './conversation-entries.js'
import { ConversationRows } from './conversation-rows.js'
import { closedPlaces, lostPlaces, saveEntry } from './ended-entries.js'
import type { Folders } from './folders.js'
import { withoutIgnoredTitles } from './ignored-titles.js'
import { offerEntries } from './offer-entries.js'
import { openEntries } from './open-entries.js'
import type { PlaceEntry, UnplacedEntry } from './schemas.js'
import { unreadStatesIn } from './unread-entries.js'

/** Everything that can be searched for, with the caller's own partition first. Each entry is made when it is asked for. */
export function* listPlaces(
  context: Context,
  visitsOf: (partition: Partition) => Visits,
  own: Partition | undefined,
  limit: number,
  folders?: Folders,
  isWanted?: (entry: UnplacedEntry) => boolean,
): Generator<PlaceEntry> {
  const others = context.catalog.all().filter((partition) => partition !== own)
  let count = 0
  for (const partition of own ? [own, ...others] : others) {
    const records = partition.records.data
    const isOwn = partition === own
    const { address, elsewhere, absence } = whereaboutsOf(context, partition, own)
    const isCutOff = records.mirror && (absence === 'retired' || !context.hosts.linkTo(partition)?.remote)
    const home = { partition: address, revision: revisionText(records), elsewhere }
    const addState = unreadStatesIn(partition)
    const { agents } = context.sessions.watcherOf(partition)?.session ?? {}
    for (const entry of entriesOf(
      context,
      partition,
      visitsOf(partition),
      isOwn,
      records.mirror || absence ? undefined : folders,
    )) {
      if (isWanted?.(entry) === false) continue
      if (count++ >= limit) return
      if (absence && entry.action !== 'none') entry.action = canBeCopied(entry) ? 'copy' : 'none'
      if (isCutOff) entry.forgettable = entry.previewId = entry.showId = undefined
      addState(entry)
      if (agents?.in(entry.id)?.agentStatus === 'working') entry.working = true
      yield Object.assign(entry, home)
    }
  }
}

function* entriesOf(
  { catalog, ignoring }: Context,
  { records: { data }, saves }: Partition,
  visits: Visits,
  isOwn: boolean,
  folders?: Folders,
): Generator<UnplacedEntry> {
  const records = withoutIgnoredTitles(data, ignoring)
  const rows = new ConversationRows(records)
  if (isApplication(records)) {
    yield* applicationEntries(records, visits, (id) => terminalPaneOf(catalog, id, records.mirror?.host))
    for (const entry of conversationEntries(records, rows)) yield { ...entry, action: 'none' }
    return
  }
  yield* openEntries(records, visits, isOwn, rows, folders)
  if (folders) yield* offerEntries(records, rows)
  yield* closedPlaces(records, rows, folders)
  yield* lostPlaces(records, rows, folders)
  yield* conversationEntries(records, rows, folders)
  for (const save of saves.data.items) yield saveEntry(save)
}

const canBeCopied = ({ kind }: UnplacedEntry) => ['workspace', 'tab', 'pane'].includes(kind)
