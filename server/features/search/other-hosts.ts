import { join, relative } from 'node:path'
import { Type } from 'typebox'
import { messageOf } from '../../../common/errors.js'
import type { Context } from '../../http/context.js'
import { liesIn } from '../../http/folders.js'
import { isoTime } from '../../http/schemas.js'
import type { Query } from '../../search/text/query.js'
import { askHost, asMirrored } from '../../ssh/ask-hosts.js'
import type { Hosts } from '../../ssh/hosts.js'
import { correctionFields, HostsHit, type AskedSearch, type Found } from './schemas.js'

const ReplySchema = Type.Object({
  items: Type.Array(HostsHit),
  notes: Type.Array(Type.String()),
  corrections: Type.Optional(Type.Array(Type.Object(correctionFields))),
})

async function ask(hosts: Hosts, host: string, query: Record<string, string>): Promise<Found> {
  const path = `/v1/search?${new URLSearchParams({ ...query, scope: 'here' }).toString()}`
  const reply = await askHost(hosts, host, path, ReplySchema)
  return {
    items: asMirrored(host, reply.items),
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
