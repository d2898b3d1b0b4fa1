import { maskText } from '../../../common/secrets.js'
import { requirePartition, requireSession, type App } from '../../http/context.js'
import { fromMirror } from '../../http/forwarding.js'
import { longList } from '../../http/lists.js'
import { Problem } from '../../http/problem.js'
import { IdParams, noContent, PartitionParams } from '../../http/schemas.js'
import { isApplication } from '../../model/records.js'
import { isOpen } from '../../model/tree.js'
import type { Partition } from '../../store/partition.js'
import { resumeInAccount } from './carrying/other-account.js'
import { describe } from './describe.js'
import { heldConversations, withoutRepeats, type Held } from './listing.js'
import { park, type Parking } from './park.js'
import { bindToPane, report, requireSessionId } from './report.js'
import { restart } from './restart.js'
import { fork, resume } from './resume.js'
import * as schemas from './schemas.js'

/** The id of a conversation's record, for its own id or for that of a search's hit. */
export type RecordIdOf = (partition: Partition, id: string) => Promise<string>

const path = '/v1/partitions/:partition/conversations'
const shared = { tags: ['conversations'], params: PartitionParams }

function requireHeld(partition: Partition, id: string): Held {
  const held = heldConversations(partition).find(({ conversation }) => conversation.id === id)
  if (!held)
    throw new Problem('record_not_found', `${partition.name} has no conversation ${JSON.stringify(id)}.`)
  return held
}

export function conversationRoutes(app: App, context: Parking, recordIdOf: RecordIdOf): void {
  const heldAt = async ({ partition: address, id }: { partition: string; id: string }) => {
    const partition = requirePartition(context, address)
    return requireHeld(
      partition,
      isApplication(partition.records.data) ? id : await recordIdOf(partition, id),
    )
  }

  app.get(
    path,
    {
      config: fromMirror,
      schema: {
        ...shared,
        operationId: 'listConversations',
        summary: 'List agent conversations, the current ones first',
        querystring: schemas.ConversationQuery,
        response: { 200: schemas.ConversationList },
      },
    },
    async ({ params, query: { paneId, herdrPaneId } }, reply) => {
      const partition = requirePartition(context, params.partition)
      const isAsked = ({ place }: Held) =>
        (!paneId || place?.pane.id === paneId) &&
        (!herdrPaneId || (place?.pane.herdrId === herdrPaneId && isOpen(place.pane)))
      const listed = withoutRepeats(heldConversations(partition).filter(isAsked))
      return longList(reply, listed, (held) => describe(context, partition, held))
    },
  )

  app.post(
    path,
    {
      schema: {
        ...shared,
        operationId: 'reportConversation',
        summary: "Report a pane's conversation, which becomes its current one",
        body: schemas.ConversationReport,
        response: { 200: schemas.Conversation, ...noContent },
      },
    },
    async ({ params, body: { paneId, herdrPaneId, reporterPid, sessionId, title, ...stated } }, reply) => {
      const partition = requirePartition(context, params.partition)
      if (!paneId === !herdrPaneId)
        throw new Problem('invalid_request', 'Name the pane by either paneId or herdrPaneId.')
      if (sessionId === undefined) return reply.code(204).send(null)
      requireSessionId(sessionId)
      const where = { paneId, herdrPaneId, reporterPid }
      const facts = { ...stated, sessionId, title: title === undefined ? undefined : maskText(title) }
      const id = isApplication(partition.records.data)
        ? await bindToPane(partition, paneId, facts, where)
        : await report(context, await requireSession(context, params.partition), where, {
            ...facts,
            sessionId,
          })
      return describe(context, partition, requireHeld(partition, id))
    },
  )

  app.post(
    `${path}/:id/resume`,
    {
      config: { forwarding: { runs: 'home', reply: 'namesPartition' } },
      schema: {
        ...shared,
        operationId: 'resumeConversation',
        summary: 'Resume a conversation, or focus it if it is running',
        params: IdParams,
        body: schemas.ResumeRequest,
        response: { 200: schemas.Resumed },
      },
    },
    async ({ params, body }) => {
      const held = await heldAt(params)
      const session = await requireSession(context, params.partition)
      const moved = await resumeInAccount(context, session, held, body)
      return moved ?? (body.restart ? restart : resume)(context, session, held, body)
    },
  )

  app.post(
    `${path}/:id/park`,
    {
      schema: {
        ...shared,
        operationId: 'parkConversation',
        summary: "End a conversation's idle agent, and leave an offer that wakes it",
        params: IdParams,
        response: { 200: schemas.Parked },
      },
    },
    async ({ params }) => {
      const held = await heldAt(params)
      return park(context, await requireSession(context, params.partition), held)
    },
  )

  app.post(
    `${path}/:id/fork`,
    {
      schema: {
        ...shared,
        operationId: 'forkConversation',
        summary: 'Start a copy of a conversation in a split beside it',
        params: IdParams,
        response: { 200: schemas.Forked },
      },
    },
    async ({ params }) => {
      const held = await heldAt(params)
      return fork(context, await requireSession(context, params.partition), held)
    },
  )
}
