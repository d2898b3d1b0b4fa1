// Decides what to do for each selected pane. It reads herdr and the disk, and changes nothing.
import type { Agents } from '../../../agents/agents.js'
import { conversationOf } from '../../../model/bindings.js'
import type { Interruption, Program } from '../../../model/program.js'
import { openPane, type PanePlace } from '../../../model/tree.js'
import type { HerdrPane, LaidOutWorkspace, Pane, Worktree } from '../../../model/workspace.js'
import type { Resumer } from '../../../panes/resumer.js'
import type { Session } from '../../../sessions/session.js'
import type { Settings } from '../../../settings.js'
import { readOccupant } from '../../../shells/occupant.js'
import { usableDirectory } from '../../../shells/usable-directory.js'
import type { Returning } from '../returning.js'
import type { Selection } from '../select/selection.js'
import { alreadyRunning, busy, type Skip, type Step } from '../step.js'
import { inDirectory, moved, pathWithin } from './directories.js'
import { fixesFor, type Fixes } from './fixes.js'
import type { Options } from './options.js'
import { relaunchOf } from './relaunch.js'
import { planWorktrees, type Checkout } from './worktrees.js'

export interface Planner {
  settings: Settings
  agents: Agents
  resumer: Resumer
  returning: Returning
}

export interface Plan {
  selection: Selection
  steps: Step[]
  /** By workspace id, where each worktree is to be found now. */
  worktrees: Map<string, Worktree>
  /** The checkouts that git has to make first. */
  checkouts: Checkout[]
  fixes: Fixes
}

export async function plan(
  planner: Planner,
  session: Session,
  selection: Selection,
  options: Options,
): Promise<Plan> {
  const records = session.partition.records.data
  const fixes = fixesFor(selection, options)
  const { worktrees, checkouts, obstacles } = await planWorktrees(records, selection, options, fixes)

  const obstacleTo = async (
    place: PanePlace<LaidOutWorkspace>,
    open?: HerdrPane,
  ): Promise<Skip | undefined> => {
    const { workspace, tab, pane } = place
    if (planner.returning.has(session, pane.id) || (open && !open.interrupted))
      return { code: 'already_open', reason: 'it is open' }
    const inPane = open && (await obstacleIn(session, open))
    if (inPane) return { ...inPane, fix: fixes.retry(pane.id) }
    const doubted =
      open || selection.isNamed ? undefined : [workspace, tab, pane].find(({ candidateId }) => candidateId)
    if (!doubted) return obstacles.get(workspace.id)
    return {
      code: 'ambiguous',
      reason: `${doubted.candidateId} is open and may be the same`,
      fix: fixes.retry(doubted.id),
    }
  }

  const stepFor = async (place: PanePlace<LaidOutWorkspace>): Promise<Step> => {
    const open = openPane(records, place.pane.id)
    const { program, cwd } = open ? (open.interrupted ?? {}) : workOf(place.pane)
    const start = await startOf(planner, open ?? place.pane, program, selection, options)
    const recordedCwd = moved(start.conversation?.cwd ?? cwd ?? place.pane.cwd ?? '', options)
    const step = { place, isInPlace: open !== undefined, cwd: recordedCwd, ...start }

    const skip = await obstacleTo(place, open)
    if (skip) return { ...step, skip }
    const checkout = checkouts.find(({ workspaceId }) => workspaceId === place.workspace.id)
    // A directory in a checkout that is yet to be made can be tested only afterwards.
    if (checkout && pathWithin(checkout.worktree.path, step.cwd) !== undefined) return step
    return inDirectory(step, step.cwd && (await usableDirectory(step.cwd)), fixes, options.cwd)
  }

  const steps = new Map<string, Step>()
  for (const place of selection.places)
    if (!steps.has(place.pane.id)) steps.set(place.pane.id, await stepFor(place))
  const isNeeded = ({ workspaceId }: Checkout) =>
    [...steps.values()].some(({ place, skip }) => !skip && place.workspace.id === workspaceId)
  return { selection, steps: [...steps.values()], worktrees, checkouts: checkouts.filter(isNeeded), fixes }
}

/** What an ended pane was running. If it ended as an idle shell, that is whatever an earlier restart took from it. */
export function workOf(pane: Pane): Interruption {
  return pane.program ? pane : (pane.interrupted ?? pane)
}

async function obstacleIn(session: Session, { herdrId }: HerdrPane): Promise<Skip | undefined> {
  const { is, foreground } = await readOccupant(session, herdrId)
  if (is === 'failed') return undefined
  if (is === 'agent') return { code: 'agent_resuming', reason: 'herdr resumes its agent' }
  return foreground?.shell ? undefined : busy(foreground?.program?.name)
}

/** How the pane's program comes back: as a resumed conversation if one is known, else by the rules for relaunching. */
async function startOf(
  { settings, agents, resumer }: Planner,
  pane: Pane,
  program: Program | undefined,
  { foreignHost }: Selection,
  options: Options,
): Promise<Pick<Step, 'action' | 'argv' | 'reason' | 'isPostponed' | 'conversation'>> {
  if (foreignHost && program?.agent)
    return {
      action: 'shell',
      reason: `its conversation resumes only on ${foreignHost}, which has the transcript`,
    }
  const relaunch = options.relaunch ?? settings.relaunch
  const conversation = relaunch === 'safe' && program ? conversationOf(pane, program) : undefined
  const argv = conversation && (await resumer.commandFor(conversation))
  if (!conversation || !argv)
    return relaunchOf(program, { relaunch, safePrograms: settings.safe_programs }, agents)
  const running = await resumer.findRunning(conversation)
  return running ? alreadyRunning(running) : { action: 'run', argv, conversation }
}
