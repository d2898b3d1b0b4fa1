import { isoTime } from '../../http/schemas.js'
import type { Records } from '../../model/records.js'
import { openSeats, type Seat } from '../../model/tree.js'
import type { Visits } from '../../model/visits.js'
import { commandOf, detailOf, labelOf } from './describe.js'
import type { Folders } from './folders.js'
import type { Listed } from './schemas.js'

/** One entry a pane. For the caller's own herdr, the previous place comes first and the present one last. */
export function openEntries(
  records: Records,
  { here, recent }: Visits,
  isOwn: boolean,
  folders?: Folders,
): Listed[] {
  const visits = new Map(recent.pane.map(({ id, at }, rank) => [id, { at, rank }]))
  if (here) visits.set(here.paneId, { at: here.at, rank: isOwn ? visits.size + 2 : -1 })
  const rankOf = ({ pane }: Seat) => visits.get(pane.id)?.rank ?? recent.pane.length
  const seats = openSeats(records).sort((a, b) => rankOf(a) - rankOf(b))
  const left = isOwn ? seats.filter(({ pane }) => visits.has(pane.id) && pane.id !== here?.paneId) : []
  // A pane of this tab is already in sight.
  const previous = left.find(({ tab }) => tab.id !== here?.tabId) ?? left[0]

  return (previous ? [previous, ...seats.filter((seat) => seat !== previous)] : seats).map((seat) => {
    const { workspace, pane } = seat
    const visit = visits.get(pane.id)
    return {
      id: pane.id,
      kind: 'pane',
      section: 'open',
      action: 'focus',
      label: labelOf(seat, 'pane'),
      detail: detailOf([commandOf(pane), ...(pane.keys ?? [])]),
      cwd: pane.cwd,
      branch: folders && pane.cwd ? folders.branchIn(pane.cwd) : workspace.worktree?.branch,
      at: visit && isoTime(visit.at),
      previewId: pane.id,
      agent: pane.program?.agent !== undefined || undefined,
      forgettable: true,
      current: (isOwn && pane.id === here?.paneId) || undefined,
      previous: seat === previous || undefined,
    }
  })
}
