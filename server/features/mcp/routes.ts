import pLimit from 'p-limit'
import type { App, Context } from '../../http/context.js'
import { askerOf } from './asker.js'
import type { ToolMeans } from './means.js'
import { McpAnswer, McpSearchQuery, McpShowQuery, McpUnreadQuery } from './schemas.js'
import { answerSearch } from './search.js'
import { answerShow } from './show.js'
import { answerUnread } from './unread.js'

const mostAtOnce = 4
const shared = { tags: ['mcp'], response: { 200: McpAnswer } }

/** A route for each tool of `retrace mcp`. None of them changes anything. */
export function mcpRoutes(app: App, context: Context, means: ToolMeans): void {
  // An agent may make many calls at once, and the user's own searches share the workers.
  const inTurn = pLimit(mostAtOnce)

  app.get(
    '/v1/mcp/search',
    {
      schema: {
        ...shared,
        operationId: 'searchForAgent',
        summary: "Search this host, within an agent's scope",
        querystring: McpSearchQuery,
      },
    },
    ({ query }) => inTurn(async () => answerSearch(context, means, await askerOf(context, query), query)),
  )

  app.get(
    '/v1/mcp/show',
    {
      schema: {
        ...shared,
        operationId: 'showToAgent',
        summary: "Read a conversation or an output, within an agent's scope",
        querystring: McpShowQuery,
      },
    },
    ({ query }) => inTurn(async () => answerShow(context, means, await askerOf(context, query), query)),
  )

  app.get(
    '/v1/mcp/unread',
    {
      schema: {
        ...shared,
        operationId: 'listUnreadForAgent',
        summary: "List what is unread, within an agent's scope",
        querystring: McpUnreadQuery,
      },
    },
    ({ query }) => inTurn(async () => answerUnread(means, await askerOf(context, query), query)),
  )
}
