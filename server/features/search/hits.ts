// Gives what a source has found its place, and says what gets there.
import { basename } from 'node:path'
import { printable } from '../../../common/text.js'
import type { Context } from '../../http/context.js'
import { liesIn } from '../../http/folders.js'
import { whereaboutsOf } from '../../http/partitions.js'
import { isoTime } from '../../http/schemas.js'
import { partitionConversations, validConversations } from '../../model/bindings.js'
import type { Conversation } from '../../model/conversation.js'
import { pathLabel } from '../../model/labels.js'
import type { Records } from '../../model/records.js'
import { findRecord, indexed, panesIn } from '../../model/tree.js'
import type { OutputHit } from '../../search/output.js'
import { timeOf } from '../../search/tables/word-index.js'
import type { CommandRow, PaneKey } from '../../search/tables/commands.js'
import { commandIdOf } from '../../search/command-ids.js'
import type { Excerpt } from '../../search/text/excerpt.js'
import { nearbyBonus, type Rank } from '../../search/text/ranking.js'
import type { TranscriptHit } from '../../search/transcripts/finder.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import type { Catalog } from '../../store/catalog.js'
import { isHerdrPartition, type Partition } from '../../store/partition.js'
import type { Hit } from './schemas.js'

interface Recorded {
  conversation: Conversation
  paneId?: string
}

const idsOfConversations = new WeakMap<Conversation, string>()

const conversationsById = indexed((records: Records) => {
  const all: Recorded[] = [
    ...partitionConversations(records).map(({ conversation, place }) => ({
      conversation,
      paneId: place?.pane.id,
    })),
    ...panesIn(records.workspaces).flatMap(({ pane }) =>
      validConversations(pane.conversations).map((conversation) => ({ conversation, paneId: pane.id })),
    ),
  ]
  const idOf = (conversation: Conversation) =>
    idsOfConversations.get(conversation) ??
    idsOfConversations.set(conversation, transcriptIdOf(conversation)).get(conversation)
  return new Map(
    all
      .sort((a, b) => a.conversation.boundAt - b.conversation.boundAt)
      .map((each) => [idOf(each.conversation), each]),
  )
})

/** Where herdr's panes have had the conversation with this id, the latest first. */
export function recordsOfTranscript(catalog: Catalog, id: string): (Recorded & { partition: Partition })[] {
  return catalog
    .own()
    .filter(isHerdrPartition)
    .flatMap((partition) => {
      const recorded = conversationsById(partition.records.data).get(id)
      return recorded ? { ...recorded, partition } : []
    })
    .sort((a, b) => b.conversation.boundAt - a.conversation.boundAt)
}

const shownOf = ({ snippet, matches, context, contextIndex, score, missing }: Excerpt & Rank) => ({
  score,
  partial: missing.length > 0 || undefined,
  missing: missing.length > 0 ? missing : undefined,
  snippet,
  matches,
  context: context?.map((line) => printable(line.replaceAll('\t', '  ').trimEnd())),
  contextIndex,
})

/** Describes the hits of one search, for a caller whose herdr has the partition `own`. */
export class Hits {
  readonly #context: Context
  readonly #own?: Partition
  readonly #nearby: string[]

  constructor(context: Context, own?: Partition, nearby: string[] = []) {
    this.#nearby = nearby
    this.#context = context
    this.#own = own
  }

  /** Nothing if its record has gone. */
  ofOutput(hit: OutputHit): Hit[] {
    const { isLive, state, ...place } = this.#placeOf(hit) ?? {}
    if (!state || !('label' in place)) return []
    const action = isLive ? { open: 'focus', closed: 'reopen', lost: 'restore' }[state] : 'copy'
    // Only the records know where a pane is.
    const score = hit.score + (liesIn(this.#nearby, place.cwd) ? (hit.score % 1) * nearbyBonus : 0)
    return [
      {
        kind: 'output',
        id: hit.paneId,
        ...shownOf({ ...hit, score }),
        at: isoTime(hit.at),
        ...place,
        state,
        action,
      },
    ]
  }

  ofCommand(hit: CommandRow & Excerpt & Rank): Hit {
    return {
      kind: 'command',
      id: commandIdOf(hit),
      ...shownOf(hit),
      at: isoTime(timeOf(hit.id)),
      ...this.#placeOrNewPane(hit, hit.launch.cwd),
      action: 'offer',
      exitStatus: hit.status,
      durationMs: hit.durationMs,
    }
  }

  ofConversation(hit: TranscriptHit): Hit {
    const [{ partition, paneId } = {}] = recordsOfTranscript(this.#context.catalog, hit.id)
    return {
      kind: 'conversation',
      id: hit.id,
      ...shownOf(hit),
      at: isoTime(hit.at),
      ...this.#placeOrNewPane({ uid: partition?.uid, paneId }, hit.cwd),
      action: 'resume',
      agent: hit.agent,
      title: hit.title,
      position: hit.speaker && String(hit.position),
      offset: hit.speaker && hit.offset,
      sessionId: hit.sessionId,
      parentSessionId: hit.parentSessionId,
      edited: hit.hasEdited,
      speaker: hit.speaker,
    }
  }

  #placeOf({ uid = '', paneId }: Partial<PaneKey>) {
    const partition = this.#context.catalog.find(uid)
    const found = partition && findRecord(partition.records.data, paneId)
    if (!partition || found?.kind !== 'pane') return undefined
    const { address, elsewhere, absence } = whereaboutsOf(this.#context, partition, this.#own)
    const { workspace, tab, record: pane } = found
    const label = pathLabel({ workspace, tab, pane }, 'pane')
    return {
      partition: address,
      elsewhere,
      label,
      paneId,
      state: pane.state,
      cwd: pane.cwd,
      isLive: !absence,
    }
  }

  /** What has no pane in a running herdr gets a new one, in the caller's herdr if there is one. */
  #placeOrNewPane(key: Partial<PaneKey>, cwd?: string) {
    const { isLive, ...place } = this.#placeOf(key) ?? {}
    if (isLive && 'label' in place) return { ...place, cwd }
    const partition = (this.#own ?? this.#context.sessions.live()[0]?.partition)?.name ?? 'local'
    return { partition, label: basename(cwd ?? '') || '/', cwd }
  }
}
