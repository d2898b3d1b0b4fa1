import { Type, type Static } from 'typebox'
import { herdrSocketOf, revisionText } from '../model/records.js'
import { everyRecord } from '../model/tree.js'
import type { State } from '../model/workspace.js'
import type { Partition } from '../store/partition.js'
import { statusOf, type Context } from './context.js'
import { Counts, isoTime, named, oneOf, optionalText, timestamp } from './schemas.js'

export const partitionRevision = Type.String({
  description: 'Opaque. It changes with the records, and is never used twice.',
})

export const PartitionSchema = named(
  'Partition',
  Type.Object({
    id: Type.String({
      description: '`local`, `local~<session>`, `app:<name>`, or `ssh:<host>` and so on for a mirror.',
    }),
    uid: Type.String({ description: 'Never changes, and works as an address too.' }),
    status: oneOf(['live', 'offline', 'retired']),
    revision: partitionRevision,
    herdrSocket: optionalText('Only on this host.'),
    herdrVersion: optionalText('Of the running server.'),
    gapAt: Type.Optional(
      timestamp('When events from herdr were last missed. Visits made then may be missing.'),
    ),
    host: optionalText('The home of a mirror.'),
    syncedAt: Type.Optional(timestamp('When a mirror was last known to equal its home.')),
    open: Counts,
    closed: Counts,
    lost: Counts,
  }),
)

export function describePartition(context: Context, partition: Partition): Static<typeof PartitionSchema> {
  const records = partition.records.data
  const { session, gapAt } = context.sessions.watcherOf(partition) ?? {}
  const link = context.hosts.linkTo(partition)
  const found = everyRecord(records)
  const count = (state: State) => {
    const counts = { workspaces: 0, tabs: 0, panes: 0 }
    for (const { kind, record } of found) if (record.state === state) counts[`${kind}s`] += 1
    return counts
  }
  return {
    id: partition.name,
    uid: partition.uid,
    status: statusOf(context, partition),
    revision: revisionText(records),
    herdrSocket: session?.herdr.socket ?? herdrSocketOf(records),
    herdrVersion: session?.version,
    gapAt: gapAt === undefined ? undefined : isoTime(gapAt),
    host: records.mirror?.host,
    syncedAt:
      records.mirror && isoTime((link?.statusOf(partition) && link.heardAt) || records.mirror.syncedAt),
    open: count('open'),
    closed: count('closed'),
    lost: count('lost'),
  }
}

/** A partition as a caller in the partition `own` is to address it and hear of it. */
export function whereaboutsOf(context: Context, partition: Partition, own?: Partition) {
  const absence = partition === own ? undefined : absenceOf(context, partition)
  return {
    // A retired partition's name has passed to its successor.
    address: absence === 'retired' ? partition.uid : partition.name,
    elsewhere: partition === own ? undefined : `${nameOf(partition)}${absence ? ` (${absence})` : ''}`,
    absence,
  }
}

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
