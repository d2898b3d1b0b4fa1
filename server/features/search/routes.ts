import { requireSession, type App, type Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import { IdParams } from '../../http/schemas.js'
import { KeyedQueue } from '../../timing/keyed-queue.js'
import { offerCommand, type Panes } from './offer-command.js'
import { CommandOffer, SearchQuery, SearchResult } from './schemas.js'
import { search, type Sources } from './search.js'

const tags = ['search']

export function searchRoutes(app: App, context: Context, sources: Sources, panes: Panes): void {
  const turns = new KeyedQueue()

  app.get(
    '/v1/search',
    {
      schema: {
        tags,
        operationId: 'search',
        summary: 'Find places, commands, output and conversations by their words',
        querystring: SearchQuery,
        response: { 200: SearchResult },
      },
    },
    ({ query }) => search(context, sources, query),
  )

  app.post(
    '/v1/partitions/:partition/commands/:id/offer',
    {
      config: { forwarding: { runs: 'home', reply: 'namesPartition' } },
      schema: {
        tags,
        operationId: 'offerCommand',
        summary: "Go to a command's pane, bringing that back if need be, and leave the command as an offer",
        params: IdParams,
        response: { 200: CommandOffer },
      },
    },
    ({ params: { partition, id } }) =>
      turns.take(id, async () => {
        const asked = await requireSession(context, partition)
        const command = await sources.journal.get(id)
        if (!command) throw new Problem('record_not_found', `There is no command ${JSON.stringify(id)}.`)
        const session = context.sessions.live().find((each) => each.partition.uid === command.uid) ?? asked
        const offered = await offerCommand(panes, session, command)
        // Asking again then finds the same pane.
        if (offered.paneId !== command.paneId)
          await sources.journal.move(command, { uid: session.partition.uid, paneId: offered.paneId })
        return offered
      }),
  )
}
