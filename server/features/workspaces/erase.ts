// Forgetting, from the records to the last copy on disk. The store does the erasing when `erasedAtRevision` changes.
import type { Static } from 'typebox'
import type { Context } from '../../http/context.js'
import { allConversations } from '../../model/bindings.js'
import { isSameConversation, type Conversation } from '../../model/conversation.js'
import { isOfHerdr, revisionText, type Records } from '../../model/records.js'
import { dropExpired } from '../../model/retention.js'
import type { Save } from '../../model/saves.js'
import { everyRecord, findRecord, panesIn } from '../../model/tree.js'
import type { Partition } from '../../store/partition.js'
import { withDraftsOf } from './conflicts.js'
import type { Forgetting } from './edit-schemas.js'
import { forgetLoss } from './forget-loss.js'
import { forget } from './forget.js'

type Transcript = Pick<Conversation, 'agent' | 'sessionId' | 'transcriptPath'>

/** What search does for forgetting. */
export interface SearchEraser {
  /** Sorts the ids into those of records and of hits. */
  beforeErasing(ids: string[]): Promise<{
    recordIds: string[]
    commandIds: string[]
    conversations: Transcript[]
    conversationRecords: { partition: Partition; conversation: Conversation }[]
  }>
  /** Erases these, and what forgotten panes have left. Returns the damaged files that may keep a copy. */
  erase(forgotten: { conversations: Transcript[]; commandIds: string[] }): Promise<string[]>
}

interface Erased {
  ids: Set<string>
  conversations: Conversation[]
}

function forgetAll(next: Records, revision: number, named: string[], baseRevision: string): Erased {
  const conversations = allConversations(next)
  const ids = new Set(named)
  if (named.some((id) => !next.forgotten.some((tombstone) => tombstone.id === id)))
    next.erasedAtRevision = revision
  for (const id of new Set(named)) {
    const loss = next.losses.find((loss) => loss.id === id)
    if (loss) for (const paneId of forgetLoss(next, revision, loss, baseRevision, Date.now())) ids.add(paneId)
    else forget(next, revision, id, baseRevision, Date.now())
  }
  for (const tombstone of next.forgotten) if (tombstone.revision === revision) ids.add(tombstone.id)
  const remaining = new Set(allConversations(next))
  return { ids, conversations: conversations.filter((conversation) => !remaining.has(conversation)) }
}

function holdsAny(save: Save, { ids, conversations }: Erased): boolean {
  const isErased = (held: Conversation) =>
    ids.has(held.id) || conversations.some((each) => isSameConversation(each, held))
  return (
    everyRecord(save).some(({ record }) => ids.has(record.id)) ||
    panesIn(save.workspaces).some(({ pane }) => pane.conversations?.some(isErased))
  )
}

/** A workspace that has moved here may still be in the backup or the migration copy of its former partition. */
async function eraseInFormerHomes(
  { catalog }: Context,
  partition: Partition,
  ids: Set<string>,
): Promise<void> {
  const hasMovedHere = ({ id }: { id: string }) =>
    ids.has(id) || findRecord(partition.records.data, id) !== undefined
  for (const other of catalog.own()) {
    if (other !== partition && other.records.data.forgotten.some(hasMovedHere))
      await other.records.edit((next, revision) => void (next.erasedAtRevision = revision))
  }
}

async function eraseRecords(
  context: Context,
  partition: Partition,
  named: string[],
  baseRevision: string,
): Promise<Erased> {
  if (named.length === 0) return { ids: new Set(), conversations: [] }
  const erased = await partition.records
    .edit((next, revision) => {
      const erased = forgetAll(next, revision, named, baseRevision)
      dropExpired(next, Date.now(), context.retention)
      return erased
    })
    .catch(withDraftsOf(partition))
  // Whatever of it is still open in herdr is recorded anew.
  context.sessions.watcherOf(partition)?.session?.recorder.refreshSoon()
  await eraseInFormerHomes(context, partition, erased.ids)
  return erased
}

/** Forgets all of these records, conversations, offers, losses and hits, or none. Returns what keeps a copy. */
export async function erase(
  context: Context,
  search: SearchEraser,
  partition: Partition,
  named: string[],
  baseRevision: string,
): Promise<Static<typeof Forgetting>> {
  const { recordIds, commandIds, ...hits } = await search.beforeErasing(named)
  const recordsIn = (home: Partition) =>
    hits.conversationRecords.flatMap((each) => (each.partition === home ? each.conversation.id : []))
  const erased = await eraseRecords(context, partition, [...recordIds, ...recordsIn(partition)], baseRevision)
  for (const other of context.catalog.own())
    if (other !== partition)
      await eraseRecords(context, other, recordsIn(other), revisionText(other.records.data))

  const transcripts = new Map(
    [...erased.conversations, ...hits.conversations].map(({ agent, sessionId, transcriptPath }) => [
      `${agent} ${sessionId}`,
      { agent, sessionId, transcriptPath },
    ]),
  )
  const conversations = [...transcripts.values()]
  // An editor forgets often, and its panes have neither commands nor output.
  const isInSearch = isOfHerdr(partition.records.data) || conversations.length + commandIds.length > 0
  const setAside = isInSearch ? await search.erase({ conversations, commandIds }) : []
  return {
    keptInSaves: partition.saves.data.items.filter((save) => holdsAny(save, erased)).map(({ name }) => name),
    keptInDamagedFiles: [...(await context.catalog.setAside(partition.uid)), ...setAside],
    keptInTranscripts: conversations,
  }
}
