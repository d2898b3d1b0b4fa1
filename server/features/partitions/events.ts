import type {} from '@fastify/sse'
import type { App, Context } from '../../http/context.js'
import type { Partition } from '../../store/partition.js'
import { changeOf, type Change, type ChangeLog } from './change-log.js'
import * as schemas from './schemas.js'

export function eventRoutes(app: App, { catalog }: Context, log: ChangeLog): void {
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
          200: { description: 'The stream.', content: { 'text/event-stream': { schema: schemas.Change } } },
        },
      },
    },
    async (_request, { sse, raw }) => {
      // By partition, so that a slow listener costs an entry or two for each however much changes meanwhile.
      const changed = new Map(catalog.all().map((partition) => [partition.uid, changeOf(partition)]))
      let sent = 0
      let isSending = false
      const close = () => sse.close()

      const sendChanges = async () => {
        if (isSending) return
        isSending = true
        for (const [key, data] of changed) {
          changed.delete(key)
          await sse.send({ id: String(++sent), data })
        }
        isSending = false
      }
      const onChange = ({ uid }: Partition, change: Change) => {
        changed.set(change.show ? `${uid} show` : uid, change)
        sendChanges().catch(close)
      }

      sse.keepAlive()
      sse.sendHeaders()
      raw.flushHeaders()
      closers.add(close)
      log.on('change', onChange)
      sse.onClose(() => {
        closers.delete(close)
        log.off('change', onChange)
      })
      sendChanges().catch(close)
    },
  )
}
