import { messageOf } from '../../../../common/errors.js'
import { conversationOf } from '../../../model/bindings.js'
import type { Program } from '../../../model/program.js'
import { findRecord, isOpen, locatePane, type PanePlace } from '../../../model/tree.js'
import type { Pane, Workspace } from '../../../model/workspace.js'
import type { Resumer } from '../../../panes/resumer.js'
import type { Session } from '../../../sessions/session.js'
import { usableDirectory } from '../../../shells/usable-directory.js'
import { recreateCheckout } from '../prepare/checkout.js'
import type { Selection } from '../select/selection.js'
import { alreadyRunning, commandText, isOpenNow, obstacleIn, type Skip, type Step } from '../step.js'
import { moved, movedWorktree, pathWithin, type DirectoryChoice } from './directories.js'
import { relaunchOf, type RelaunchPolicy } from './relaunch.js'

export interface RecoveryPolicy extends RelaunchPolicy {
  resumer: Resumer
}

export interface Options extends RecoveryPolicy, DirectoryChoice {
  dryRun?: boolean
  recreateWorktrees?: boolean
}

/** Decides what to do for each wanted pane. Unless it is a dry run, it recreates the checkouts that were asked for. */
export async function plan(session: Session, wish: Selection, options: Options): Promise<Step[]> {
  const records = session.partition.records.data
  const checkouts = new Map<Workspace, Skip | 'planned' | undefined>()
  const fixFor = (id: string, ...flags: string[]) =>
    commandText([
      'retrace',
      ...wish.command,
      ...(wish.command[0] === 'restore' ? ['--only', id] : []),
      ...flags,
    ])

  const checkoutOf = async (workspace: Workspace) => {
    const { id } = workspace
    const worktree = workspace.worktree && movedWorktree(workspace.worktree, options)
    const isNeeded = worktree?.linked && !isOpenNow(records, id) && !options.cwd
    if (!isNeeded || (await usableDirectory(worktree.path))) return undefined
    const { path, branch } = worktree
    const missing = (reason: string, ...flags: string[]): Skip => ({
      code: 'worktree_missing',
      reason,
      fix: fixFor(id, ...flags),
    })
    if (!branch) return missing(`the worktree ${path} is gone, and was on no branch`, '--cwd', 'DIR')
    if (!options.recreateWorktrees)
      return missing(`the worktree ${path} of branch ${branch} is gone`, '--recreate-worktrees')
    if (options.dryRun) return 'planned'
    return recreateCheckout(worktree, branch).then(
      () => undefined,
      (error: unknown) => missing(`git could not recreate ${path}: ${messageOf(error)}`, '--cwd', 'DIR'),
    )
  }

  const stepFor = async (place: PanePlace): Promise<Step> => {
    const { workspace, tab, pane } = place
    const live = findRecord(records, pane.id)?.record
    const inPlace = live && isOpen(live) ? locatePane(records, live.herdrId) : undefined
    const lacking = inPlace ? inPlace.pane.interrupted : pane.program ? pane : (pane.interrupted ?? pane)
    const resumption =
      wish.foreignHost && lacking?.program?.agent
        ? leftOn(wish.foreignHost)
        : await resumptionOf(inPlace?.pane ?? pane, lacking?.program, options)
    const recordedCwd = moved(resumption?.conversation?.cwd ?? lacking?.cwd ?? pane.cwd ?? '', options)
    const step = {
      place,
      inPlace,
      cwd: recordedCwd,
      ...(resumption ?? relaunchOf(lacking?.program, options, options.resumer.agents)),
    }
    const skipped = (skip: Skip) => ({ ...step, skip })

    if (!lacking || session.beingFilled.has(pane.id))
      return skipped({ code: 'already_open', reason: 'it is open' })
    const doubted =
      inPlace || wish.isNamed ? undefined : [workspace, tab, pane].find(({ candidateId }) => candidateId)
    if (doubted) {
      return skipped({
        code: 'ambiguous',
        reason: `${doubted.candidateId} is open and may be the same`,
        fix: fixFor(doubted.id),
      })
    }
    const obstacle = inPlace && (await obstacleIn(session, inPlace))
    if (obstacle) return skipped({ ...obstacle, fix: fixFor(pane.id) })

    if (!checkouts.has(workspace)) checkouts.set(workspace, await checkoutOf(workspace))
    const checkout = checkouts.get(workspace)
    if (typeof checkout === 'object') return skipped(checkout)
    if (checkout && pathWithin(moved(workspace.worktree?.path ?? '', options), recordedCwd) !== undefined)
      return step
    const cwd = recordedCwd && (await usableDirectory(recordedCwd))
    if (cwd) return { ...step, cwd }
    // A program belongs to its own directory, so in a stand-in the user decides whether it runs.
    const elsewhere =
      step.action === 'run' ? { action: 'type' as const, reason: `${recordedCwd} is missing` } : {}
    if (options.cwd) return { ...step, ...elsewhere, cwd: options.cwd }
    const reason = recordedCwd ? `the directory ${recordedCwd} is missing` : 'its directory is unknown'
    return skipped({ code: 'directory_missing', reason, fix: fixFor(pane.id, '--cwd', 'DIR') })
  }

  const steps = new Map<string, Step>()
  for (const place of wish.places)
    if (!steps.has(place.pane.id)) steps.set(place.pane.id, await stepFor(place))
  return [...steps.values()]
}

type Resumption = Pick<Step, 'action' | 'argv' | 'reason' | 'conversation'>

function leftOn(host: string): Resumption {
  return { action: 'shell', reason: `its conversation resumes only on ${host}, which has the transcript` }
}

/** How to bring back an agent whose conversation is known. */
async function resumptionOf(
  pane: Pane,
  program: Program | undefined,
  { relaunch, resumer }: Options,
): Promise<Resumption | undefined> {
  const conversation = relaunch !== 'safe' || !program ? undefined : conversationOf(pane, program)
  const argv = conversation && (await resumer.commandFor(conversation))
  if (!conversation || !argv) return undefined
  const running = await resumer.findRunning(conversation)
  return running ? alreadyRunning(running) : { action: 'run', argv, conversation }
}
