import { counted } from '../../../common/text.js'
import { isoTime } from '../../http/schemas.js'
import { closedEntries } from '../../model/closed.js'
import { seatsOfLoss } from '../../model/losses.js'
import type { AnyRecord, Loss, Records } from '../../model/records.js'
import type { Save } from '../../model/saves.js'
import { isOpen, kinds, seatsIn, type Kind, type Seat } from '../../model/tree.js'
import { commandOf, contentsOf, detailOf, labelOf, programLacking } from './describe.js'
import type { Folders } from './folders.js'
import type { Listed } from './schemas.js'

/** A record, with the panes that would come back with it. */
interface Ended {
  kind: Kind
  record: AnyRecord
  seats: Seat[]
}

function describe(
  { kind, record, seats }: Ended,
  rest: Pick<Listed, 'section' | 'action' | 'at' | 'lossId'>,
  folders?: Folders,
): Listed[] {
  // A repository's workspace stands for its worktrees too.
  const first = seats.find((seat) => seat[kind] === record) ?? seats[0]
  if (!first) return []
  const { workspace, pane } = first
  const commands = seats.map(({ pane }) => commandOf(pane, programLacking(pane)))
  const detail = detailOf([...commands, ...seats.flatMap(({ pane }) => pane.keys ?? [])])
  const cwd = pane.interrupted?.cwd ?? pane.cwd
  const branch = workspace.worktree?.branch
  const doubt = isOpen(record) ? 'interrupted' : record.candidateId && 'may be open already'
  const entry = {
    id: record.id,
    kind,
    label: labelOf(first, kind),
    detail,
    cwd,
    branch,
    contents:
      seats.length > 1 || kind === 'workspace'
        ? contentsOf(seats, [workspace.label, detail, cwd, branch])
        : undefined,
    note: folders?.obstacleFor(first) ?? doubt,
    previewId: record.id,
    agent: seats.some(({ pane }) => programLacking(pane)?.agent) || undefined,
    // Forgetting an interrupted pane would take its keys and history along with what it lacks.
    forgettable: !isOpen(record),
    ...rest,
  }
  return [entry]
}

export function closedPlaces(records: Records, folders?: Folders): Listed[] {
  return closedEntries(records).flatMap((entry) =>
    describe(entry, { section: 'closed', action: 'reopen', at: isoTime(entry.closedAt) }, folders),
  )
}

/** Each loss, newest first: the largest things that it took whole, the panes that it interrupted, and all at once. */
export function lostPlaces(records: Records, folders?: Folders): Listed[] {
  return records.losses.toReversed().flatMap((loss): Listed[] => {
    const seats = seatsOfLoss(records, loss)
    const shared = { section: 'lost', action: 'restore', at: isoTime(loss.at), lossId: loss.id } as const
    const entries = wholesOf(seats, loss).flatMap((ended) => describe(ended, shared, folders))
    if (entries.length < 2) return entries
    return [
      ...entries,
      { ...shared, id: loss.id, kind: 'loss', label: 'everything lost', detail: sizeOf(seats) },
    ]
  })
}

function wholesOf(seats: Seat[], loss: Loss): Ended[] {
  const wholes = new Map<AnyRecord, Ended>()
  for (const seat of seats) {
    const kind = kinds.find((kind) => seat[kind].lossId === loss.id) ?? 'pane'
    const whole = wholes.get(seat[kind]) ?? { kind, record: seat[kind], seats: [] }
    whole.seats.push(seat)
    wholes.set(whole.record, whole)
  }
  return [...wholes.values()]
}

export function saveEntry({ name, savedAt, workspaces }: Save): Listed {
  const seats = seatsIn(workspaces)
  return {
    id: name,
    kind: 'save',
    section: 'saves',
    action: 'restore',
    label: name,
    detail: sizeOf(seats),
    contents: [...new Set(workspaces.map(({ label }) => label))],
    at: isoTime(savedAt),
    forgettable: true,
  }
}

function sizeOf(seats: Seat[]): string {
  const workspaces = new Set(seats.map(({ workspace }) => workspace))
  return `${counted(seats.length, 'pane')} in ${counted(workspaces.size, 'workspace')}`
}
