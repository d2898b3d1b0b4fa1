import { requirePartition, requireRecord, type App, type Context } from '../../http/context.js'
import { fromHome } from '../../http/forwarding.js'
import { IdParams } from '../../http/schemas.js'
import type { PaneKey } from '../../search/tables/commands.js'
import type { Partition } from '../../store/partition.js'
import { withTimeout } from '../../timing/timeout.js'
import type { KeptOutput } from './index.js'
import { describePreview, panesToShow, previewedLines } from './preview.js'
import { Output, Preview } from './schemas.js'

const path = '/v1/partitions/:partition/records/:id'
/** What is remembered is worth showing even while herdr stalls. */
const longestReadMs = 1200

/** `paneOfHit` gives the pane of a command or a conversation that a search has found. */
export function outputRoutes(
  app: App,
  context: Context,
  output: KeptOutput,
  paneOfHit: (id: string) => Promise<PaneKey | undefined>,
): void {
  /** The pane that stands for a record, with its last lines as of now. */
  const shownFor = async (partition: Partition, id: string, count?: number) => {
    const places = panesToShow(requireRecord(partition.records.data, id))
    const session = context.sessions.watcherOf(partition)?.session
    const [first] = places
    if (session && first)
      await withTimeout(
        output.readNow(session, first.pane.id).catch(() => undefined),
        longestReadMs,
      )
    for (const place of places) {
      const lines = await output.linesOf(partition, place.pane.id, count)
      if (lines.length > 0) return { place, lines }
    }
    return { place: first, lines: [] }
  }

  app.get(
    `${path}/preview`,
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
      const { place, lines } = await shownFor(
        requirePartition(context, params.partition),
        params.id,
        2 * previewedLines,
      )
      return describePreview(place, lines)
    },
  )

  app.get(
    `${path}/output`,
    {
      config: fromHome,
      schema: {
        tags: ['search'],
        operationId: 'getOutput',
        summary: "Read what a pane has shown, by a place's id or a hit's",
        params: IdParams,
        response: { 200: Output },
      },
    },
    async ({ params }) => {
      const { uid = params.partition, paneId = params.id } = (await paneOfHit(params.id)) ?? {}
      const { place, lines } = await shownFor(requirePartition(context, uid), paneId)
      return { paneId: place?.pane.id, lines, keptIn: context.settings.keep_last_lines }
    },
  )
}
