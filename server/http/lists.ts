import type { FastifyReply } from 'fastify'
import { mapInSlices } from '../timing/slices.js'

const [opening, closing] = ['{"items":[', ']}']
const itemsPerPiece = 20

/** The reply of a route whose list can hold thousands. It is described and turned into JSON in slices. */
export async function longList<Source, Item>(
  reply: Pick<FastifyReply, 'serialize' | 'serializer' | 'header'>,
  sources: Iterable<Source>,
  describe: (source: Source) => Item,
): Promise<{ items: Item[] }> {
  const items = await mapInSlices(sources, describe)
  const starts = Array.from(
    { length: Math.ceil(items.length / itemsPerPiece) },
    (_, piece) => piece * itemsPerPiece,
  )
  const pieces = await mapInSlices(starts, (start) => {
    const json = reply.serialize({ items: items.slice(start, start + itemsPerPiece) }) as string
    return Buffer.from((start > 0 ? ',' : '') + json.slice(opening.length, -closing.length))
  })
  const body = Buffer.concat([Buffer.from(opening), ...pieces, Buffer.from(closing)])
  reply.header('content-type', 'application/json; charset=utf-8')
  // Fastify sends a buffer from a serializer as it is, though its types admit only text.
  reply.serializer(() => body as unknown as string)
  return { items }
}
