// The one place that knows what an id stands for: retrace's own, a hit's, herdr's, or an agent's name or session.
import { adapters } from '../agents/adapters.js'
import type { Sought } from '../agents/transcripts.js'
import { conversationOf, partitionConversations, validConversations } from '../model/bindings.js'
import type { Conversation } from '../model/conversation.js'
import { isParked, offersIn } from '../model/to-run.js'
import { findRecord, isOpen, locatePane, openPanes, panesIn, placesWhere } from '../model/tree.js'
import type { Kind, Place } from '../model/tree.js'
import type { Pane } from '../model/workspace.js'
import { isCommandId } from '../search/command-ids.js'
import type { CommandRow } from '../search/tables/commands.js'
import { isTranscriptId, transcriptIdOf } from '../search/transcripts/ids.js'
import { isHerdrPartition, type HerdrPartition, type Partition } from '../store/partition.js'
import { requirePartition, type Context } from './context.js'
import { Problem } from './problem.js'

export type NamedConversation = Sought &
  Pick<Conversation, 'id' | 'title' | 'cwd' | 'forkedFrom' | 'herdrName'>

/** What an id stands for. */
export interface Referent {
  kind: Kind | 'conversation' | 'command' | 'offer'
  /** The one that retrace's routes take. */
  id: string
  /** Of `place`. */
  partition?: Partition
  /** The record itself, or the pane that it was in. */
  place?: Place
  /** What it is, or what the pane has: running, parked, or until it ended. */
  conversation?: NamedConversation
  command?: CommandRow
  /** It was named by herdr's id or name, which another herdr gives to something else. */
  isByHerdr?: boolean
}

/** What only search knows. */
export interface SearchLookUps {
  command(id: string): Promise<CommandRow | undefined>
  /** The first of these that the index has. */
  transcript(
    ids: string[],
  ): Promise<(Sought & Pick<Conversation, 'id' | 'title' | 'cwd'> & { path: string }) | undefined>
}

/** `address` is the partition to look in. Commands and transcripts are found on its whole host. */
export type Resolve = (address: string, id: string) => Promise<Referent>

function conversationIn(pane: Pane): Conversation | undefined {
  if (isOpen(pane) && pane.program) return conversationOf(pane, pane.program)
  const lacking = pane.toRun?.flatMap(
    (each) => (each.state === 'lacking' && conversationOf(pane, each.program)) || [],
  )
  return lacking?.[0] ?? validConversations(pane.conversations).find((each) => isParked(pane, each))
}

function namedPlace(partition: Partition, place?: Place): Referent | undefined {
  const conversation = place?.kind === 'pane' ? conversationIn(place.record) : undefined
  return place && { kind: place.kind, id: place.record.id, partition, place, conversation }
}

/** The latest that passes. */
function namedConversation(
  partition: Partition,
  isIt: (each: Conversation) => boolean,
): Referent | undefined {
  const { data: records } = partition.records
  const isForgotten = ({ id }: Conversation) => records.forgotten.some((gone) => gone.id === id)
  const [held] = [
    ...panesIn(records.workspaces).flatMap(({ pane }) =>
      validConversations(pane.conversations).map((conversation) => ({ conversation, paneId: pane.id })),
    ),
    ...partitionConversations(records).map(({ conversation }) => ({
      conversation,
      paneId: conversation.paneId,
    })),
    ...panesIn(partition.saves.data.items.flatMap(({ workspaces }) => workspaces))
      .flatMap(({ pane }) => validConversations(pane.conversations))
      .map((conversation) => ({ conversation, paneId: undefined })),
  ]
    .filter(({ conversation }) => isIt(conversation) && !isForgotten(conversation))
    .sort((a, b) => b.conversation.boundAt - a.conversation.boundAt)
  if (!held) return undefined
  const { conversation, paneId } = held
  return {
    kind: 'conversation',
    id: conversation.id,
    partition,
    place: findRecord(records, paneId),
    conversation,
  }
}

function byOwnId(partition: Partition, id: string): Referent | undefined {
  const { data: records } = partition.records
  if (id.startsWith('conversation_')) return namedConversation(partition, (each) => each.id === id)
  const offered = id.startsWith('offer_') && offersIn(records).find(({ offer }) => offer.id === id)
  const named = namedPlace(partition, findRecord(records, offered ? offered.pane.id : id))
  return named && offered ? { ...named, kind: 'offer', id } : named
}

/** An agent that has the name now comes before one that had it. */
function byHerdr(partition: HerdrPartition, id: string): Referent | undefined {
  const { data: records } = partition.records
  const open = openPanes(records)
  const bearer = open.find(({ pane }) => pane.program?.herdrName === id)
  const place =
    findRecord(
      records,
      (bearer ?? locatePane(records, id) ?? open.find(({ pane }) => pane.terminalId === id))?.pane.id,
    ) ?? placesWhere(records, (record) => isOpen(record) && record.herdrId === id)[0]
  const named =
    namedPlace(partition, place) ?? namedConversation(partition, ({ herdrName }) => herdrName === id)
  return named && { ...named, isByHerdr: true }
}

export function createResolver(context: Context, indexed: SearchLookUps): Resolve {
  const { catalog } = context

  const command = async (id: string): Promise<Referent | undefined> => {
    const command = await indexed.command(id)
    const partition = catalog.find(command?.uid ?? '')
    const place = partition && findRecord(partition.records.data, command?.paneId)
    return command && { kind: 'command', id, partition, place, command }
  }

  /** By a hit's id or a session's. It keeps the hit's id unless its record is in the partition that was asked. */
  const conversation = async (asked: Partition | undefined, id: string): Promise<Referent | undefined> => {
    const idWith = (agent: string) => (isTranscriptId(id) ? id : transcriptIdOf({ agent, sessionId: id }))
    for (const partition of new Set([...(asked ? [asked] : []), ...catalog.own()])) {
      const named = namedConversation(partition, (each) => transcriptIdOf(each) === idWith(each.agent))
      if (named?.conversation)
        return partition === asked ? named : { ...named, id: transcriptIdOf(named.conversation) }
    }
    const found = await indexed.transcript([...new Set([...adapters.keys()].map(idWith))])
    return (
      found && { kind: 'conversation', id: found.id, conversation: { ...found, transcriptPath: found.path } }
    )
  }

  return async (address, id) => {
    const asked = catalog.find(address)
    const named =
      (isCommandId(id) ? await command(id) : undefined) ??
      (asked && byOwnId(asked, id)) ??
      (asked && isHerdrPartition(asked) ? byHerdr(asked, id) : undefined) ??
      (/^(workspace|tab|pane|conversation|command|offer)_/.test(id)
        ? undefined
        : await conversation(asked, id))
    if (named) return named
    const { name } = requirePartition(context, address)
    throw new Problem('record_not_found', `${name} has nothing by the id or name ${JSON.stringify(id)}.`)
  }
}
