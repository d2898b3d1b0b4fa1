import { resolve } from 'node:path'
import type { TabLaunch } from '../../herdr/commands.js'
import { thenShell } from '../../herdr/foreground.js'
import type { Herdr } from '../../herdr/herdr.js'
import { Problem } from '../../http/problem.js'
import type { ObservedPane } from '../../model/observation.js'
import { files } from '../../platform/outside/files.js'
import type { OpenRequest } from './schemas.js'

/** The pane that the new one opens near. Nothing if herdr has no workspace. This read also proves that herdr answers. */
export async function neighbourFor(
  herdr: Herdr,
  { herdrPaneId, herdrWorkspaceId }: OpenRequest,
): Promise<ObservedPane | undefined> {
  const caller = herdrPaneId && (await herdr.pane(herdrPaneId))
  if (caller) return caller
  if (herdrPaneId && !herdrWorkspaceId)
    throw new Problem('pane_not_found', `herdr has no pane ${herdrPaneId}.`)

  const focused = await herdr.focusedPane()
  if (!herdrWorkspaceId || focused?.herdrWorkspaceId === herdrWorkspaceId) return focused
  const [first] = await herdr.panesOf(herdrWorkspaceId)
  if (!first) throw new Problem('workspace_not_found', `herdr has no workspace ${herdrWorkspaceId}.`)
  return first
}

/** What to ask herdr for, once all that it would get silently wrong has been checked. */
export async function launchFor(request: OpenRequest, label: string, defaultCwd: string): Promise<TabLaunch> {
  const { command, env, keepShell, cwd: wantedCwd = defaultCwd } = request
  const cwd = await files.usableDirectory(wantedCwd)
  if (!cwd) throw new Problem('directory_missing', `The directory ${wantedCwd} is missing.`)
  const badName = Object.keys(env ?? {}).find((name) => !/^[^=\0]+$/.test(name))
  if (badName !== undefined)
    throw new Problem('invalid_request', `${JSON.stringify(badName)} cannot name a variable.`)
  if (!command) return { label, cwd, env }

  const [program = ''] = command
  // This always searches, because a hung mount would stop herdr's own search. Without our wrapper herdr has the last word.
  const isFound = await canRun(program, cwd, env?.PATH ?? process.env.PATH ?? '')
  if (!isFound && (keepShell || program === '')) throw noSuchProgram(program)
  return { label, cwd, env, command: keepShell ? [...thenShell, ...command] : command }
}

export function noSuchProgram(program: string): Problem {
  return new Problem('program_not_found', `${JSON.stringify(program)} is not on the PATH, or cannot be run.`)
}

/** The search stops at the first match, as a shell's does, so a hung mount later on the PATH is never touched. */
async function canRun(program: string, cwd: string, path: string): Promise<boolean> {
  for (const folder of program.includes('/') ? [''] : path.split(':'))
    if (await files.isProgram(resolve(cwd, folder, program))) return true
  return false
}
