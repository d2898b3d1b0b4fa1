import type { Copy } from './copy.js'
import { hostOf, local, workspaceIdOf } from './hosts.js'
import { splitPaneKey, type StoredSession } from './session.js'
import { asRow, asText, asTime, groupBy, isEmpty } from '../values.js'

/** Kept in the workspace's data, under the second name. */
const workspaceFields = {
  tabGroups: 'tabGroups',
  tabGroupLayouts: 'tabGroupLayout',
  clientHostedBrowserPagesByWorktree: 'clientHostedBrowserPages',
  activeGroupIdByWorktree: 'activeGroupId',
  activeTabIdByWorktree: 'activeTabId',
  activeTabTypeByWorktree: 'activeTabType',
  activeFileIdByWorktree: 'activeFileId',
  activeBrowserTabIdByWorktree: 'activeBrowserTabId',
  defaultTerminalTabsAppliedByWorktreeId: 'defaultTerminalTabsApplied',
}

/** Gathers each workspace from the many fields over which Orca scatters it. */
export function copiesIn(session: StoredSession): Copy[] {
  const copies = new Map<string, Copy>()
  const copyOf = (key: string, stamp?: string) => {
    const id = workspaceIdOf(key)
    const slot = JSON.stringify([id, stamp])
    const copy: Copy = copies.get(slot) ?? {
      id,
      session,
      stamp,
      tabs: new Map(),
      files: [],
      remnants: [],
      data: {},
    }
    copies.set(slot, copy)
    return copy
  }
  readFiles(session, copyOf)
  readTabs(session, copyOf)
  if (session.host === local) for (const copy of [...copies.values()]) sortByStamp(copy, copyOf)
  readRemnants(session, [...copies.values()], copyOf)
  for (const [field, name] of Object.entries(workspaceFields))
    for (const [key, value] of session.entries(field)) if (!isEmpty(value)) copyOf(key).data[name] = value
  for (const [key, time] of session.entries('lastVisitedAtByWorktreeId')) {
    const [, host, id = key] = /^(local|(?:ssh|runtime):[^|]+)\|(.+)$/s.exec(key) ?? []
    if (asTime(time) === undefined) session.skip('lastVisitedAtByWorktreeId', key, 'it is not a time')
    else copyOf(id, host && hostOf(host)).visitedAt = asTime(time)
  }
  return [...copies.values()]
}

type CopyOf = (key: string, stamp?: string) => Copy

function readFiles(session: StoredSession, copyOf: CopyOf): void {
  for (const [key, rows] of session.lists('openFilesByWorktree')) {
    for (const { filePath, dirtyDraftContent: draft, ...row } of rows) {
      const path = asText(filePath) ?? asText(row.relativePath)
      if (typeof (draft ?? '') !== 'string')
        session.skip('openFilesByWorktree', key, 'a draft in it is not text')
      if (!path) session.skip('openFilesByWorktree', key, 'a file in it has no path')
      else {
        const data = { file: row, frontmatterVisible: session.take('markdownFrontmatterVisible', [path]) }
        copyOf(key).files.push({ path, data, draft: typeof draft === 'string' ? draft : undefined })
      }
    }
  }
}

function readTabs(session: StoredSession, copyOf: CopyOf): void {
  const tabIn = ({ tabs }: Copy, type: string, id: string) => {
    const key = type === 'terminal' ? id : `${type}:${id}`
    const tab = tabs.get(key) ?? { key, type, ids: [id], unified: [] }
    tabs.set(key, tab)
    return tab
  }
  const identified = (field: string) =>
    session.lists(field).flatMap(([key, rows]) => {
      if (field === 'tabsByWorktree') copyOf(key).listsTabs = true
      return rows.flatMap((row) => {
        const id = asText(row.entityId) ?? asText(row.id)
        if (!id) session.skip(field, key, 'a tab in it has no id')
        return id ? { copy: copyOf(key), id, row } : []
      })
    })

  for (const { copy, id, row } of identified('tabsByWorktree')) tabIn(copy, 'terminal', id).row ??= row
  for (const { copy, id, row } of identified('browserTabsByWorktree')) tabIn(copy, 'browser', id).row ??= row
  const unified = identified('unifiedTabs')
  const files = new Map(
    [...new Set(unified.map(({ copy }) => copy))].map((copy) => [
      copy,
      groupBy(copy.files, ({ path }) => path),
    ]),
  )
  for (const { copy, id, row } of unified) {
    const type = asText(row.contentType) ?? 'terminal'
    const file = type === 'editor' ? files.get(copy)?.get(id)?.[0] : undefined
    if (file && !file.data.tab) {
      file.data.tab = row
      continue
    }
    const ownId = asText(row.id) ?? id
    const tab = tabIn(
      copy,
      type,
      type === 'terminal' && copy.tabs.has(ownId) && !copy.tabs.has(id) ? ownId : id,
    )
    tab.unified.push(row)
    tab.ids = [...new Set([...tab.ids, id, ownId])]
  }
}

/** The local session once held every host's tabs, and those of a contested id say whose they are. */
function sortByStamp(copy: Copy, copyOf: CopyOf): void {
  for (const tab of [...copy.tabs.values()]) {
    const stamp = asText(tab.unified[0]?.executionHostId)
    if (!stamp || hostOf(stamp) === local) continue
    copy.tabs.delete(tab.key)
    copyOf(copy.id, hostOf(stamp)).tabs.set(tab.key, tab)
  }
}

const remnantFields = [
  ['sleepingAgentSessionsByPaneKey', 'sleeping'],
  ['terminalSurfaceTombstonesByPaneKey', 'closed'],
  ['closedTerminalPanesByPaneKey', 'closed'],
  ['closedTerminalTabTombstonesByTabId', 'closed'],
] as const

function readRemnants(session: StoredSession, copies: Copy[], copyOf: CopyOf): void {
  const holders = new Map(
    copies.flatMap((copy) =>
      [...copy.tabs.values()].flatMap(({ ids }) =>
        ids.map((id) => [JSON.stringify([copy.id, id]), copy] as const),
      ),
    ),
  )
  for (const [field, type] of remnantFields) {
    for (const [key, value] of session.entries(field)) {
      const row = asRow(value)
      const worktreeId = asText(row?.worktreeId)
      const place = field.endsWith('TabId') ? { tabId: key } : splitPaneKey(key)
      if (!row || !worktreeId || !place) session.skip(field, key, 'it names no workspace, or no pane')
      else {
        const holder = holders.get(JSON.stringify([workspaceIdOf(worktreeId), place.tabId]))
        const copy = holder ?? copyOf(worktreeId)
        copy.remnants.push({ type, ...place, row })
      }
    }
  }
}
