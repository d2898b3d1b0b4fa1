// What is unread, as the picker's entries.
import { resolve } from 'node:path'
import { bodyOf, type Schemas, type SlimClient } from '../client/client.js'
import type { PickerEntry } from './entries.js'

const ways = { open: 'focus', closed: 'reopen', lost: 'restore' } as const

/** Enter goes to its pane. A conversation that no pane shows is resumed. */
export function entryOfUnread(item: Schemas['UnreadEntry']): PickerEntry {
  const { id, paneId, paneState, commandId, partition, elsewhere, label, name, agent, line, title } = item
  const section = (['open', 'closed', 'lost'] as const).find((each) => each === paneState) ?? 'closed'
  const where =
    id !== paneId && !commandId && item.action !== 'focus'
      ? ({ id, kind: 'conversation', section: 'conversations', action: 'resume' } as const)
      : ({ id: paneId ?? id, kind: 'pane', section, action: ways[section] } as const)
  return {
    ...{ ...where, partition, revision: '', elsewhere, label },
    detail: [name ?? agent, line ?? title].filter(Boolean).join(': '),
    contents: title ? [title] : undefined,
    previewId: id,
    unread: item.state,
    unreadSince: item.since,
  }
}

export async function listUnread(client: SlimClient) {
  const socket = process.env.HERDR_SOCKET_PATH
  const query = { herdrSocket: socket && resolve(socket) }
  const { items, notes } = await bodyOf(client.GET('/v1/unread', { params: { query } }))
  return { entries: items.map(entryOfUnread), notes }
}

/** What is unread becomes read, and anything else is marked. */
export function toggleMark(client: SlimClient, { partition, previewId, id, unread }: PickerEntry) {
  const route = '/v1/partitions/{partition}/records/{id}/mark'
  const params = { path: { partition, id: previewId ?? id } }
  return unread ? client.DELETE(route, { params }) : client.PUT(route, { params })
}

/** The user can read on even if this fails. */
export function reportSeen(client: SlimClient, path: { partition: string; id: string }) {
  return client
    .POST('/v1/partitions/{partition}/records/{id}/seen', { params: { path } })
    .catch(() => undefined)
}
