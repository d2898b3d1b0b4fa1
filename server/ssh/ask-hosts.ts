// For what is asked of each host and not copied from it.
import type { TSchema } from 'typebox'
import { Check } from 'typebox/schema'
import { homeNamePattern, mirrorName } from '../model/mirror.js'
import { withTimeout } from '../timing/timeout.js'
import type { Hosts } from './hosts.js'
import { parse } from './replies.js'

const longestWaitMs = 4000

/** Fails with the reason, as a sentence. */
export async function askHost<Schema extends TSchema>(
  hosts: Hosts,
  host: string,
  path: string,
  schema: Schema,
) {
  const remote = hosts.linkOf(host)?.remote
  if (!remote) throw new Error('It is offline.')
  const answer = await withTimeout(remote.send('GET', path, { timeoutMs: 2 * longestWaitMs }), longestWaitMs)
  if (!answer) throw new Error(`It gave no answer within ${longestWaitMs / 1000} s.`)
  const reply = parse(answer.body)
  if (!Check(schema, reply))
    throw new Error(`Its answer, with status ${answer.status}, is not the list that was asked for.`)
  return reply
}

/** A host's items, with their partitions as this host names them. */
export const asMirrored = <Item extends { partition: string }>(host: string, items: Item[]) =>
  items
    .filter(({ partition }) => homeNamePattern.test(partition))
    .map((item) => ({ ...item, partition: mirrorName(host, item.partition), elsewhere: host }))
