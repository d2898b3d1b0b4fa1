import { basename } from 'node:path'
import { shortHash } from '../../../../common/hash.js'
import { renameLeaves } from '../../../model/layout.js'
import type { Program } from '../../../model/program.js'
import type { Save } from '../../../model/saves.js'
import type { LaidOutWorkspace } from '../../../model/workspace.js'
import { moved, movedLaunch } from '../../../panes/plan/moved-folders.js'
import type { DirectoryChoice } from '../../../panes/wish.js'

type FolderMapping = NonNullable<DirectoryChoice['directories']>[number]

/** One copy of a save's workspaces for each new folder that an old one is mapped to. */
export function copiesOf(save: Save, directories: FolderMapping[]): LaidOutWorkspace[] {
  const byOld = [...new Set(directories.map(({ from }) => from))]
    .sort()
    .map((old) => directories.filter(({ from }) => from === old))
  const count = Math.max(...byOld.map(({ length }) => length))
  return Array.from({ length: count }, (_, index) =>
    byOld.flatMap((moves) => moves[index] ?? moves.slice(-1)),
  ).flatMap((moves) => save.workspaces.map((workspace) => copyOf(workspace, save.name, moves)))
}

/** Each id is derived from the original's and the new folders, so a second restore finds the first one's work. */
function copyOf(
  workspace: LaidOutWorkspace,
  saveName: string,
  directories: FolderMapping[],
): LaidOutWorkspace {
  const newId = (id = '') => `${id.split('_')[0]}_${shortHash(JSON.stringify([saveName, id, directories]))}`
  const fresh = (id: string) => ({ id: newId(id), state: 'open', revision: 0 }) as const
  const tabs = workspace.tabs.map(({ id, label, customLabel, layout, zoomed, focusedPaneId, panes }) => ({
    ...fresh(id),
    label,
    customLabel,
    zoomed,
    layout: renameLeaves(layout, newId),
    focusedPaneId: newId(focusedPaneId),
    // Tab keys, conversations and offers stay with the original.
    panes: panes.map(({ id, label, cwd = '', env, program }) => ({
      ...fresh(id),
      label,
      ...movedLaunch({ cwd, env }, { directories }),
      program: program && movedProgram(program, directories),
    })),
  }))
  const label = workspace.customLabel
    ? `${workspace.label} (${basename(directories[0]?.to ?? '')})`
    : workspace.label
  return {
    ...fresh(workspace.id),
    label,
    customLabel: workspace.customLabel,
    activeTabId: newId(workspace.activeTabId),
    tabs,
  }
}

/** A line that names the old folder would work on the original, so the copy takes the program's own arguments, moved. */
function movedProgram(program: Program, directories: FolderMapping[]): Program {
  const { typed, argv, cwd, env } = program
  const keepsLine = typed && !directories.some(({ from }) => typed.line?.includes(from))
  return {
    ...program,
    argv: argv?.map((word) => moved(word, { directories })),
    cwd: cwd && moved(cwd, { directories }),
    env: movedLaunch({ cwd: '', env }, { directories }).env,
    typed: keepsLine || (typed && !argv) ? movedLaunch(typed, { directories }) : undefined,
    resumeArgv: undefined,
  }
}
