import type { App, Context } from '../../http/context.js'
import { fromHome } from '../../http/forwarding.js'
import type { Referent, Resolve } from '../../http/ids.js'
import { Problem } from '../../http/problem.js'
import { IdParams } from '../../http/schemas.js'
import { validConversations } from '../../model/bindings.js'
import { offersOf } from '../../model/to-run.js'
import { conversationPage, itemOf, linesOfItems, parentOf, requireTranscript } from './conversations.js'
import { Outputs, type OutputSources } from './outputs.js'
import { describePreview, panesToShow, previewedLines } from './preview.js'
import * as schemas from './schemas.js'

const path = '/v1/partitions/:partition/records/:id'
const shared = { tags: ['search'], params: IdParams }

const paneOf = ({ place }: Referent) => (place?.kind === 'pane' ? place.record : undefined)

/** Whether the end of its pane's output is its own, and not a later conversation's. */
const isOnScreen = (named: Referent) =>
  named.kind !== 'conversation' || paneOf(named)?.conversations?.[0]?.id === named.conversation?.id

/** A pane has its screen to show when its agent's transcript cannot be read. */
const orNothingIf = (hasScreen: boolean) => (error: unknown) => {
  if (!hasScreen || !(error instanceof Problem)) throw error
  return undefined
}

/** Returns the reading of a page, for other features. */
export function showRoutes(app: App, context: Context, resolve: Resolve, sources: OutputSources) {
  const outputs = new Outputs(context, sources)

  const exchangeOf = async (named: Referent) => {
    const { conversation, place } = named
    if (!conversation) return undefined
    const transcript = await requireTranscript(context, conversation)
    const { user, agent } = transcript.lastExchange
    const exchange = [user ?? [], agent ?? []].flat().map(itemOf)
    if (exchange.length === 0 && isOnScreen(named)) return undefined
    return {
      ...describePreview(place && panesToShow(place)[0], linesOfItems(exchange, conversation.agent)),
      exchange,
      agent: conversation.agent,
      forkOf: await parentOf(context, conversation, transcript),
    }
  }

  /** `lines` is the page to give if it turns out to be an output. */
  const read = async (
    address: string,
    named: Referent,
    query: schemas.PageQuery,
    lines = query,
  ): Promise<schemas.ShownPage> => {
    if (named.conversation && named.kind === 'conversation')
      return conversationPage(context, named.conversation, query)
    if (named.command || query.of) return outputs.page(named, lines)
    const { pane } = (named.place && panesToShow(named.place)[0]) ?? {}
    const { conversation } = pane && pane !== paneOf(named) ? await resolve(address, pane.id) : named
    const page =
      conversation && (await conversationPage(context, conversation, query).catch(orNothingIf(true)))
    if (page && !page.note) return page
    if (!pane?.program?.forkedFrom) return outputs.page(named, lines)
    const note =
      'Nothing has been said in this fork yet. Until then, read the conversation that it was forked from.'
    return {
      kind: 'conversation',
      id: pane.id,
      title: 'A new fork',
      agent: pane.program.agent,
      cwd: pane.cwd,
      items: [],
      note,
    }
  }

  app.get(
    '/v1/partitions/:partition/ids/:id',
    {
      config: fromHome,
      schema: {
        ...shared,
        operationId: 'identify',
        summary: "Say what an id stands for: retrace's, a hit's, herdr's, or an agent's name or session",
        response: { 200: schemas.Identified },
      },
    },
    async ({ params }) => {
      const named = await resolve(params.partition, params.id)
      const { kind, id, isByHerdr = false } = named
      const pane = paneOf(named)
      return {
        kind,
        id,
        paneId: pane?.id,
        conversationId:
          kind === 'conversation'
            ? id
            : kind === 'pane'
              ? validConversations(pane?.conversations)[0]?.id
              : undefined,
        offerId: kind === 'offer' ? id : kind === 'pane' ? offersOf(pane)[0]?.id : undefined,
        byHerdr: isByHerdr,
      }
    },
  )

  app.get(
    `${path}/text`,
    {
      config: fromHome,
      schema: {
        ...shared,
        operationId: 'getText',
        summary: "Read a page of a conversation, of a command's own output or of a pane's, by any id",
        querystring: schemas.TextQuery,
        response: { 200: schemas.TextPage },
      },
    },
    async ({ params, query }) => {
      if ([query.before, query.from, query.around].filter(Boolean).length > 1)
        throw new Problem('invalid_request', 'Give only one of before, from and around.')
      return read(params.partition, await resolve(params.partition, params.id), query)
    },
  )

  app.get(
    `${path}/preview`,
    {
      config: fromHome,
      schema: {
        ...shared,
        tags: ['places'],
        operationId: 'previewRecord',
        summary:
          "Read a place's layout and last lines, a conversation's last exchange or the end of a command's output",
        response: { 200: schemas.Preview },
      },
    },
    async ({ params }) => {
      const named = await resolve(params.partition, params.id)
      if (named.command)
        return describePreview(undefined, (await outputs.ofCommand(named))?.map(({ text }) => text) ?? [])
      const exchange = await exchangeOf(named).catch(orNothingIf(isOnScreen(named)))
      if (exchange) return exchange
      const { place, lines } = await outputs.ofPlace(named, 2 * previewedLines)
      return describePreview(place, lines)
    },
  )

  app.get(
    `${path}/output`,
    {
      config: fromHome,
      schema: {
        ...shared,
        operationId: 'getOutput',
        summary:
          'Read what a pane has shown, by any id. A conversation that no pane shows gives its last messages',
        response: { 200: schemas.Output },
      },
    },
    async ({ params }) => {
      const named = await resolve(params.partition, params.id)
      const { kind, conversation } = named
      const keptIn = context.settings.keep_last_lines
      const { place, lines } = isOnScreen(named) ? await outputs.ofPlace(named) : { lines: [] }
      if (lines.length > 0 || kind !== 'conversation' || !conversation)
        return { paneId: place?.pane.id, lines, keptIn }
      const { items } = await conversationPage(context, conversation, { limit: '200' })
      return { paneId: paneOf(named)?.id, lines: linesOfItems(items, conversation.agent), keptIn }
    },
  )

  return read
}
