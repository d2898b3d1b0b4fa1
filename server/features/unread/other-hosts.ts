import { Type } from 'typebox'
import { messageOf } from '../../../common/errors.js'
import { askHost, asMirrored } from '../../ssh/ask-hosts.js'
import type { Hosts } from '../../ssh/hosts.js'
import { UnreadEntrySchema, type UnreadAnswer } from './schemas.js'

const HostsUnreadSchema = Type.Object({ items: Type.Array(UnreadEntrySchema) })

/** One that is away costs only its own items. */
export async function listElsewhere(hosts: Hosts): Promise<UnreadAnswer> {
  const answers = await Promise.all(
    hosts.all().map(({ name }) =>
      askHost(hosts, name, '/v1/unread?scope=here', HostsUnreadSchema).then(
        ({ items }): UnreadAnswer => ({ items: asMirrored(name, items), notes: [] }),
        (error: unknown) => ({ items: [], notes: [`${name} was not asked. ${messageOf(error)}`] }),
      ),
    ),
  )
  return { items: answers.flatMap(({ items }) => items), notes: answers.flatMap(({ notes }) => notes) }
}
