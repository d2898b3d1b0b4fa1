import { Type } from 'typebox'
import type { Progress } from '../../../common/internal.js'
import { requirePartition, type App, type Context } from '../../http/context.js'
import { partitionParams } from '../../http/schemas.js'
import { openPanes } from '../../model/tree.js'

/** For a caller that waits on a restore. It stays out of the session's queue, which the restore holds. */
export function progressRoute(app: App, context: Context): void {
  app.get(
    '/internal/partitions/:partition/progress',
    { schema: { hide: true, params: Type.Object(partitionParams) } },
    async ({ params }): Promise<Progress> => {
      const partition = requirePartition(context, params.partition)
      const session = context.sessions.watcherOf(partition)?.session
      const records = partition.records.data
      const toCreate = (records.pending?.restores ?? [])
        .flatMap(({ tabs }) => tabs)
        .flatMap(({ panes }) => panes)
      const created = new Set(session?.recorder.created.values())
      const filling = openPanes(session?.partition.records.data ?? { workspaces: [] }).filter(({ pane }) =>
        session?.beingFilled.has(pane.id),
      )
      const agentPanes = filling.length > 0 ? await session?.herdr.agentPanes() : []
      const withAgent = new Set(agentPanes?.map(({ herdrId }) => herdrId))
      return {
        toCreate: toCreate.length,
        created: toCreate.filter(({ id }) => created.has(id)).length,
        filling: filling.length,
        agents: filling.filter(({ pane }) => withAgent.has(pane.herdrId)).length,
      }
    },
  )
}
