import { findRecord, isOpen } from '../../model/tree.js'
import { inOrder } from '../../model/unread.js'
import type { Session } from '../../sessions/session.js'
import type { Catalog } from '../../store/catalog.js'
import type { Partition } from '../../store/partition.js'
import { Task } from '../../timing/task.js'
import { previousPlace } from './destinations.js'
import type { SessionHistory } from './session-history.js'

/** By herdr's id of a workspace: how many things are unread in it, and whether `last` would go there. */
function tokensOf({ partition }: Session, history: SessionHistory): Map<string, string> {
  const records = partition.records.data
  const counts = new Map<string, number>()
  for (const { paneId } of inOrder(partition.unread.data.items)) {
    const workspace = findRecord(records, paneId)?.workspace
    if (workspace && isOpen(workspace))
      counts.set(workspace.herdrId, (counts.get(workspace.herdrId) ?? 0) + 1)
  }
  const tokens = new Map([...counts].map(([herdrId, count]) => [herdrId, `•${count}`]))
  const previous = previousPlace(history.current(), records, 'workspace')?.record.herdrId
  if (previous) tokens.set(previous, `↩ ${tokens.get(previous) ?? ''}`.trimEnd())
  return tokens
}

/** Keeps retrace's token in herdr's sidebar up to date. Returns its removal. */
export function markWorkspaces(
  session: Session,
  history: SessionHistory,
  catalog: Catalog,
): () => Promise<void> {
  let isWanted = true
  let shown = new Map(session.snapshot?.tokens)
  session.on('recorded', () => (shown = new Map(session.snapshot?.tokens)))

  const sync = async () => {
    const wanted = isWanted ? tokensOf(session, history) : new Map<string, string>()
    for (const herdrId of new Set([...shown.keys(), ...wanted.keys()])) {
      const token = wanted.get(herdrId)
      if (token === shown.get(herdrId)) continue
      await session.herdr.mark(herdrId, token ?? null)
      if (token) shown.set(herdrId, token)
      else shown.delete(herdrId)
    }
  }

  const syncing = new Task(sync, { inTurn: session.queue, onFailure: session.logFailure })
  const syncSoon = () => syncing.request()
  const onChanged = (partition: Partition) => partition === session.partition && syncSoon()
  session.on('moved', syncSoon).on('visit', syncSoon).on('recorded', syncSoon)
  catalog.on('changed', onChanged)
  session.once('ended', () => catalog.off('changed', onChanged))
  syncSoon()

  return () => {
    isWanted = false
    return syncing.run().catch(session.logFailure)
  }
}
