import { isoTime } from '../../http/schemas.js'
import { conversationOf } from '../../model/bindings.js'
import { pathLabel } from '../../model/labels.js'
import type { Records } from '../../model/records.js'
import { isParked } from '../../model/to-run.js'
import { openPanes, type PanePlace } from '../../model/tree.js'
import type { Visits } from '../../model/visits.js'
import type { ConversationRows } from './conversation-rows.js'
import { commandOf, detailOf } from './describe.js'
import type { Folders } from './folders.js'
import type { UnplacedEntry } from './schemas.js'

/** One entry a pane. For the caller's own herdr, the previous place comes first and the present one last. */
export function openEntries(
  records: Records,
  { here, recent }: Visits,
  isOwn: boolean,
  rows: ConversationRows,
  folders?: Folders,
): UnplacedEntry[] {
  const visits = new Map(recent.pane.map(({ id, at }, rank) => [id, { at, rank }]))
  if (here) visits.set(here.paneId, { at: here.at, rank: isOwn ? visits.size + 2 : -1 })
  const rankOf = ({ pane }: PanePlace) => visits.get(pane.id)?.rank ?? recent.pane.length
  const places = openPanes(records).sort((a, b) => rankOf(a) - rankOf(b))
  const left = isOwn ? places.filter(({ pane }) => visits.has(pane.id) && pane.id !== here?.paneId) : []
  // A pane of this tab is already in sight.
  const previous = left.find(({ tab }) => tab.id !== here?.tabId) ?? left[0]

  return (previous ? [previous, ...places.filter((place) => place !== previous)] : places).map((place) => {
    const { workspace, pane } = place
    const visit = visits.get(pane.id)
    const conversation = pane.program && conversationOf(pane, pane.program)
    const parked = pane.program ? undefined : pane.conversations?.find((each) => isParked(pane, each))
    const entry: UnplacedEntry = {
      id: pane.id,
      kind: 'pane',
      section: 'open',
      action: 'focus',
      label: pathLabel(place, 'pane'),
      detail: detailOf([
        parked ? rows.textOf(parked) : commandOf(pane, pane.program, rows.textOf),
        ...(pane.tabKeys ?? []),
      ]),
      cwd: pane.cwd,
      branch: workspace.worktree?.branch,
      at: visit && isoTime(visit.at),
      ...rows.take(conversation ?? parked),
      previewId: pane.id,
      note: parked && 'parked',
      parked: parked && true,
      conversationId: (conversation ?? parked)?.id,
      agent: (pane.program?.agent ?? parked) !== undefined || undefined,
      forgettable: true,
      current: (isOwn && pane.id === here?.paneId) || undefined,
      previous: place === previous || undefined,
    }
    folders?.wantBranch(entry)
    folders?.wantTranscript(entry, parked)
    if (pane.program?.agent) folders?.memory.want(entry, pane.program.pid)
    return entry
  })
}
