import { toProblem } from '../../http/errors.js'
import { Problem } from '../../http/problem.js'
import type { Launch, Variables } from '../../model/launch.js'
import { openPane } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { callersPane, longestCallerExitMs } from '../../panes/caller.js'
import type { Delivery, Launcher } from '../../panes/launcher.js'
import { reasonFor } from '../../panes/reasons.js'
import { replaceFailedPane } from '../../panes/replace-failed.js'
import type { Failure, Resumer } from '../../panes/resumer.js'
import { withDeadline } from '../../sessions/deadline.js'
import { show } from '../../sessions/notices.js'
import type { Session } from '../../sessions/session.js'
import { waitForIdle } from '../../shells/occupant.js'
import type { Ticket } from '../../shells/ticket.js'
import { files } from '../../platform/outside/files.js'
import type { Held } from './listing.js'
import { newPane } from './new-pane.js'

export interface Resumed {
  outcome: 'resumed' | 'focused'
  herdrPaneId: string
  partition: string
}

export type RestoreShell = (
  session: Session,
  paneId: string,
  cwd: string,
  env: Variables,
) => Promise<HerdrPane | undefined>

interface Choice {
  cwd?: string
  /** The caller is a command in this pane, whose shell will be idle once we have answered. */
  fromHerdrPaneId?: string
}

interface Means {
  resumer: Resumer
  launcher: Launcher
  restoreShell: RestoreShell
}

const slowestShellMs = 20_000
/** A shell that is only drawing its prompt looks busy for a moment. */
const longestPromptMs = 300

export function resume(means: Means, session: Session, held: Held, choice: Choice): Promise<Resumed> {
  return new Promise((resolve, reject) => {
    let isCallerGone = false
    const releaseCaller = (resumed: Resumed) => {
      isCallerGone = true
      resolve(resumed)
    }
    means.resumer
      .inTurn(held.conversation, () => resumeInTurn(means, session, held, choice, releaseCaller))
      .then(resolve, (error: Error) => (isCallerGone ? showLateFailure(session, error) : reject(error)))
  })
}

/** `releaseCaller` answers early, for a caller that has to exit before the agent can have its pane. */
async function resumeInTurn(
  { resumer, launcher, restoreShell }: Means,
  session: Session,
  { conversation, place }: Held,
  choice: Choice,
  releaseCaller: (resumed: Resumed) => void,
): Promise<Resumed> {
  const { herdr, recorder, partition } = session
  const running = await withDeadline(() => recorder.refresh().then(() => resumer.findRunning(conversation)))
  if (running) {
    await running.session.herdr.focus('pane', running.pane.herdrId)
    return {
      outcome: 'focused',
      herdrPaneId: running.pane.herdrId,
      partition: running.session.partition.name,
    }
  }

  const wanted = choice.cwd ?? conversation.cwd ?? ''
  const cwd = wanted && (await files.usableDirectory(wanted))
  const launch = await resumer.launchFor(conversation, cwd ?? '')
  if (!launch)
    throw new Problem(
      'not_resumable',
      `Add [agents.${conversation.agent}] with a "resume" list to the settings.`,
    )
  if (!cwd)
    throw new Problem('directory_missing', `The directory ${wanted} is missing. Give another with --cwd.`)

  const resumedIn = ({ herdrId }: HerdrPane): Resumed => ({
    outcome: 'resumed',
    herdrPaneId: herdrId,
    partition: partition.name,
  })
  const open = openPane(partition.records.data, place?.pane.id)
  const isCallers = open !== undefined && open.herdrId === (await callersPane(herdr, choice.fromHerdrPaneId))
  if (isCallers) releaseCaller(resumedIn(open))
  const occupant = open && (await waitForShell(session, open, isCallers))
  const delivery: Delivery = {
    order: { launch, runs: true, isOurs: true },
    isAskedFor: true,
    patienceMs: slowestShellMs,
  }
  const finish = async (pane: HerdrPane, ticket?: Ticket, isSpare = false) => {
    await herdr.focus('pane', pane.herdrId)
    const resumption = await resumer.start(session, pane, conversation, { ...delivery, ticket })
    if (resumption.result === 'resumed') return resumedIn(pane)
    if (resumption.result === 'missing' && isSpare) await herdr.commands.closePane(pane.herdrId)
    throw problemOf(resumption, launch)
  }
  if (open && occupant === 'free') return finish(open)

  const { ticket, env } = launcher.issue(session, { ...delivery.order, isHeld: true })
  try {
    const own = open
      ? occupant === 'failed' && (await replaceFailedPane(session, open, cwd, env))
      : place && (await restoreShell(session, place.pane.id, cwd, env))
    return await finish(own || (await newPane(session, place?.workspace.id, cwd, env)), ticket, !own)
  } finally {
    ticket.remove()
  }
}

/** `free` if the pane's shell can take the command, now or once it has started. */
async function waitForShell(session: Session, { herdrId }: HerdrPane, isCallers: boolean) {
  const wait = isCallers
    ? { patienceMs: longestCallerExitMs, givesUpOn: () => false }
    : { patienceMs: longestPromptMs }
  const { is, foreground } = await waitForIdle(session, herdrId, wait)
  return is === 'idle' || (is === 'starting' && foreground?.shell) ? 'free' : is
}

function showLateFailure(session: Session, error: Error): void {
  session.logFailure(error)
  show(session.herdr, { message: toProblem(error).message, isFailure: true }).catch(session.logFailure)
}

function problemOf(resumption: Failure, launch: Launch): Problem {
  const [program] = launch.argv ?? []
  if (resumption.result === 'ended')
    return new Problem('resume_failed', `${program} ended at once: ${resumption.said}`)
  if (resumption.result === 'missing')
    return new Problem('program_not_found', `The pane's shell cannot find ${program}.`)
  return new Problem('resume_failed', `${program} was not started: ${reasonFor(resumption.result, launch)}.`)
}
