import type {} from '@fastify/sse'
import type { App, Context } from '../../http/context.js'
import { revisionText } from '../../model/records.js'
import type { Partition } from '../../store/partition.js'
import { Change } from './schemas.js'

export function eventRoutes(app: App, { catalog, sessions }: Context): void {
  const closers = new Set<() => void>()
  app.addHook('preClose', async () => closers.forEach((close) => close()))

  app.get(
    '/v1/events',
    {
      sse: 'manual',
      exposeHeadRoute: false,
      schema: {
        tags: ['partitions'],
        operationId: 'watchPartitions',
        summary: 'Stream server-sent events: one per partition on connecting, then one per change',
        description:
          'An event says to read again. After a change of history or status, `revision` is the same.',
        response: {
          200: { description: 'The stream.', content: { 'text/event-stream': { schema: Change } } },
        },
      },
    },
    async (_request, { sse, raw }) => {
      // A set, so that a slow listener costs one entry per partition however much changes meanwhile.
      const changed = new Set(catalog.all())
      let sent = 0
      let isSending = false
      const close = () => sse.close()

      const sendChanges = async () => {
        if (isSending) return
        isSending = true
        for (const partition of changed) {
          changed.delete(partition)
          const data = { partition: partition.name, revision: revisionText(partition.records.data) }
          await sse.send({ id: String(++sent), data })
        }
        isSending = false
      }
      const onChange = (partition: Partition) => {
        changed.add(partition)
        sendChanges().catch(close)
      }

      sse.keepAlive()
      sse.sendHeaders()
      raw.flushHeaders()
      closers.add(close)
      catalog.on('changed', onChange)
      sessions.on('status', onChange)
      sse.onClose(() => {
        closers.delete(close)
        catalog.off('changed', onChange)
        sessions.off('status', onChange)
      })
      sendChanges().catch(close)
    },
  )
}
