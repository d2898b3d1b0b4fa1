import { resolve } from 'node:path'
import type { ShownHit } from '../../common/picker/hits.js'
import { bodyOf, type SlimClient, type Schemas } from '../client/client.js'

export type PickerEntry = Schemas['PlaceEntry'] & {
  hit?: Schemas['SearchHit'] & ShownHit
  isRunning?: boolean
}

/** To the repository around a folder, or to a pane. */
export type Narrowing = Partial<Record<'repository' | 'pane', string>>

const actions = ['focus', 'reopen', 'restore', 'resume', 'copy'] as const
const sections = ['open', 'closed', 'lost'] as const

function durationText(ms: number): string {
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`
}

/** A hit as the entry of the pane or conversation that Enter goes to. */
export function entryOfHit(hit: Schemas['SearchHit'] & ShownHit): PickerEntry {
  const { kind, id, partition, elsewhere, label, cwd, at, title, exitStatus, durationMs } = hit
  const ending = [
    exitStatus !== undefined && `exit ${exitStatus}`,
    durationMs !== undefined && durationText(durationMs),
  ]
  return {
    hit,
    id,
    kind: kind === 'conversation' ? kind : 'pane',
    section: sections.find((state) => state === hit.state) ?? 'conversations',
    action: actions.find((action) => action === hit.action) ?? 'none',
    partition,
    revision: '',
    elsewhere,
    label,
    detail: [title, ...ending].filter(Boolean).join(' · '),
    cwd,
    at,
    agent: kind === 'conversation',
    transcriptId: kind === 'conversation' ? id : undefined,
    // Any other hit brings the lines around its words.
    previewId: kind === 'command' || hit.matches.length === 0 ? id : undefined,
    // Output goes only with its pane.
    forgettable: kind !== 'output',
  }
}

export async function listEntries(
  client: SlimClient,
  narrowing: Narrowing,
  limit?: number,
): Promise<PickerEntry[]> {
  const socket = process.env.HERDR_SOCKET_PATH
  const query = { ...narrowing, herdrSocket: socket ? resolve(socket) : undefined, limit: limit?.toString() }
  return (await bodyOf(client.GET('/v1/places', { params: { query } }))).items
}

/** The entry as its conversation, if Enter is to resume that and not the place that stands for it. */
export function asConversation(entry: PickerEntry): PickerEntry {
  const { conversationId: id, action, parked, offerId } = entry
  const isRunning = action === 'focus' && !parked && !offerId
  if (!id || isRunning || action === 'copy' || action === 'none') return entry
  return { ...entry, id, kind: 'conversation', action: 'resume', offerId: undefined, parked: undefined }
}

/** An interrupted pane is listed both as open and as lost. */
export const keyOf = ({ partition, section, id, offerId, showId }: PickerEntry) =>
  `${partition} ${section} ${offerId ?? showId ?? id}`
