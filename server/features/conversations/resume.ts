import { toProblem } from '../../http/errors.js'
import { Problem } from '../../http/problem.js'
import { openPane } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { replaceFailedPane } from '../../panes/replace-failed.js'
import type { Resumer, Resumption } from '../../panes/resumer.js'
import { withDeadline } from '../../sessions/deadline.js'
import { show } from '../../sessions/notices.js'
import type { Session } from '../../sessions/session.js'
import { waitForIdle } from '../../shells/occupant.js'
import { usableDirectory } from '../../shells/usable-directory.js'
import type { Held } from './listing.js'
import { newPane } from './new-pane.js'

export interface Resumed {
  outcome: 'resumed' | 'focused'
  herdrPaneId: string
  partition: string
}

export type RestoreShell = (session: Session, paneId: string, cwd: string) => Promise<HerdrPane | undefined>

interface Choice {
  cwd?: string
  /** The caller is a command in this pane, whose shell will be idle once we have answered. */
  fromHerdrPaneId?: string
}

interface Means {
  resumer: Resumer
  restoreShell: RestoreShell
}

const longestCallerExitMs = 5000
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
  { resumer, restoreShell }: Means,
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

  const argv = await resumer.commandFor(conversation)
  if (!argv)
    throw new Problem(
      'not_resumable',
      `Add [agents.${conversation.agent}] with a "resume" list to the settings.`,
    )
  const wanted = choice.cwd ?? conversation.cwd ?? ''
  const cwd = wanted && (await usableDirectory(wanted))
  if (!cwd)
    throw new Problem('directory_missing', `The directory ${wanted} is missing. Give another with --cwd.`)

  const resumedIn = ({ herdrId }: HerdrPane): Resumed => ({
    outcome: 'resumed',
    herdrPaneId: herdrId,
    partition: partition.name,
  })
  const open = openPane(partition.records.data, place?.pane.id)
  const isCallers = open !== undefined && (await isCallersOwn(session, open, choice))
  if (isCallers) releaseCaller(resumedIn(open))
  const own = open
    ? await freeShellIn(session, open, cwd, isCallers)
    : place && (await restoreShell(session, place.pane.id, cwd))
  const pane = own ?? (await newPane(session, place?.workspace.id, cwd))
  await herdr.focus('pane', pane.herdrId)
  const resumption = await resumer.start(session, pane, conversation, { cwd, argv }, pane !== open)
  if (resumption.result === 'missing' && !own) await herdr.commands.closePane(pane.herdrId)
  if (resumption.result !== 'resumed') throw problemOf(resumption, argv[0] ?? '')
  return resumedIn(pane)
}

async function isCallersOwn(
  { herdr }: Session,
  pane: HerdrPane,
  { fromHerdrPaneId }: Choice,
): Promise<boolean> {
  const caller = fromHerdrPaneId === undefined ? undefined : await herdr.pane(fromHerdrPaneId)
  return caller?.herdrId === pane.herdrId && !(await herdr.foreground(caller))?.program?.agent
}

/** The pane, if its shell can take the command now or once it has started. One that has no shell is given one. */
async function freeShellIn(
  session: Session,
  pane: HerdrPane,
  cwd: string,
  isCallers: boolean,
): Promise<HerdrPane | undefined> {
  const wait = isCallers
    ? { patienceMs: longestCallerExitMs, givesUpOn: () => false }
    : { patienceMs: longestPromptMs }
  const { is, foreground } = await waitForIdle(session, pane.herdrId, wait)
  if (is === 'failed') return replaceFailedPane(session, pane, cwd)
  return is === 'idle' || (is === 'starting' && foreground?.shell) ? pane : undefined
}

function showLateFailure(session: Session, error: Error): void {
  session.logFailure(error)
  show(session.herdr, { message: toProblem(error).message, isFailure: true }).catch(session.logFailure)
}

function problemOf(resumption: Resumption, program: string): Problem {
  if (resumption.result === 'missing')
    return new Problem('program_not_found', `The pane's shell cannot run ${program}: ${resumption.said}`)
  if (resumption.result === 'failed')
    return new Problem('resume_failed', `${program} ended at once: ${resumption.said}`)
  if (resumption.result === 'untypable')
    return new Problem(
      'resume_failed',
      `The command for ${program} is too long for the pane's shell, or needs quoting that it lacks.`,
    )
  return new Problem('resume_failed', `The pane's shell did not take the command (${resumption.result}).`)
}
