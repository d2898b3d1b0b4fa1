import { isoTime } from '../../http/schemas.js'
import { holdsDraft } from '../../model/edits.js'
import type { Records } from '../../model/records.js'
import { isOpen } from '../../model/tree.js'
import type { Visits } from '../../model/visits.js'
import { detailOf, searchable } from './describe.js'
import type { Listed } from './schemas.js'

/** One entry a workspace, found also by its tabs and documents. Only the application can open it. */
export function applicationEntries({ workspaces }: Records, { recent }: Visits): Listed[] {
  const visitedAt = new Map(recent.workspace.map(({ id, at }) => [id, at]))
  return workspaces
    .map((workspace) => ({ workspace, at: workspace.ended?.at ?? visitedAt.get(workspace.id) }))
    .sort((a, b) => +isOpen(b.workspace) - +isOpen(a.workspace) || (b.at ?? 0) - (a.at ?? 0))
    .map(({ workspace, at }) => {
      const { id, state, label, cwd, tabs, documents = [] } = workspace
      const shown = tabs.filter((tab) => tab.state === state)
      return {
        id,
        kind: 'workspace',
        section: state,
        action: 'none',
        label,
        detail: detailOf(shown.map(({ label }) => label)),
        cwd,
        contents: searchable(documents.filter(isOpen).map(({ path, label, key }) => path ?? label ?? key)),
        note: holdsDraft(workspace) ? 'unsaved drafts' : undefined,
        at: at === undefined ? undefined : isoTime(at),
        forgettable: true,
      }
    })
}
