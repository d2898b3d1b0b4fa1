import type { Static } from 'typebox'
import { displayLabel } from '../../model/labels.js'
import { keepLeaves, leavesOf } from '../../model/layout.js'
import {
  endedTogether,
  isOpen,
  lastFocusedFirst,
  panesIn,
  type PanePlace,
  type Place,
} from '../../model/tree.js'
import type { Preview } from './schemas.js'

export const previewedLines = 40
const longestPreviewedLine = 240

/** The panes that stand for a record, the one that had the focus first. */
export function panesToShow({ kind, record, workspace }: Place): PanePlace[] {
  const belongs = ({ pane }: PanePlace) =>
    isOpen(record)
      ? isOpen(pane)
      : endedTogether(pane, record) || (!!pane.lossId && pane.lossId === record.lossId)
  return lastFocusedFirst(panesIn([workspace]).filter((place) => place[kind] === record && belongs(place)))
}

export function describePreview(place: PanePlace | undefined, output: string[]): Static<typeof Preview> {
  const lines = output
    .filter((line, index) => line !== '' || output[index - 1] !== '')
    .slice(-previewedLines)
    .map((line) => line.slice(0, longestPreviewedLine))
  if (!place) return { lines, panes: [] }
  const { workspace, tab, pane } = place
  const known = new Map(tab.panes.map((record) => [record.id, record]))
  // A pane that ended alone is shown among the neighbours that it had.
  const layout = [tab.layout, pane.formerLayout].find(
    (layout) => layout && leavesOf(layout).includes(pane.id),
  )
  return {
    paneId: pane.id,
    lines,
    layout: layout && keepLeaves(layout, (id) => known.has(id)),
    panes: (layout ? leavesOf(layout) : [pane.id])
      .flatMap((id) => known.get(id) ?? [])
      .map((record) => ({ id: record.id, label: displayLabel({ kind: 'pane', record, workspace, tab }) })),
  }
}
