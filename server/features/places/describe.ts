import { basename } from 'node:path'
import { conversationOf } from '../../model/bindings.js'
import { conversationText } from '../../model/labels.js'
import { lackingProgram, programOf } from '../../model/to-run.js'
import type { PanePlace } from '../../model/tree.js'
import type { Pane } from '../../model/workspace.js'

/** A command can hold a whole script, and a workspace hundreds of panes. */
const longestText = 300
const mostContents = 200

/** What the pane runs, or ran when it ended. */
export function commandOf(
  pane: Pane,
  program = programOf(pane),
  textOf = conversationText,
): string | undefined {
  const conversation = program && conversationOf(pane, program)
  if (conversation) return textOf(conversation)
  if (program?.typed?.line) return program.typed.line
  const [path, ...args] = program?.argv ?? program?.resumeArgv ?? []
  return path
    ? [basename(path), ...args].join(' ')
    : program && [program.name, program.herdrName ?? []].flat().join(' ')
}

/** Of a pane that is to come back. */
export const programLacking = (pane: Pane) => pane.program ?? lackingProgram(pane)

export function detailOf(parts: (string | undefined)[]): string | undefined {
  return [...new Set(parts.filter(Boolean))].join(', ').slice(0, longestText) || undefined
}

/** All that the places can be found by, beyond what is already `said`. */
export function contentsOf(
  places: PanePlace[],
  said: (string | undefined)[],
  textOf: typeof conversationText,
): string[] | undefined {
  const texts = [
    ...places.map(({ workspace }) => workspace.label),
    ...places.flatMap(({ workspace, tab, pane }) => [
      workspace.worktree?.branch,
      tab.customLabel ? tab.label : undefined,
      pane.label,
      commandOf(pane, programLacking(pane), textOf),
      pane.cwd,
      ...(pane.tabKeys ?? []),
    ]),
  ]
  return searchable(texts.filter((text) => !said.includes(text)))
}

export function searchable(texts: (string | undefined)[]): string[] | undefined {
  const contents = [...new Set(texts)].flatMap((text) => (text ? text.slice(0, longestText) : []))
  return contents.length > 0 ? contents.slice(0, mostContents) : undefined
}
