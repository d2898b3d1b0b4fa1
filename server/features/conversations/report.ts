import { adapters } from '../../agents/adapters.js'
import { ownProcesses } from '../../agents/tasks.js'
import type { Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import { bind, keepApart, type ConversationReport } from '../../model/bindings.js'
import { faultOfSessionId, isParentOf } from '../../model/conversation.js'
import { isApplication } from '../../model/records.js'
import { findRecord, locatePane, openPane, openPanes } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { ProcessTree } from '../../platform/process-tree.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Session } from '../../sessions/session.js'
import type { Partition } from '../../store/partition.js'
import { readTranscript } from './agent-files.js'
import { findDaemonSession } from './daemon-sessions.js'

type Reporter = { paneId?: string; herdrPaneId?: string; reporterPid?: number }

export function requireSessionId(sessionId: string): void {
  const fault = faultOfSessionId(sessionId)
  if (fault)
    throw new Problem('invalid_request', `The session id ${JSON.stringify(sessionId.slice(0, 40))} ${fault}.`)
}

/**
 * Binds a reported conversation to the pane whose agent holds it, and returns its id. That is the named pane, unless
 * the report is from a daemon that several panes share, or from a run that the pane's agent has started.
 */
export async function report(
  context: Context,
  session: Session,
  where: Reporter,
  facts: ConversationReport,
): Promise<string> {
  const { herdr, recorder, partition } = session
  const named = where.paneId === undefined ? undefined : findRecord(partition.records.data, where.paneId)
  const herdrId =
    named?.kind === 'pane' && named.record.state === 'open' ? named.record.herdrId : where.herdrPaneId

  const pane = await withDeadline(async () => {
    // A moved pane's shell still has its old id, which herdr resolves.
    const observed = herdrId === undefined ? undefined : await herdr.pane(herdrId)
    if (observed) await recorder.foregrounds.read(observed).then(() => recorder.refresh())
    return observed && locatePane(partition.records.data, observed.herdrId)?.pane
  })
  const apart = () => partition.records.edit((next) => keepApart(next, facts, Date.now()).id)
  if (pane && (await isOfAnotherRun(context, pane, facts, where.reporterPid))) return apart()

  const sharing = openPanes(partition.records.data).filter(({ pane }) => pane.program?.agent === facts.agent)
  if (adapters.get(facts.agent)?.daemon && sharing.length > 0) {
    for (const other of sharing)
      await findDaemonSession(context.transcripts, session, other.pane.id, [
        { ...facts, herdrId: pane?.herdrId },
      ])
    return apart()
  }
  const id = await bindToPane(partition, pane?.id, facts, where)
  await readTranscript(context, partition, pane?.id ?? '', false)
  return id
}

async function isOfAnotherRun(
  { agents }: Context,
  { program }: HerdrPane,
  facts: ConversationReport,
  reporterPid?: number,
) {
  const { agent, pid, innerPid = pid } = program ?? {}
  if (!agent) return false
  if (isParentOf(facts, program)) return true
  if (agent !== facts.agent && [agent, facts.agent].every((each) => adapters.get(each)?.integration))
    return true
  if (!reporterPid || adapters.get(facts.agent)?.daemon) return false
  const tree = await ProcessTree.read()
  const own = ownProcesses(tree, agents, agent, innerPid)
  const ancestry = tree.ancestryOf(reporterPid).slice(1)
  const between = ancestry.slice(
    0,
    Math.max(
      0,
      ancestry.findIndex((each) => own.includes(each)),
    ),
  )
  return between.some((each) => agents.isItself(each, facts.agent))
}

/** Returns the conversation's id. An application's report needs no more than this. */
export function bindToPane(
  partition: Partition,
  paneId: string | undefined,
  facts: ConversationReport,
  where: Reporter,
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
