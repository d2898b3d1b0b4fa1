import { counted } from '../../common/text.js'
import { withTildes } from '../../common/tilde.js'
import { columns } from '../cli/command.js'
import type { Schemas } from '../client/client.js'

type RecoveryItem = Schemas['RecoveryItem']
export type Verb = 'reopen' | 'restore'

/** What did not come back, and could. */
export const leftoversOf = ({ items }: Schemas['Recovery']) =>
  items.filter(({ fix, failed }) => fix !== undefined || failed)

const missingWorktrees = ({ items }: Schemas['Recovery']) =>
  items.filter(({ code }) => code === 'worktree_missing').length

/** A worktree that was on no branch cannot be recreated, so this asks the server for a plan that tries. */
export async function canRecreateWorktrees(
  recovery: Schemas['Recovery'],
  askAgain: (options: { recreateWorktrees: true; dryRun: true }) => Promise<Schemas['Recovery']>,
): Promise<boolean> {
  const missing = missingWorktrees(recovery)
  return missing > 0 && missingWorktrees(await askAgain({ recreateWorktrees: true, dryRun: true })) < missing
}

export function lossSummary({ lost, interrupted }: Schemas['Loss']): string {
  const largest = (['workspace', 'tab', 'pane'] as const).find((kind) => lost[`${kind}s`] > 0)
  return [
    ...(largest ? [`${counted(lost[`${largest}s`], largest)} lost`] : []),
    ...(interrupted > 0 ? [`${counted(interrupted, 'pane')} interrupted`] : []),
  ].join(', ')
}

function linesOfWorkspace(items: RecoveryItem[]): string[] {
  const rows = columns(
    items.map(({ action, tabLabel, cwd, command }) => [
      '',
      action === 'type' ? 'offer' : action,
      tabLabel,
      cwd,
      command ?? '',
    ]),
  )
  return items.flatMap(({ reason, fix, offerId, runnable, alsoOffered = [] }, index) => {
    // The panes of one workspace often share their trouble.
    const isRepeated = reason === items[index + 1]?.reason && fix === items[index + 1]?.fix
    const notes = isRepeated ? [] : [reason && `    ${reason}`, fix && `    fix: ${fix}`]
    return [
      rows[index],
      ...notes,
      offerId && runnable && `    to run it: retrace resume ${offerId}`,
      ...alsoOffered.map((command) => `    also offered: ${command}`),
    ].flatMap((line) => line || [])
  })
}

/** Per workspace, what is run, offered or skipped in each pane, why, and how to resolve a skip. */
export function itemLines(items: RecoveryItem[]): string[] {
  return [...new Map(items.map((item) => [item.workspaceId, item.workspaceLabel]))].flatMap(([id, label]) => [
    `${label}  (${id})`,
    ...linesOfWorkspace(items.filter(({ workspaceId }) => workspaceId === id)),
  ])
}

/** For a popup: each pane that was left out or not run, why, and the command that resolves that. */
export function troubleLines(items: RecoveryItem[]): string[] {
  return items.flatMap(
    ({ workspaceLabel, tabLabel, title, shortCommand, command, cwd, reason, fix }, index) => {
      const isRepeated = reason === items[index + 1]?.reason && fix === items[index + 1]?.fix
      const notes = isRepeated ? [] : [reason && withTildes(`  ${reason}`), fix && `  fix: ${fix}`]
      return [
        withTildes(`${workspaceLabel} › ${tabLabel}  ${title ?? shortCommand ?? command ?? cwd}`),
        ...notes.flatMap((line) => line || []),
      ]
    },
  )
}

export function outcomeLine({ outcome, items, workspaceIds }: Schemas['Recovery'], verb: Verb): string {
  if (outcome === 'nothing') return `Nothing to ${verb}.`
  const done = items.filter(({ action }) => action !== 'skip').length
  const skipped = done < items.length ? `, ${items.length - done} skipped` : ''
  const opening = outcome === 'planned' ? `Would ${verb}` : { reopen: 'Reopened', restore: 'Restored' }[verb]
  // An application's workspaces have no panes to list.
  if (items.length === 0 && workspaceIds) return `${opening} ${counted(workspaceIds.length, 'workspace')}.`
  return `${opening} ${counted(done, 'pane')}${skipped}.`
}
