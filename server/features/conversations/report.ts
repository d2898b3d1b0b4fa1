import { Problem } from '../../http/problem.js'
import { bind, type ConversationReport } from '../../model/bindings.js'
import { faultOfSessionId } from '../../model/conversation.js'
import { isApplication } from '../../model/records.js'
import { findRecord, locatePane, openPane } from '../../model/tree.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Session } from '../../sessions/session.js'
import type { Partition } from '../../store/partition.js'

type Where = { paneId?: string; herdrPaneId?: string }

export function requireSessionId(sessionId: string): void {
  const fault = faultOfSessionId(sessionId)
  if (fault)
    throw new Problem('invalid_request', `The session id ${JSON.stringify(sessionId.slice(0, 40))} ${fault}.`)
}

/** Binds a reported conversation to a pane and to the agent that runs there now, and returns its id. */
export async function report(session: Session, where: Where, facts: ConversationReport): Promise<string> {
  const { herdr, recorder, partition } = session
  const named = where.paneId === undefined ? undefined : findRecord(partition.records.data, where.paneId)
  const herdrId =
    named?.kind === 'pane' && named.record.state === 'open' ? named.record.herdrId : where.herdrPaneId

  const paneId = await withDeadline(async () => {
    // A moved pane's shell still has its old id, which herdr resolves.
    const observed = herdrId === undefined ? undefined : await herdr.pane(herdrId)
    if (observed) await recorder.foregrounds.read(observed).then(() => recorder.refresh())
    return observed && locatePane(partition.records.data, observed.herdrId)?.pane.id
  })

  return bindToPane(partition, paneId, facts, where)
}

/** Returns the conversation's id. An application's report needs no more than this. */
export function bindToPane(
  partition: Partition,
  paneId: string | undefined,
  facts: ConversationReport,
  where: Where,
) {
  return partition.records.edit((next, revision) => {
    const pane = openPane(next, paneId)
    if (!pane)
      throw new Problem(
        'pane_not_found',
        `${partition.name} has no open pane ${where.paneId ?? where.herdrPaneId}.`,
      )
    const [before] = pane.conversations ?? []
    const conversation = bind(next, pane, facts, Date.now())
    if (isApplication(next) && conversation.id !== before?.id) conversation.revision = revision
    return conversation.id
  })
}
