import { requirePartition, type App, type Context } from '../../http/context.js'
import type { Partition } from '../../store/partition.js'
import type { Change, ChangeLog } from './change-log.js'
import { ChangeList, ChangeQuery } from './schemas.js'

/** Below the 30 s after which many clients give up. */
const usualWaitSeconds = 25

export function changeRoute(app: App, context: Context, log: ChangeLog): void {
  const waits = new Set<() => void>()
  app.addHook('preClose', async () => waits.forEach((end) => end()))

  app.get(
    '/v1/changes',
    {
      exposeHeadRoute: false,
      schema: {
        tags: ['partitions'],
        operationId: 'listChanges',
        summary: 'List what has changed since a cursor, and wait if nothing has',
        description:
          'Ask first with no cursor, and then with the one from each reply. A cursor that is too old gets a 410.',
        querystring: ChangeQuery,
        response: { 200: ChangeList },
      },
    },
    async ({ query: { cursor, partition, only, waitSeconds } }, { raw }) => {
      const uid = partition === undefined ? undefined : requirePartition(context, partition).uid
      const changes = () => log.since(cursor, uid).filter(({ show }) => !only || show)
      if (cursor !== undefined && changes().length === 0)
        await new Promise<void>((resolve) => {
          const onChange = (changed: Partition, { show }: Change) => {
            if (changed.uid === (uid ?? changed.uid) && (!only || show)) end()
          }
          const end = () => {
            clearTimeout(timer)
            waits.delete(end)
            log.off('change', onChange)
            resolve()
          }
          const timer = setTimeout(end, 1000 * Number(waitSeconds ?? usualWaitSeconds))
          waits.add(end)
          log.on('change', onChange)
          raw.once('close', end)
        })
      return { cursor: log.cursor, items: changes() }
    },
  )
}
