import { resolve } from 'node:path'
import { bodyOf, type Client, type Schemas } from '../client/client.js'

export type Entry = Schemas['PlaceEntry']

export async function listEntries(client: Client, limit?: number): Promise<Entry[]> {
  const socket = process.env.HERDR_SOCKET_PATH
  const query = { herdrSocket: socket ? resolve(socket) : undefined, limit: limit?.toString() }
  return (await bodyOf(client.GET('/v1/places', { params: { query } }))).items
}

/** An interrupted pane is listed both as open and as lost. */
export const keyOf = ({ partition, section, id, offerId }: Entry) =>
  `${partition} ${section} ${offerId ?? id}`
