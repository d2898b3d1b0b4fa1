import { counted } from '../../../common/text.js'
import { isoTime } from '../../http/schemas.js'
import { conversationOf } from '../../model/bindings.js'
import { closedEntries } from '../../model/closed.js'
import { pathLabel } from '../../model/labels.js'
import { panesOfLoss } from '../../model/losses.js'
import type { Loss, Records } from '../../model/records.js'
import type { Save } from '../../model/saves.js'
import { isOpen, kinds, panesIn, type Kind, type PanePlace } from '../../model/tree.js'
import type { AnyRecord } from '../../model/workspace.js'
import type { ConversationRows } from './conversation-rows.js'
import { commandOf, contentsOf, detailOf, programLacking } from './describe.js'
import type { Folders } from './folders.js'
import type { UnplacedEntry } from './schemas.js'

/** A record, with the panes that would come back with it. */
interface Ended {
  kind: Kind
  record: AnyRecord
  places: PanePlace[]
}

function describe(
  { kind, record, places }: Ended,
  rest: Pick<UnplacedEntry, 'section' | 'action' | 'at' | 'lossId'>,
  rows: ConversationRows,
  folders?: Folders,
): UnplacedEntry[] {
  // A repository's workspace stands for its worktrees too.
  const first = places.find((place) => place[kind] === record) ?? places[0]
  if (!first) return []
  const { workspace, pane } = first
  const conversations = places.flatMap(({ pane }) => conversationOf(pane, programLacking(pane)) ?? [])
  const only = conversations.length === 1 ? conversations[0] : undefined
  const asConversation = rows.take(only)
  // A conversation that has gone on elsewhere has its title there.
  const textOf = only && !asConversation ? () => only.agent : rows.textOf
  const commands = places.map(({ pane }) => commandOf(pane, programLacking(pane), textOf))
  const detail = detailOf([...commands, ...places.flatMap(({ pane }) => pane.tabKeys ?? [])])
  const cwd = pane.interrupted?.cwd ?? pane.cwd
  const branch = workspace.worktree?.branch
  const doubt = isOpen(record) ? 'interrupted' : record.candidateId && 'may be open already'
  const entry = {
    id: record.id,
    kind,
    label: pathLabel(first, kind),
    detail,
    cwd,
    branch,
    contents:
      places.length > 1 || kind === 'workspace'
        ? contentsOf(places, [workspace.label, detail, cwd, branch], textOf)
        : undefined,
    note: doubt,
    previewId: record.id,
    ...asConversation,
    agent: places.some(({ pane }) => programLacking(pane)?.agent) || undefined,
    // Forgetting an interrupted pane would take its keys and history along with what it lacks.
    forgettable: !isOpen(record),
    ...rest,
  }
  folders?.wantTranscript(entry, asConversation && only)
  folders?.wantObstacle(entry, first)
  return [entry]
}

export function* closedPlaces(
  records: Records,
  rows: ConversationRows,
  folders?: Folders,
): Generator<UnplacedEntry> {
  for (const entry of closedEntries(records))
    yield* describe(
      entry,
      { section: 'closed', action: 'reopen', at: isoTime(entry.closedAt) },
      rows,
      folders,
    )
}

/** Each loss, newest first: the largest things that it took whole, the panes that it interrupted, and all at once. */
export function* lostPlaces(
  records: Records,
  rows: ConversationRows,
  folders?: Folders,
): Generator<UnplacedEntry> {
  for (const loss of records.losses.toReversed()) {
    const places = panesOfLoss(records, loss)
    const shared = { section: 'lost', action: 'restore', at: isoTime(loss.at), lossId: loss.id } as const
    const wholes = wholesOf(places, loss)
    for (const whole of wholes) yield* describe(whole, shared, rows, folders)
    // A single entry stands for its loss, unless it is an interrupted pane, which cannot be forgotten by itself.
    if (wholes.length < 2 && !wholes.some(({ record }) => isOpen(record))) continue
    yield {
      ...shared,
      id: loss.id,
      kind: 'loss',
      label: 'everything lost',
      detail: sizeOf(places),
      forgettable: true,
    }
  }
}

function wholesOf(places: PanePlace[], loss: Loss): Ended[] {
  const wholes = new Map<AnyRecord, Ended>()
  for (const place of places) {
    const kind = kinds.find((kind) => place[kind].lossId === loss.id) ?? 'pane'
    const whole = wholes.get(place[kind]) ?? { kind, record: place[kind], places: [] }
    whole.places.push(place)
    wholes.set(whole.record, whole)
  }
  return [...wholes.values()]
}

export function saveEntry({ name, savedAt, workspaces }: Save): UnplacedEntry {
  const places = panesIn(workspaces)
  return {
    id: name,
    kind: 'save',
    section: 'saves',
    action: 'restore',
    label: name,
    detail: sizeOf(places),
    contents: [...new Set(workspaces.map(({ label }) => label))],
    at: isoTime(savedAt),
    forgettable: true,
  }
}

function sizeOf(places: PanePlace[]): string {
  const workspaces = new Set(places.map(({ workspace }) => workspace))
  return `${counted(places.length, 'pane')} in ${counted(workspaces.size, 'workspace')}`
}
