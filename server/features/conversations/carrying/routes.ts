import { resolve as resolvePath } from 'node:path'
import { requireSession, type App, type Context } from '../../../http/context.js'
import { fromHome } from '../../../http/forwarding.js'
import type { Resolve } from '../../../http/ids.js'
import { Problem } from '../../../http/problem.js'
import { IdParams, PartitionParams } from '../../../http/schemas.js'
import * as schemas from '../schemas.js'
import { accountsSeen, requireCarriable } from './belonging.js'
import { resumeFromHost } from './from-host.js'
import { sendingRoutes } from './sending.js'

const path = '/v1/partitions/:partition/conversations'

export function carryingRoutes(app: App, context: Context, resolve: Resolve): void {
  app.addHook('onReady', () => context.courier.tidy().catch((error: unknown) => app.log.warn(error)))
  app.addHook('onClose', () => context.courier.close())
  sendingRoutes(app, context, resolve)

  app.get(
    `${path}/:id/accounts`,
    {
      config: fromHome,
      schema: {
        tags: ['conversations'],
        operationId: 'listAccounts',
        summary: "List the accounts of a conversation's agent that have been seen on its host",
        params: IdParams,
        response: { 200: schemas.AgentAccountList },
      },
    },
    async ({ params }) => {
      const { conversation } = await resolve(params.partition, params.id)
      if (!conversation) throw new Problem('record_not_found', `No conversation is known in ${params.id}.`)
      requireCarriable(conversation.agent)
      const own = resolvePath(context.transcripts.accountOf(conversation) ?? '/')
      const seen = await accountsSeen(context, conversation.agent)
      return { items: seen.map((folder) => ({ folder, current: folder === own })) }
    },
  )

  app.post(
    `${path}/carry`,
    {
      config: { forwarding: { runs: 'home', reply: 'namesPartition' } },
      schema: {
        tags: ['conversations'],
        operationId: 'carryConversation',
        summary: "Copy another host's conversation to this one, and resume it",
        params: PartitionParams,
        body: schemas.CarryRequest,
        response: { 200: schemas.Resumed },
      },
    },
    async ({ params, body }) =>
      resumeFromHost(context, await requireSession(context, params.partition), body),
  )
}
