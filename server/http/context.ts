import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox'
import type { FastifyBaseLogger, FastifyInstance, RawServerDefault } from 'fastify'
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Locations } from '../../common/locations.js'
import type { Hosts } from '../ssh/hosts.js'
import type { Catalog, Partition } from '../store/catalog.js'
import { isApplication } from '../model/records.js'
import type { Retention } from '../model/retention.js'
import type { Notice } from '../sessions/notices.js'
import type { Resumer } from '../panes/resumer.js'
import type { Session } from '../sessions/session.js'
import type { Sessions } from '../sessions/sessions.js'
import type { Settings } from '../settings.js'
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
  resumer: Resumer
  settings: Settings
  /** While the settings file is wrong, nothing stored is deleted. */
  areSettingsSound: boolean
  retention: Retention
  locations: Locations
  lifecycle: Lifecycle
  /** What went wrong while starting, for `status`. */
  warnings: string[]
}

/** What a key in herdr runs. It returns what to tell the user, if there is anything. */
export type Action = (session: Session, callerHerdrPaneId?: string) => Promise<Notice | undefined>

export function requirePartition({ catalog }: Context, address: string): Partition {
  const partition = catalog.find(address)
  if (!partition)
    throw new Problem('partition_not_found', `There is no partition ${JSON.stringify(address)}.`)
  return partition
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
  if (!partition.records.data.herdrSocket) {
    throw new Problem('not_a_herdr_session', `${partition.name} belongs to an application, not to a herdr.`)
  }
  return context.sessions.of(partition)
}
