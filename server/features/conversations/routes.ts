import { requirePartition, requireSession, type Action, type App, type Context } from '../../http/context.js'
import { fromMirror } from '../../http/forwarding.js'
import { longList } from '../../http/lists.js'
import { Problem } from '../../http/problem.js'
import { IdParams, noContent, PartitionParams } from '../../http/schemas.js'
import { isApplication } from '../../model/records.js'
import { isOpen } from '../../model/tree.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Notice } from '../../sessions/notices.js'
import type { Session } from '../../sessions/session.js'
import type { Partition } from '../../store/partition.js'
import { describe } from './describe.js'
import { heldConversations, withoutRepeats, type Held } from './listing.js'
import { bindToPane, report, requireSessionId } from './report.js'
import { resume, type RestoreShell } from './resume.js'
import * as schemas from './schemas.js'

const path = '/v1/partitions/:partition/conversations'
const shared = { tags: ['conversations'], params: PartitionParams }

function requireHeld(partition: Partition, id: string): Held {
  const held = heldConversations(partition).find(({ conversation }) => conversation.id === id)
  if (!held)
    throw new Problem('record_not_found', `${partition.name} has no conversation ${JSON.stringify(id)}.`)
  return held
}

interface FromRecovery {
  restoreShell: RestoreShell
  /** Nothing if the pane has no offer that the key may run. */
  runNewestOffer: (session: Session, herdrPaneId?: string) => Promise<Notice | undefined> | undefined
}

/** Adds the routes, and returns the `resume` action. */
export function addConversations(
  app: App,
  context: Context,
  { restoreShell, runNewestOffer }: FromRecovery,
): Record<string, Action> {
  const means = { resumer: context.resumer, launcher: context.launcher, restoreShell }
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
    async ({ params, body: { paneId, herdrPaneId, sessionId, ...facts } }, reply) => {
      const partition = requirePartition(context, params.partition)
      if (!paneId === !herdrPaneId)
        throw new Problem('invalid_request', 'Name the pane by either paneId or herdrPaneId.')
      if (sessionId === undefined) return reply.code(204).send(null)
      requireSessionId(sessionId)
      const where = { paneId, herdrPaneId }
      const id = isApplication(partition.records.data)
        ? await bindToPane(partition, paneId, { ...facts, sessionId }, where)
        : await report(await requireSession(context, params.partition), where, { ...facts, sessionId })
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
      const held = requireHeld(requirePartition(context, params.partition), params.id)
      return resume(means, await requireSession(context, params.partition), held, body)
    },
  )

  return {
    async resume(session, callerHerdrPaneId) {
      await withDeadline(() => session.recorder.refresh())
      const runningOffer = runNewestOffer(session, callerHerdrPaneId)
      if (runningOffer) return runningOffer
      const held = heldConversations(session.partition).find(
        ({ place, isCurrent }) => isCurrent && place?.pane.herdrId === callerHerdrPaneId,
      )
      if (!held) return { message: 'This pane has had no agent conversation, and has no new offer.' }
      const { outcome, herdrPaneId } = await resume(means, session, held, {})
      return outcome === 'focused' && herdrPaneId === callerHerdrPaneId
        ? { message: 'Its conversation is running.' }
        : undefined
    },
  }
}
