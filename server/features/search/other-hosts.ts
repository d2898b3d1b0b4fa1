import { join, relative } from 'node:path'
import { Type } from 'typebox'
import { Check } from 'typebox/schema'
import { messageOf } from '../../../common/errors.js'
import type { Context } from '../../http/context.js'
import { liesIn } from '../../http/folders.js'
import { isoTime } from '../../http/schemas.js'
import { homeNamePattern, mirrorName } from '../../model/mirror.js'
import type { Query } from '../../search/text/query.js'
import type { Hosts } from '../../ssh/hosts.js'
import { parse } from '../../ssh/replies.js'
import { withTimeout } from '../../timing/timeout.js'
import { correctionFields, HostsHit, type AskedSearch, type Found } from './schemas.js'

const longestWaitMs = 4000
const ReplySchema = Type.Object({
  items: Type.Array(HostsHit),
  notes: Type.Array(Type.String()),
  corrections: Type.Optional(Type.Array(Type.Object(correctionFields))),
})

async function ask(hosts: Hosts, host: string, query: Record<string, string>): Promise<Found> {
  const remote = hosts.linkOf(host)?.remote
  if (!remote) throw new Error('It is offline.')
  const path = `/v1/search?${new URLSearchParams({ ...query, scope: 'here' }).toString()}`
  const answer = await withTimeout(remote.send('GET', path, { timeoutMs: 2 * longestWaitMs }), longestWaitMs)
  if (!answer) throw new Error(`It gave no answer within ${longestWaitMs / 1000} s.`)
  const reply = parse(answer.body)
  if (!Check(ReplySchema, reply))
    throw new Error(`Its answer, with status ${answer.status}, is no list of hits.`)
  return {
    items: reply.items
      .filter(({ partition }) => homeNamePattern.test(partition))
      .map((hit) => ({ ...hit, partition: mirrorName(host, hit.partition), elsewhere: host })),
    corrections: reply.corrections,
    notes: reply.notes.map((note) => `${host}: ${note}`),
  }
}

/** Has each host search what it holds itself. One that cannot costs only its own hits. */
export function askHosts(
  { hosts, transcripts }: Context,
  asked: AskedSearch,
  { since, until }: Query,
  only?: string,
): Promise<Found>[] {
  // The same folder there is the one at the same place below that home.
  const there = (path?: string) =>
    path && liesIn([transcripts.home], path) ? join('~', relative(transcripts.home, path)) : path
  const passedOn = {
    ...asked,
    ...{
      in: there(asked.in),
      repository: there(asked.repository),
      file: there(asked.file),
      cwd: there(asked.cwd),
    },
    ...{ since: isoTime(since), until: isoTime(until) },
    ...{ partition: undefined, herdrSocket: undefined, herdrPaneId: undefined },
  }
  const query = Object.fromEntries(
    Object.entries(passedOn).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  )
  return hosts
    .all()
    .filter(({ name }) => name === (only ?? name))
    .map(({ name }) =>
      ask(hosts, name, query).catch((error: unknown) => ({
        items: [],
        notes: [`${name} was not searched. ${messageOf(error)}`],
      })),
    )
}
