import { callersHerdr, requirePartition, type App, type Context } from '../../http/context.js'
import type { Resolve } from '../../http/ids.js'
import { IdParams, noContent } from '../../http/schemas.js'
import { lastFocusedFirst, panesIn } from '../../model/tree.js'
import { entryOrder, listHere } from './listing.js'
import { mark, markAsRead, subjectsOf } from './marks.js'
import { listElsewhere } from './other-hosts.js'
import { UnreadList, UnreadQuery } from './schemas.js'

const tags = ['unread']
const path = '/v1/partitions/:partition/records/:id'

export function unreadRoutes(
  app: App,
  context: Context,
  resolve: Resolve,
  untilCurrent: () => Promise<unknown>,
): void {
  const schemaOf = (operationId: string, summary: string) => ({
    schema: { tags, operationId, summary, params: IdParams, response: noContent },
  })

  /** A conversation may have been in the panes of several herdrs. */
  const read = async ({ partition, id }: { partition: string; id: string }, keepsMark: boolean) => {
    const subjects = subjectsOf(await resolve(partition, id))
    await Promise.all(context.catalog.own().map((each) => markAsRead(each, subjects, keepsMark)))
  }

  app.get(
    '/v1/unread',
    {
      schema: {
        tags,
        operationId: 'listUnread',
        summary: 'List the agents and commands that the user has yet to see, of every herdr and host',
        querystring: UnreadQuery,
        response: { 200: UnreadList },
      },
    },
    async ({ query: { scope, herdrSocket } }) => {
      const own = callersHerdr(context, herdrSocket)
      const [here, elsewhere] = await Promise.all([
        untilCurrent().then(() => listHere(context, own, resolve)),
        scope === 'here' ? { items: [], notes: [] } : listElsewhere(context.hosts),
      ])
      return { items: [...here, ...elsewhere.items].sort(entryOrder), notes: elsewhere.notes }
    },
  )

  app.put(
    `${path}/mark`,
    schemaOf('mark', 'Mark a pane or a conversation as unread, by any id'),
    async ({ params }, reply) => {
      const named = await resolve(params.partition, params.id)
      const subjects = subjectsOf(named)
      // Of a tab or a workspace, the pane that had the focus is marked.
      const [focused] = lastFocusedFirst(
        panesIn(named.place ? [named.place.workspace] : []).filter(({ pane }) =>
          subjects.some(({ paneId }) => paneId === pane.id),
        ),
      )
      const subject = subjects.find(({ paneId }) => paneId === focused?.pane.id) ?? subjects[0] ?? {}
      await mark(named.partition ?? requirePartition(context, params.partition), subject)
      return reply.code(204).send(null)
    },
  )

  app.delete(
    `${path}/mark`,
    schemaOf('unmark', 'Mark it as read, and take its mark away'),
    async ({ params }, reply) => {
      await read(params, false)
      return reply.code(204).send(null)
    },
  )

  app.post(
    `${path}/seen`,
    schemaOf('reportSeen', 'Say that the user has read it. A mark or a question stays'),
    async ({ params }, reply) => {
      await read(params, true)
      return reply.code(204).send(null)
    },
  )
}
