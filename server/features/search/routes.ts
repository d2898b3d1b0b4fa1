import { requireSession, type App, type Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import { IdParams } from '../../http/schemas.js'
import type { HerdrRecords } from '../../model/records.js'
import { openPane } from '../../model/tree.js'
import { offerIdOf } from '../../panes/offers/ids.js'
import { inNewTab, placeOf, withNeighbours } from '../../panes/places.js'
import type { CommandRow } from '../../search/tables/commands.js'
import type { Session } from '../../sessions/session.js'
import { KeyedQueue } from '../../timing/keyed-queue.js'
import type { Sources } from './finders.js'
import { CommandOffer, SearchQuery, SearchResult } from './schemas.js'
import { search } from './search.js'

const tags = ['search']

/** Goes to a command's pane, or to a new one if that has no record here, and leaves the command as an offer. */
async function offerCommand({ door }: Context, session: Session, { paneId, launch }: CommandRow) {
  const { partition } = session
  const request = (records: HerdrRecords) => {
    const where = placeOf(records, paneId) ?? inNewTab(records, undefined, launch.cwd)
    return { wishes: withNeighbours(records, { where, what: { launch }, how: 'offer' }) }
  }
  const steps = await door.bring(session, request, { takesFocus: true })
  const { place, skip } = steps.find(({ wish }) => wish.what) ?? {}
  const pane = openPane(partition.records.data, place?.pane.id)
  if (!pane || skip) {
    const code = skip?.code === 'directory_missing' ? skip.code : 'record_not_open'
    throw new Problem(code, `Its pane could not be brought back: ${skip?.reason}.`)
  }
  return {
    offerId: offerIdOf(pane.id, launch),
    paneId: pane.id,
    herdrPaneId: pane.herdrId,
    partition: partition.name,
  }
}

export function searchRoutes(app: App, context: Context, sources: Sources): void {
  const turns = new KeyedQueue()

  app.get(
    '/v1/search',
    {
      schema: {
        tags,
        operationId: 'search',
        summary: 'Find places, commands, output and conversations by their words, or by filters',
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
        const offered = await offerCommand(context, session, command)
        // Asking again then finds the same pane.
        if (offered.paneId !== command.paneId)
          await sources.journal.move(command, { uid: session.partition.uid, paneId: offered.paneId })
        return offered
      }),
  )
}
