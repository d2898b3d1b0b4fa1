// The way to the host that owns a partition.
import { homeOf } from '../model/mirror.js'
import type { Link } from '../ssh/link.js'
import type { Context } from './context.js'
import { Problem } from './problem.js'

export interface Home {
  host: string
  link?: Link
  /** What the partition is called there. */
  address: string
}

/** Nothing for a partition whose home is here. A name reaches whatever bears it there now, mirrored yet or not. */
export function homeFor({ catalog, hosts }: Context, address: string): Home | undefined {
  const [named, partition] = [homeOf(address), catalog.find(address)]
  const mirror = partition?.records.data.mirror
  const ownLink = named && hosts.linkOf(named.host)
  if (named && ownLink?.remote) return { host: named.host, link: ownLink, address: named.homeName }
  if (!partition || !mirror)
    return named && ownLink && { host: named.host, link: ownLink, address: named.homeName }
  if (mirror.retired && !named)
    throw new Problem(
      'partition_offline',
      `${mirror.host} no longer has this partition. It can be read, and restored from.`,
    )
  return {
    host: mirror.host,
    link: (!mirror.retired && hosts.linkTo(partition)) || ownLink,
    address: mirror.homeUid,
  }
}

export function requireOnline({ host, link }: Home) {
  if (link?.remote) return { link, remote: link.remote }
  link?.hurry()
  const why = link ? (link.problems[0] ?? 'It has not answered yet.') : 'It is no longer a listed host.'
  throw new Problem('partition_offline', `${host} is offline, so nothing was done. ${why}`)
}
