// What another host asks in order to resume a conversation of this one. Not part of the contract.
import { Type, type Static } from 'typebox'
import type { App, Context } from '../../../http/context.js'
import type { Resolve } from '../../../http/ids.js'
import { Problem } from '../../../http/problem.js'
import { agentLaunchOf } from '../../../model/agent-launch.js'
import { ConversationSchema } from '../../../model/conversation.js'
import { withDeadline } from '../../../sessions/deadline.js'
import { notCarried, originOf, requireCarriable } from './belonging.js'
import { checkoutOf, CodeStateSchema } from './checkouts.js'

export const sendingPath = '/internal/conversations'

const { agent, sessionId, sessionKind, title, flags, uncarried, unknownFlags, account, wrapper } =
  ConversationSchema.properties

export const DepartingSchema = Type.Object({
  ...{ agent, sessionId, sessionKind, title, flags, uncarried, unknownFlags, account, wrapper },
  cwd: Type.String(),
  home: Type.String(),
  checkout: Type.Optional(CodeStateSchema),
})

export type Departing = Static<typeof DepartingSchema>

export function sendingRoutes(app: App, context: Context, resolve: Resolve): void {
  const { ignoring, resumer, sessions, transcripts, courier } = context
  const schema = { hide: true, querystring: Type.Object({ address: Type.String(), id: Type.String() }) }

  const requireAtRest = async ({ address, id }: Static<typeof schema.querystring>) => {
    await withDeadline(() => Promise.all(sessions.live().map(({ recorder }) => recorder.refresh())))
    const { conversation } = await resolve(address, id)
    if (!conversation) throw new Problem('record_not_found', `No conversation is known in ${id}.`)
    requireCarriable(conversation.agent)
    const { found, origin } = await originOf(context, conversation)
    await ignoring.followLinksIn(conversation.cwd, found.cwd)
    if ([conversation.cwd, found.cwd].some((cwd) => ignoring.hidesFolder(cwd)))
      throw new Problem('not_carried', 'Its folder is ignored.')
    if (await withDeadline(() => resumer.findRunning(conversation)))
      throw new Problem('conversation_running', `${conversation.agent} is running with it.`)
    return { conversation, found, origin }
  }

  app.get(sendingPath, { schema }, async ({ query }): Promise<Departing> => {
    const { conversation, found } = await requireAtRest(query)
    const { agent, sessionId, title = found.title, cwd = found.cwd ?? '' } = conversation
    const { flags, uncarried, unknownFlags, wrapper } = agentLaunchOf(conversation)
    return {
      ...{ agent, sessionId, title, cwd, flags, uncarried, unknownFlags, wrapper },
      sessionKind: sessionId.startsWith('/') ? 'path' : 'id',
      account: transcripts.accountOf(conversation),
      home: transcripts.home,
      checkout: cwd ? await checkoutOf(cwd) : undefined,
    }
  })

  app.get(`${sendingPath}/parcel`, { schema, exposeHeadRoute: false }, async ({ query }, reply) => {
    const { origin } = await requireAtRest(query)
    const open = () => reply.hijack().raw.writeHead(200, { 'content-type': 'application/gzip' })
    // Once it has begun, the other host notices a failure by the early end.
    await courier.send(origin, open).catch((error: unknown) => reply.sent || notCarried(error))
  })
}
