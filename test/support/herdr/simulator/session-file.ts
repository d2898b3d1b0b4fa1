// session.json, in herdr's format version 3.
import { rmSync } from 'node:fs'
import { readJson, writeJson } from './files.js'
import { Pane } from './pane.js'
import { Session } from './session.js'
import { isSplit, split } from './tree.js'

export function saveSession(path, session) {
  if (session.workspaces.length === 0) return rmSync(path, { force: true })
  const keys = new Map(session.panes.map((pane, index) => [pane, index + 1]))
  const active = session.workspaces.indexOf(session.active)
  const workspaces = session.workspaces.map((workspace) => savedWorkspace(workspace, keys))
  writeJson(path, { version: 3, workspaces, active, selected: active })
}

function savedWorkspace(workspace, keys) {
  const byKey = (panes, describe) => Object.fromEntries(panes.map((pane) => [keys.get(pane), describe(pane)]))
  const savedLayout = (node) => {
    if (!isSplit(node)) return { Pane: keys.get(node) }
    const direction = node.direction === 'right' ? 'Horizontal' : 'Vertical'
    return {
      Split: {
        direction,
        ratio: node.ratio,
        first: savedLayout(node.first),
        second: savedLayout(node.second),
      },
    }
  }
  const { repo_key: key, repo_name: label, ...checkout } = workspace.worktree ?? {}
  return {
    id: workspace.id,
    custom_name: workspace.customName ?? null,
    identity_cwd: workspace.cwd,
    worktree_space: key && { key, label, ...checkout },
    public_pane_numbers: byKey(workspace.panes, (pane) => pane.number),
    next_public_pane_number: workspace.nextPaneNumber,
    public_tab_numbers: workspace.tabs.map((tab) => tab.number),
    next_public_tab_number: workspace.nextTabNumber,
    active_tab: workspace.tabs.indexOf(workspace.activeTab),
    tabs: workspace.tabs.map((tab) => ({
      custom_name: tab.customName ?? null,
      layout: savedLayout(tab.root),
      panes: byKey(tab.panes, savedPane),
      zoomed: tab.zoomed,
      focused: keys.get(tab.focused),
      root_pane: keys.get(tab.rootPane),
    })),
  }
}

function savedPane({ cwd, label, agentSession, agentResume, command }) {
  return { cwd, label, agent_session: agentSession, agent_resume: agentResume, launch_argv: command }
}

/** The panes come back with no process in them, and without the commands they were made with. */
export function loadSession(path) {
  const session = new Session()
  const saved = readJson(path)
  if (saved?.version !== 3) return session
  for (const workspace of saved.workspaces) loadWorkspace(session.addWorkspace(workspace.id), workspace)
  session.active = session.workspaces[saved.active]
  return session
}

function loadWorkspace(workspace, saved) {
  saved.tabs.forEach((savedTab, position) => {
    const panes = {}
    for (const [key, { cwd, label, agent_session, agent_resume }] of Object.entries(savedTab.panes)) {
      panes[key] = workspace.enrol(new Pane({ cwd, label }), saved.public_pane_numbers[key])
      Object.assign(panes[key], { agentSession: agent_session, agentResume: agent_resume })
    }
    const root = loadLayout(savedTab.layout, panes)
    const tab = workspace.addTab(root, savedTab.custom_name ?? undefined, saved.public_tab_numbers[position])
    Object.assign(tab, {
      zoomed: savedTab.zoomed,
      focused: panes[savedTab.focused],
      rootPane: panes[savedTab.root_pane],
    })
  })
  const { key, label, ...checkout } = saved.worktree_space ?? {}
  Object.assign(workspace, {
    customName: saved.custom_name ?? undefined,
    worktree: key && { repo_key: key, repo_name: label, ...checkout },
    activeTab: workspace.tabs[saved.active_tab],
    nextPaneNumber: saved.next_public_pane_number,
    nextTabNumber: saved.next_public_tab_number,
  })
}

function loadLayout(node, panes) {
  if (!node.Split) return panes[node.Pane]
  const { direction, ratio, first, second } = node.Split
  return split(
    direction === 'Horizontal' ? 'right' : 'down',
    ratio,
    loadLayout(first, panes),
    loadLayout(second, panes),
  )
}
