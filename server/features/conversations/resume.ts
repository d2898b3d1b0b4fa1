import { setTimeout as delay } from 'node:timers/promises'
import { Problem } from '../../http/problem.js'
import { findRecord, isOpen, locatePane, openPane } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { isAwaitingHerdr } from '../../panes/find-running.js'
import type { Resumer, Resumption } from '../../panes/resumer.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Session } from '../../sessions/session.js'
import { isRunningBuiltins } from '../../shells/jobs.js'
import { usableDirectory } from '../../shells/usable-directory.js'
import { pollUntil } from '../../timing/poll.js'
import type { Held } from './listing.js'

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

const longestCallerExitMs = 5000

export function resume(
  { resumer, restoreShell }: { resumer: Resumer; restoreShell: RestoreShell },
  session: Session,
  { conversation, place }: Held,
  choice: Choice,
): Promise<Resumed> {
  const { herdr, recorder, partition } = session
  return new Promise((answer, fail) => {
    const work = async () => {
      const running = await withDeadline(() =>
        recorder.refresh().then(() => resumer.findRunning(conversation)),
      )
      if (running) {
        await running.session.herdr.focus('pane', running.pane.herdrId)
        return answer({
          outcome: 'focused',
          herdrPaneId: running.pane.herdrId,
          partition: running.session.partition.name,
        })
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

      const home = openPane(partition.records.data, place?.pane.id)
      const resumedIn = ({ herdrId }: HerdrPane) =>
        answer({ outcome: 'resumed', herdrPaneId: herdrId, partition: partition.name })
      if (home && (await isCallersOwn(session, home, choice))) {
        resumedIn(home)
        await pollUntil(longestCallerExitMs, () => isIdle(session, home), Boolean)
      }
      const own = home
        ? (await isIdle(session, home)) && home
        : place && (await restoreShell(session, place.pane.id, cwd))
      const pane = own || (await newPane(session, place?.workspace.id, cwd))
      await herdr.focus('pane', pane.herdrId)
      const resumption = await resumer.start(session, pane, conversation, { cwd, argv }, pane !== home)
      if (resumption.result === 'missing' && !own) await herdr.commands.closePane(pane.herdrId)
      if (resumption.result !== 'resumed') throw problemOf(resumption, argv[0] ?? '')
      resumedIn(pane)
    }
    resumer.inTurn(conversation, work).catch(fail)
  })
}

async function isCallersOwn(
  { herdr }: Session,
  pane: HerdrPane,
  { fromHerdrPaneId }: Choice,
): Promise<boolean> {
  const caller = fromHerdrPaneId === undefined ? undefined : await herdr.pane(fromHerdrPaneId)
  return caller?.herdrId === pane.herdrId && !(await herdr.foreground(caller))?.program?.agent
}

async function isIdle(session: Session, pane: HerdrPane): Promise<boolean> {
  const foreground = await session.herdr.foreground(pane)
  if (!foreground?.shell || (await isAwaitingHerdr(session, pane))) return false
  // A shell that is only drawing its prompt looks the same for a moment.
  return !((await isRunningBuiltins(foreground)) && (await delay(300, foreground).then(isRunningBuiltins)))
}

/** A tab in the conversation's own workspace, else a workspace of its own. */
function newPane(
  { queue, herdr, recorder, partition }: Session,
  workspaceId: string | undefined,
  cwd: string,
): Promise<HerdrPane> {
  return queue(async () => {
    const workspace = findRecord(partition.records.data, workspaceId ?? '')?.workspace
    const { herdrId } = await (workspace && isOpen(workspace)
      ? herdr.commands.createTab(workspace.herdrId, cwd)
      : herdr.commands.createWorkspace(cwd))
    await recorder.record()
    const pane = locatePane(partition.records.data, herdrId)?.pane
    if (!pane) throw new Problem('resume_failed', 'The new shell ended at once.')
    return pane
  })
}

function problemOf(resumption: Resumption, program: string): Problem {
  if (resumption.result === 'missing')
    return new Problem('program_not_found', `The pane's shell cannot run ${program}: ${resumption.said}`)
  if (resumption.result === 'failed')
    return new Problem('resume_failed', `${program} ended at once: ${resumption.said}`)
  return new Problem('resume_failed', `The pane's shell did not take the command (${resumption.result}).`)
}
