// What a host that still runs retrace 0.2.0 is sent. It passes over the fields that it does not know.
import type { Program } from '../model/program.js'
import type { Records } from '../model/records.js'
import type { Saves } from '../model/saves.js'
import type { Pane, Tab, Workspace } from '../model/workspace.js'
import { encode } from './format.js'

const format1 = { migrations: [] }

/** 0.2.0 would run arguments that may differ from those that ran. It only types a part of a pipeline. */
const program = (known?: Program) => (known?.inexact ? { ...known, partial: true } : known)

/** Format 1 requires herdr's fields of every record, so those that a record lacks are empty. */
const pane = ({ tabKeys, agentSessionId, interrupted, ...rest }: Pane) => ({
  herdrId: '',
  terminalId: '',
  reportedCwds: [],
  ...rest,
  program: program(rest.program),
  interrupted: interrupted && { ...interrupted, program: program(interrupted.program) },
  keys: tabKeys,
  herdrSessionId: agentSessionId,
})

const tab = (own: Tab) => ({
  herdrId: '',
  layout: { paneId: '' },
  zoomed: false,
  ...own,
  panes: own.panes.map(pane),
})

const workspace = (own: Workspace) => ({ herdrId: '', ...own, tabs: own.tabs.map(tab) })

export function recordsInFormat1({ prunedUpToRevision, ...records }: Records): string {
  return encode(format1, {
    run: { number: 0, incarnation: '', seenAt: 0 },
    ...records,
    workspaces: records.workspaces.map(workspace),
    floor: prunedUpToRevision,
    kind: undefined,
    pending: undefined,
  })
}

export function savesInFormat1({ items }: Saves): string {
  return encode(format1, {
    items: items.map((save) => ({ ...save, workspaces: save.workspaces.map(workspace) })),
  })
}
