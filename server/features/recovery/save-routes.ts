import { requirePartition, requireSession, type App, type Context } from '../../http/context.js'
import { fromMirror } from '../../http/forwarding.js'
import { noContent, PartitionParams, requireName } from '../../http/schemas.js'
import { describeSave } from './describe.js'
import { save } from './saves.js'
import * as schemas from './schemas.js'

const path = '/v1/partitions/:partition/saves'
const shared = { tags: ['saves'], params: schemas.SaveParams }

export function saveRoutes(app: App, context: Context): void {
  app.get(
    path,
    {
      config: fromMirror,
      schema: {
        ...shared,
        operationId: 'listSaves',
        summary: 'List the named saves, newest first',
        params: PartitionParams,
        response: { 200: schemas.SaveList },
      },
    },
    async ({ params }) => ({
      items: requirePartition(context, params.partition).saves.data.items.map(describeSave),
    }),
  )

  app.put(
    `${path}/:name`,
    {
      schema: {
        ...shared,
        operationId: 'putSave',
        summary: 'Save what is open now, replacing any save of that name',
        body: schemas.SaveRequest,
        response: { 200: schemas.Save, 201: schemas.Save },
      },
    },
    async ({ params, body }, reply) => {
      requireName('save name', params.name, 200)
      const { taken, isNew } = await save(
        await requireSession(context, params.partition),
        params.name,
        body.only,
      )
      return reply.code(isNew ? 201 : 200).send(describeSave(taken))
    },
  )

  app.delete(
    `${path}/:name`,
    {
      schema: {
        ...shared,
        operationId: 'deleteSave',
        summary: 'Delete a save, if it exists',
        response: noContent,
      },
    },
    async ({ params }, reply) => {
      await requirePartition(context, params.partition).saves.commit((saves) => {
        const items = saves.items.filter(({ name }) => name !== params.name)
        return items.length === saves.items.length ? saves : { items }
      })
      return reply.code(204).send(null)
    },
  )
}
