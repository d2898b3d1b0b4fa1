// Works out a step for each wish. It reads herdr and the disk, and changes nothing.
import { isSameConversation } from '../../model/conversation.js'
import { openPane } from '../../model/tree.js'
import type { LaidOutWorkspace, Pane, Worktree } from '../../model/workspace.js'
import { files } from '../../platform/outside/files.js'
import type { Session } from '../../sessions/session.js'
import { callersPane } from '../caller.js'
import type { Means } from '../means.js'
import { approvalIdOf } from '../offers/ids.js'
import { reasonFor } from '../reasons.js'
import { isOpenNow, restoresPane, skipIfUnknown, type Skip, type Step } from '../step.js'
import type { Manner, Request, Where, Wish } from '../wish.js'
import { choose, jobsToBring } from './choose.js'
import type { Policy } from './decide.js'
import { inDirectory, obstructed } from './directories.js'
import { moved, movedLaunch, pathWithin } from './moved-folders.js'
import { foresee, occupantOf, skipFor } from './obstacles.js'
import { planWorktrees, type Checkout } from './worktrees.js'

export interface Plan extends Pick<Request, 'fixes' | 'isReopen'> {
  source: LaidOutWorkspace[]
  steps: Step[]
  /** By workspace id, where each worktree is to be found now. */
  worktrees: Map<string, Worktree>
  /** The checkouts that git has to make first. */
  checkouts: Checkout[]
  policy: Policy
}

export function policyOf({ settings, agents, approvals }: Means, manner: Manner = {}): Policy {
  return {
    relaunch: manner.relaunch ?? settings.relaunch,
    safePrograms: settings.safe_programs,
    agents,
    isApproved: (launch) => approvals.data.items.some(({ id }) => id === approvalIdOf(launch)),
    move: (launch) => movedLaunch(launch, manner),
  }
}

/** The directory as its shell spelt it, while that still leads there. */
async function directoryOf({ interrupted, cwd: last = '', spelledCwd }: Pane): Promise<string> {
  const cwd = interrupted?.cwd ?? last
  return spelledCwd && (await files.usableDirectory(spelledCwd)) === cwd ? spelledCwd : cwd
}

export async function plan(means: Means, session: Session, request: Request, manner: Manner): Promise<Plan> {
  const { resumer, launcher, arrivals } = means
  const { wishes, fixes, foreignHost } = request
  const records = session.partition.records.data
  const moves = request.isMoved ? {} : manner
  const policy = policyOf(means, { ...moves, relaunch: manner.relaunch })
  const { worktrees, checkouts, obstacles } = await planWorktrees(records, request, manner)
  const callersHerdrId = await callersPane(session.herdr, manner.fromHerdrPaneId)
  const steps = new Map<string, Step>()

  const doubtOf = ({ workspace, tab, pane }: Where): Skip | undefined => {
    const doubted = request.sparesDoubtful && [workspace, tab, pane].find(({ candidateId }) => candidateId)
    if (!doubted) return undefined
    const reason = `an open ${doubted === workspace ? 'workspace' : doubted === tab ? 'tab' : 'pane'} may be the same`
    return { code: 'ambiguous', reason, fix: fixes?.retry(doubted.id) }
  }

  /** Two panes can remember one conversation. */
  const once = (step: Step): Step => {
    const { conversation } = step.evidence.agent ?? {}
    const isFirst = ({ decision, evidence, skip }: Step) =>
      !skip &&
      decision.action === 'run' &&
      conversation &&
      isSameConversation(conversation, evidence.agent?.conversation)
    return [...steps.values()].some(isFirst)
      ? { ...step, decision: { action: 'shell', reason: 'its conversation is resumed in another pane' } }
      : step
  }

  const decided = async (wish: Wish, place: Where): Promise<Step> => {
    const open = openPane(records, place.pane.id)
    const pane = open ?? place.pane
    const isInPlace = open !== undefined
    const jobs = restoresPane({ wish, isInPlace }) ? jobsToBring(pane, isInPlace, request) : []
    const chosen = await choose({ session, resumer, policy, foreignHost }, wish, pane, jobs)
    const own = movedLaunch({ cwd: await directoryOf(pane), env: (pane.interrupted ?? pane).env }, moves)
    const isForLaunch = chosen.decision.action === 'run' || chosen.evidence.job
    const { cwd, env } = (isForLaunch && chosen.decision.launch) || own
    const followsCaller = open !== undefined && open.herdrId === callersHerdrId
    return once({ ...chosen, wish, place, jobs, isInPlace, followsCaller, cwd, shell: { cwd, env } })
  }

  const stepFor = async (wish: Wish, place: Where): Promise<Step> => {
    const { workspace, pane } = place
    const open = openPane(records, pane.id)
    const step = await decided(wish, place)
    const skipped = (skip: Skip) =>
      wish.orElse && place !== wish.orElse ? stepFor(wish, wish.orElse) : { ...step, skip }
    if (wish.what && step.runningIn)
      return { ...step, skip: { code: 'already_open', reason: 'it is running' } }
    // An offer needs nothing of a pane that is there.
    if (open && wish.what && step.decision.action !== 'run') return step
    if (arrivals.has(session, pane.id))
      return { ...step, skip: { code: 'already_open', reason: 'retrace is already at work there' } }
    if (open && !open.interrupted && !step.decision.launch)
      return { ...step, skip: { code: 'already_open', reason: step.decision.reason ?? 'it is open' } }

    const occupant = open && !step.followsCaller ? await occupantOf(session, open, step) : undefined
    const inPane = occupant && skipFor(occupant, step)
    const skip = inPane
      ? { ...inPane, fix: fixes?.retry(pane.id) }
      : ((open ? undefined : doubtOf(place)) ?? obstacles.get(workspace.id))
    if (skip) return skipped(skip)
    const checkout = checkouts.find(({ workspaceId }) => workspaceId === workspace.id)
    // A directory in a checkout that is yet to be made can be tested only afterwards.
    if (checkout && pathWithin(checkout.worktree.path, step.cwd) !== undefined) return step

    const paneCwd = moved((open ?? pane).interrupted?.cwd ?? (open ?? pane).cwd ?? '', moves)
    const standIns = {
      pane: step.decision.launch?.line === undefined ? undefined : paneCwd,
      given: manner.cwd,
    }
    const placed = await inDirectory(step, { policy, fixes }, standIns)
    const outcome = placed.skip ? undefined : await foresee(launcher, session, placed, manner, occupant)
    if (!outcome || !placed.decision.launch || wish.what) return placed
    return obstructed(placed, reasonFor(outcome, placed.decision.launch), policy)
  }

  const stepOrSkipFor = (wish: Wish) =>
    stepFor(wish, wish.where).catch((error: unknown): Step => {
      const { id, cwd = '' } = wish.where.pane
      return {
        ...{ wish, place: wish.where, evidence: { how: wish.how }, decision: { action: 'shell' } },
        ...{ alsoOffered: [], jobs: [], cwd, shell: { cwd }, isInPlace: isOpenNow(records, id) },
        skip: skipIfUnknown(error, fixes?.retry(id)),
      }
    })

  for (const wish of wishes)
    if (!steps.has(wish.where.pane.id)) steps.set(wish.where.pane.id, await stepOrSkipFor(wish))
  const planned = [...steps.values()]
  const isNeeded = ({ workspaceId }: Checkout) =>
    planned.some(({ place, skip }) => !skip && place.workspace.id === workspaceId)
  const source = sourceOf(request.source ?? records.workspaces, planned)
  return { ...request, source, steps: planned, worktrees, checkouts: checkouts.filter(isNeeded), policy }
}

/** A new pane's place holds its workspace as that will be. */
function sourceOf(known: LaidOutWorkspace[], steps: Step[]): LaidOutWorkspace[] {
  const workspaces = [...known, ...steps.map(({ place }) => place.workspace)]
  return [...new Map(workspaces.map((workspace) => [workspace.id, workspace])).values()]
}
