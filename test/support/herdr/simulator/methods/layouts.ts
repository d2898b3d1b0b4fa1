import { closeTab } from '../closing.js'
import { refuse } from '../errors.js'
import { programExists } from '../files.js'
import { announceLayout, announceTab } from '../opening.js'
import { Pane, usableDirectory } from '../pane.js'
import { layoutTree } from '../records.js'
import { clampRatio, depth, isSplit, leaves, split } from '../tree.js'

const MAX_PANES = 24
const MAX_DEPTH = 16

export const layoutMethods = {
  'layout.export': (app, params) => ({ type: 'layout_export', layout: layoutTree(targetTab(app, params)) }),

  'layout.set_split_ratio'(app, params) {
    const tab = targetTab(app, params)
    const node = params.path.reduce((parent, isSecond) => parent?.[isSecond ? 'second' : 'first'], tab.root)
    if (!node || !isSplit(node)) refuse('split_not_found', 'split path not found')
    node.ratio = clampRatio(params.ratio)
    announceLayout(app, tab)
    return { type: 'layout_split_ratio_set', layout: layoutTree(tab) }
  },

  'layout.apply'(app, { root, tab_id, workspace_id, tab_label, focus }) {
    const { session } = app
    const replaced = tab_id && session.tab(tab_id)
    if (replaced && workspace_id) refuse('invalid_target', 'use either tab_id or workspace_id, not both')
    const workspace = replaced?.workspace ?? session.workspace(workspace_id)
    checkLimits(root)

    // If a program is missing, the tab's number and those of the panes before it stay spent.
    const number = workspace.nextTabNumber++
    const firstPane = createPane(app, workspace, root, (replaced ?? workspace.activeTab).focused.cwd)
    const tab = workspace.addTab(
      grow(app, workspace, root, firstPane),
      tab_label ?? replaced?.customName,
      number,
    )
    for (const pane of tab.panes) pane.launch(app)

    if (focus || replaced === session.active.activeTab) session.focusTab(tab)
    if (replaced) closeTab(app, replaced)
    announceTab(app, tab)
    return { type: 'layout_apply', layout: layoutTree(tab) }
  },
}

function targetTab({ session }, { tab_id, pane_id }) {
  const named = tab_id ? !pane_id && session.findTab(tab_id) : pane_id && session.findPane(pane_id)?.tab
  return (
    (tab_id || pane_id ? named : session.active?.activeTab) ||
    refuse('layout_not_found', 'layout target not found')
  )
}

function checkLimits(root) {
  const panes = leaves(root)
  if (panes.length > MAX_PANES) refuse('invalid_layout', `layout has more than ${MAX_PANES} panes`)
  if (depth(root) > MAX_DEPTH)
    refuse('invalid_layout', `layout depth is ${depth(root)}; maximum is ${MAX_DEPTH}`)
  if (panes.some(({ command }) => command?.length === 0))
    refuse('invalid_layout', 'pane command must not be empty')
}

// herdr builds the tree by splitting, so pane numbers follow the splits and not the order of the leaves.
function grow(app, workspace, node, firstPane) {
  if (!isSplit(node)) return firstPane
  const secondPane = createPane(app, workspace, node.second, firstPane.cwd)
  const first = grow(app, workspace, node.first, firstPane)
  return split(node.direction, node.ratio, first, grow(app, workspace, node.second, secondPane))
}

/** Makes the first leaf under `node`. */
function createPane(app, workspace, node, inheritedCwd) {
  const [{ cwd = inheritedCwd, env, label, command }] = leaves(node)
  const pane = new Pane({ cwd: usableDirectory(app, cwd), env, label, command })
  if (command && !programExists(command[0], { cwd: pane.cwd, env: { ...app.installation.env, ...env } })) {
    refuse(
      'layout_apply_failed',
      `Unable to spawn ${command[0]} because:\nNo viable candidates found in PATH`,
    )
  }
  return workspace.enrol(pane)
}
