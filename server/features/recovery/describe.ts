import type { Static } from 'typebox'
import { isoTime } from '../../http/schemas.js'
import { closedEntries } from '../../model/closed.js'
import { seatsOfLoss } from '../../model/losses.js'
import { displayLabel } from '../../model/labels.js'
import { revisionText, type Loss, type Records } from '../../model/records.js'
import type { Save } from '../../model/saves.js'
import { findRecord, isOpen, seatsIn, type Seat } from '../../model/tree.js'
import { commandText, hasFailed, type Step } from './step.js'
import type * as schemas from './schemas.js'

export function describeSteps(
  records: Records,
  steps: Step[],
  dryRun = false,
): Static<typeof schemas.Recovery> {
  const items = steps.map((step) => {
    const { seat, skip, cwd, argv } = step
    const live = findRecord(records, seat.pane.id)?.record
    return {
      id: seat.pane.id,
      herdrId: live && isOpen(live) ? live.herdrId : undefined,
      workspaceId: seat.workspace.id,
      workspaceLabel: seat.workspace.label,
      tabId: seat.tab.id,
      tabLabel: seat.tab.label,
      cwd,
      inPlace: step.inPlace !== undefined,
      action: skip ? ('skip' as const) : step.action,
      command: argv && commandText(argv),
      reason: step.reason,
      ...skip,
      failed: hasFailed(step),
    }
  })
  const isWork = ({ action, failed }: (typeof items)[number]) => action !== 'skip' || failed
  if (!items.some(isWork)) return { outcome: 'nothing', items }
  return { outcome: dryRun ? 'planned' : items.some(({ failed }) => failed) ? 'incomplete' : 'done', items }
}

export function describeClosed(records: Records): Static<typeof schemas.ClosedList> {
  const items = closedEntries(records).flatMap(({ kind, record, closedAt, seats }) => {
    const found = findRecord(records, record.id)
    if (!found) return []
    return {
      id: record.id,
      kind,
      key: record.key,
      workspaceId: found.workspace.id,
      label: displayLabel(found),
      closedAt: isoTime(closedAt),
      workspaceLabel: found.workspace.label,
      cwd: seats[0]?.pane.cwd,
      panes: seats.length,
      revision: revisionText(records),
    }
  })
  return { items }
}

function countsOf(seats: Seat[], counts: (record: Seat['workspace' | 'tab' | 'pane']) => boolean) {
  const count = (kind: keyof Seat) => new Set(seats.map((seat) => seat[kind]).filter(counts)).size
  return { workspaces: count('workspace'), tabs: count('tab'), panes: count('pane') }
}

const labelsOf = (seats: Seat[]) =>
  [...new Set(seats.map(({ workspace }) => workspace))].map(({ label }) => label)

export function describeLoss(records: Records, loss: Loss): Static<typeof schemas.Loss> {
  const seats = seatsOfLoss(records, loss)
  return {
    id: loss.id,
    lostAt: isoTime(loss.at),
    lost: countsOf(seats, ({ state }) => state === 'lost'),
    interrupted: seats.filter(({ pane }) => isOpen(pane)).length,
    workspaceLabels: labelsOf(seats),
    dismissed: loss.answer === 'dismissed',
  }
}

export function describeSave({ name, savedAt, workspaces }: Save): Static<typeof schemas.Save> {
  const seats = seatsIn(workspaces)
  return {
    name,
    savedAt: isoTime(savedAt),
    holds: countsOf(seats, () => true),
    workspaceLabels: labelsOf(seats),
  }
}
