import { isApplication, type Records } from './records.js'
import { endedTogether, everyRecord, panesIn, type Kind, type PanePlace } from './tree.js'
import type { AnyRecord, Workspace } from './workspace.js'

/** One thing that the user closed: a container stands for all that closed with it. */
export interface ClosedEntry {
  kind: Kind
  record: AnyRecord
  closedAt: number
  places: PanePlace[]
}

/** An application's containers may be empty, so each counts by itself. */
function closedInApplication(records: Records): ClosedEntry[] {
  return everyRecord(records).flatMap(({ kind, record, workspace, tab }) => {
    const parent = { workspace: undefined, tab: workspace, pane: tab }[kind]
    if (!record.ended || (parent && endedTogether(record, parent))) return []
    const places = panesIn([{ ...workspace, tabs: tab ? [tab] : workspace.tabs }])
      .filter(({ pane }) => (kind === 'pane' ? pane === record : endedTogether(pane, record)))
      .map((place) => ({ ...place, workspace }))
    return { kind, record, closedAt: record.ended.at, places }
  })
}

function closedInHerdr(records: Records): ClosedEntry[] {
  const entries = new Map<AnyRecord, ClosedEntry>()
  for (const place of panesIn(records.workspaces)) {
    const { pane } = place
    if (pane.state !== 'closed' || !pane.ended) continue
    const kind = (['workspace', 'tab'] as const).find((kind) => endedTogether(pane, place[kind])) ?? 'pane'
    const record = kind === 'workspace' ? headOfGroup(records, place.workspace) : place[kind]
    const entry = entries.get(record) ?? { kind, record, closedAt: 0, places: [] }
    entry.closedAt = Math.max(entry.closedAt, pane.ended.at)
    entry.places.push(place)
    entries.set(record, entry)
  }
  return [...entries.values()]
}

/** Newest first. */
export function closedEntries(records: Records): ClosedEntry[] {
  // An ending whose event is still on its way came after those that we have heard of.
  const order = ({ record: { ended } }: ClosedEntry) => ({
    revision: 0,
    heardAt: Number.MAX_SAFE_INTEGER,
    ...ended,
  })
  return (isApplication(records) ? closedInApplication(records) : closedInHerdr(records)).sort(
    (a, b) => order(b).revision - order(a).revision || order(b).heardAt - order(a).heardAt,
  )
}

/** Closing a repository's workspace closes those of its worktrees with it. */
function headOfGroup(records: Records, workspace: Workspace): Workspace {
  const { worktree } = workspace
  const isHead = (other: Workspace) =>
    other.worktree?.repoKey === worktree?.repoKey &&
    other.worktree?.linked === false &&
    endedTogether(workspace, other)
  return (worktree?.linked && records.workspaces.find(isHead)) || workspace
}
