import { Problem } from '../../http/problem.js'
import type { Variables } from '../../model/launch.js'
import { findRecord, isOpen, locatePane, openPane } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { createPanes } from '../../panes/create.js'
import type { Session } from '../../sessions/session.js'

/** A shell in a new tab of this workspace, or in a new workspace if that one is not open. */
export async function newPane(
  session: Session,
  workspaceId: string | undefined,
  cwd: string,
  env: Variables,
): Promise<HerdrPane> {
  const { herdr, partition } = session
  const { made: id, recorded } = await createPanes(session, {
    intend(records, newId) {
      const known = findRecord(records, workspaceId)?.workspace
      const workspace = known && isOpen(known) ? known : { id: newId('workspace'), herdrId: undefined }
      const [tabId, paneId] = [newId('tab'), newId('pane')]
      const tab = { id: tabId, layout: { paneId }, panes: [{ id: paneId, cwd }] }
      return { workspace, tabId, paneId, pending: { restores: [{ id: workspace.id, tabs: [tab] }] } }
    },
    async make({ workspace, tabId, paneId }, claim) {
      const made = await (workspace.herdrId
        ? herdr.commands.createTab(workspace.herdrId, cwd, undefined, env)
        : herdr.commands.createWorkspace(cwd, undefined, env))
      claim(made.herdrWorkspaceId, workspace.id)
      claim(made.herdrTabId, tabId)
      claim(made.herdrId, paneId)
      return paneId
    },
  })
  await recorded
  return alive(openPane(partition.records.data, id))
}

/** A shell to the right of this pane. */
export async function newPaneBeside(session: Session, { herdrId }: HerdrPane, cwd: string, env: Variables) {
  const { made, recorded } = await createPanes(session, {
    intend: () => ({ pending: {} }),
    make: () => session.herdr.commands.split(herdrId, { direction: 'right', ratio: 0.5 }, cwd, env),
  })
  await recorded
  return alive(locatePane(session.partition.records.data, made.herdrId)?.pane)
}

function alive(pane?: HerdrPane): HerdrPane {
  if (!pane) throw new Problem('resume_failed', 'The new shell ended at once.')
  return pane
}
