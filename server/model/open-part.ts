// The records without what has ended. Most changes read and write only this part, so years of history cost them nothing.
import type { Draft } from './draft.js'
import { draftsIn } from './edits.js'
import type { Records } from './records.js'
import { isOpen } from './tree.js'
import { asVersion, indexed, indexedByEnded } from './versions.js'
import type { AnyRecord, DocumentRecord, Workspace } from './workspace.js'

type Sibling = AnyRecord | DocumentRecord

const openTree = indexed((workspaces: Workspace[]) =>
  workspaces.filter(isOpen).map((workspace) => ({
    ...workspace,
    tabs: workspace.tabs.filter(isOpen).map((tab) => ({ ...tab, panes: tab.panes.filter(isOpen) })),
    documents: workspace.documents?.filter(isOpen),
  })),
)

/** Of committed records. The lists that grow with time count as ended too, and are empty here. */
export function openPartOf<Kept extends Records>(records: Kept): Kept {
  const workspaces = openTree(asVersion(records).workspaces)
  return { ...records, workspaces, losses: [], forgotten: [], conversations: [], imported: undefined }
}

const endedDrafts = indexedByEnded(({ workspaces }: Records) =>
  workspaces.flatMap(({ state, documents = [] }) =>
    documents.flatMap((document) => (state === 'open' && isOpen(document) ? [] : (document.draft ?? []))),
  ),
)

/** The drafts that committed records refer to. */
export function draftsOf(records: Records): Draft[] {
  return [...draftsIn(openPartOf(records).workspaces), ...endedDrafts(records)]
}

/** For each row of siblings that has open ones, the ended ones by the open sibling that they follow. '' leads a row. */
const followersIn = indexedByEnded(({ workspaces }: Records) => {
  const rows = new Map<string, Map<string, Sibling[]>>()
  const note = <Item extends Sibling>(row: string, items: Item[]): Item[] => {
    let group: Sibling[] = []
    const followers = new Map([['', group]])
    for (const item of items) {
      if (isOpen(item)) followers.set(item.id, (group = []))
      else group.push(item)
    }
    rows.set(row, followers)
    return items.filter(isOpen)
  }
  for (const { id, tabs, documents = [] } of note('workspaces', workspaces)) {
    note(`documents ${id}`, documents)
    for (const tab of note(`tabs ${id}`, tabs)) note(`panes ${tab.id}`, tab.panes)
  }
  return rows
})

/**
 * `open`, with all that has ended in `previous`. Each ended record stays after the open one that it followed,
 * which must therefore still be in `open`, under the same parent.
 */
export function withOpenPart<Kept extends Records>(previous: Kept, open: Kept): Kept {
  const rows = followersIn(asVersion(previous))
  const fill = <Item extends Sibling>(row: string, items: Item[]): Item[] => {
    const after = (id: string) => (rows.get(row)?.get(id) ?? []) as Item[]
    return after('').concat(...items.flatMap((item) => [[item], after(item.id)]))
  }
  const workspaces = open.workspaces.map((workspace) => {
    const tabs = workspace.tabs.map((tab) => ({ ...tab, panes: fill(`panes ${tab.id}`, tab.panes) }))
    const documents = workspace.documents && fill(`documents ${workspace.id}`, workspace.documents)
    return { ...workspace, tabs: fill(`tabs ${workspace.id}`, tabs), documents }
  })
  const { losses, forgotten, conversations, imported } = previous
  const whole = {
    ...open,
    workspaces: fill('workspaces', workspaces),
    losses,
    forgotten,
    conversations,
    imported,
  }
  return asVersion(whole, previous)
}
