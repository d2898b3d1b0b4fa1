import type { IncomingMessage, ServerResponse } from 'node:http'
import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox'
import type { FastifyBaseLogger, FastifyInstance, RawServerDefault } from 'fastify'
import type { Warning } from '../../common/internal.js'
import type { Locations } from '../../common/locations.js'
import type { Agents } from '../agents/agents.js'
import type { Courier } from '../agents/carrying/courier.js'
import type { Transcripts } from '../agents/transcripts.js'
import type { Copies } from '../copies/copies.js'
import { herdrSocketOf, isApplication } from '../model/records.js'
import type { Retention } from '../model/retention.js'
import { findRecord, type Holder, type Place } from '../model/tree.js'
import type { Workspace } from '../model/workspace.js'
import type { Door } from '../panes/door.js'
import type { Resumer } from '../panes/agents/resumer.js'
import type { SearchFiles } from '../search/search-file.js'
import type { Notice } from '../sessions/notices.js'
import type { Session } from '../sessions/session.js'
import type { Sessions } from '../sessions/sessions.js'
import type { Ignoring } from '../settings/ignoring.js'
import type { Settings } from '../settings/schema.js'
import type { SettingsFile } from '../settings/settings-file.js'
import type { HookedShells } from '../shells/hooked-shells.js'
import type { Hosts } from '../ssh/hosts.js'
import type { Approvals } from '../store/approvals.js'
import type { Catalog } from '../store/catalog.js'
import type { Forgetting } from '../store/forgetting.js'
import type { Indexing } from '../store/indexing.js'
import { isHerdrPartition, type Partition } from '../store/partition.js'
import { Problem } from './problem.js'

export type App = FastifyInstance<
  RawServerDefault,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  TypeBoxTypeProvider
>

/** What routes may ask of the process. */
export interface Lifecycle {
  isStopping(): boolean
  stop(reason: string): void
  /** Of the loopback port, if one is open. */
  url(): string | undefined
}

/** What every feature is built from. */
export interface Context {
  catalog: Catalog
  sessions: Sessions
  hosts: Hosts
  agents: Agents
  transcripts: Transcripts
  courier: Courier
  copies: Copies
  approvals: Approvals
  hooked: HookedShells
  indexing: Indexing
  forgetting: Forgetting
  searchFiles: SearchFiles
  door: Door
  resumer: Resumer
  /** These three follow the settings file, so read a field when it is needed. */
  settings: Settings
  ignoring: Ignoring
  retention: Retention
  settingsFile: SettingsFile
  locations: Locations
  lifecycle: Lifecycle
  /** What went wrong while starting, for `status`. */
  warnings: Warning[]
}

/** What a key in herdr runs. It returns what to tell the user, if there is anything. */
export type Action = (session: Session, callerHerdrPaneId?: string) => Promise<Notice | undefined>

export function requirePartition({ catalog }: Context, address: string): Partition {
  const partition = catalog.find(address)
  if (!partition)
    throw new Problem('partition_not_found', `There is no partition ${JSON.stringify(address)}.`)
  return partition
}

/** A caller outside herdr is taken to mean the only one that runs. */
export function callersHerdr({ sessions }: Context, herdrSocket?: string) {
  const [only, another] = sessions.live()
  const own = herdrSocket ? sessions.partitionKnownOn(herdrSocket) : another ? undefined : only?.partition
  return own && isHerdrPartition(own) ? own : undefined
}

export function requireRecord<Tree extends Workspace>(
  records: Holder<Tree> & { name: string },
  id: string,
): Place<Tree> {
  const place = findRecord(records, id)
  if (!place) throw new Problem('record_not_found', `${records.name} has no record ${JSON.stringify(id)}.`)
  return place
}

export function statusOf({ catalog, sessions, hosts }: Context, partition: Partition) {
  const records = partition.records.data
  if (catalog.isRetired(partition)) return 'retired'
  if (records.mirror) return hosts.linkTo(partition)?.statusOf(partition) ?? 'offline'
  return isApplication(records) || sessions.watcherOf(partition)?.session?.isAnswering ? 'live' : 'offline'
}

/** A partition that an application writes, and that this server is home to. */
export function requireApplication(context: Context, address: string): Partition {
  const partition = requirePartition(context, address)
  const { data } = partition.records
  if (data.mirror) throw new Problem('read_only', `${partition.name} is on another host.`)
  if (!isApplication(data))
    throw new Problem('read_only', `herdr decides which workspaces ${partition.name} has.`)
  return partition
}

export async function requireSession(context: Context, address: string): Promise<Session> {
  const partition = requirePartition(context, address)
  if (!herdrSocketOf(partition.records.data)) {
    throw new Problem('not_a_herdr_session', `${partition.name} belongs to an application, not to a herdr.`)
  }
  return context.sessions.of(partition)
}
