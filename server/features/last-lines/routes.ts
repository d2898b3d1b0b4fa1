import { requirePartition, requireRecord, type App, type Context } from '../../http/context.js'
import { fromHome } from '../../http/forwarding.js'
import { IdParams } from '../../http/schemas.js'
import { withTimeout } from '../../timing/timeout.js'
import type { KeptLines } from './index.js'
import { describePreview, panesToShow } from './preview.js'
import { Preview } from './schemas.js'

/** What is remembered is worth showing even while herdr stalls. */
const longestReadMs = 1200

export function previewRoute(app: App, context: Context, lastLines: KeptLines): void {
  const { sessions } = context
  app.get(
    '/v1/partitions/:partition/records/:id/preview',
    {
      config: fromHome,
      schema: {
        tags: ['places'],
        operationId: 'previewRecord',
        summary: "Read a place's layout, and its pane's last lines",
        params: IdParams,
        response: { 200: Preview },
      },
    },
    async ({ params }) => {
      const partition = requirePartition(context, params.partition)
      const places = panesToShow(requireRecord(partition.records.data, params.id))
      const session = sessions.watcherOf(partition)?.session
      const [first] = places
      if (session && first)
        await withTimeout(lastLines.readNow(session, first.pane.id).catch(session.logFailure), longestReadMs)
      const place = places.find(({ pane }) => lastLines.of(partition, pane.id)) ?? first
      return describePreview(place, place && lastLines.of(partition, place.pane.id))
    },
  )
}
