// herdr brings its own panes back blank. This shows each what it had before, without a key being sent.
import { reopenMark } from '../../common/output-marks.js'
import { openPane, openPanes } from '../model/tree.js'
import type { Session } from '../sessions/session.js'
import { looksUsed, showsTyping } from '../shells/bare-prompt.js'
import { readOccupant, waitForIdle, type Occupant } from '../shells/occupant.js'
import { showAbovePrompt } from '../shells/show-above-prompt.js'
import { pollUntil } from '../timing/poll.js'
import { withTimeout } from '../timing/timeout.js'
import type { Means } from './means.js'

/** They go to the terminal in one write, which a resize should not find half done. */
const mostLines = 1000
const slowestPromptMs = 60_000
/** A program that runs for longer is no part of the shell's startup files. */
const slowestStartupProgramMs = 3000
/** A program waits no longer than this for its pane's output, nor this for herdr to draw that. */
const longestWaitMs = 2000

/** A pane that has yet to show its output. */
interface PaneDue {
  showing?: Promise<unknown>
}

const isWorkedIn = ({ foreground, screen }: Occupant) =>
  foreground?.hook?.linesStarted === undefined ? looksUsed(screen) : foreground.hook.linesStarted > 0

export class EarlierOutput {
  readonly #due = new WeakMap<Session, Map<string, PaneDue>>()

  constructor(private readonly means: Pick<Means, 'outputOf' | 'herdrSettings'>) {}

  /** Begins with a herdr that has just started. After a handoff the panes have their own output still. */
  showInAll(session: Session): void {
    const records = session.partition.records.data
    if (!session.isFirstOfRun || records.run.handedDownFrom !== undefined) return
    if (this.means.herdrSettings().experimental?.pane_history) return
    const panes = openPanes(records).map(({ pane }) => pane)
    const due = new Map<string, PaneDue>(panes.map(({ id }) => [id, {}]))
    this.#due.set(session, due)
    for (const { id, herdrId } of panes)
      this.#showAtPrompt(session, id, herdrId)
        .catch(session.logFailure)
        .finally(() => due.delete(id))
  }

  isDueIn(session: Session, paneId: string): boolean {
    return this.#due.get(session)?.has(paneId) ?? false
  }

  /** For a shell that is at its prompt. However often it is asked, a pane shows its output once. */
  async showIn(session: Session, paneId: string): Promise<void> {
    const due = this.#due.get(session)?.get(paneId)
    if (!due) return
    // The pane matters more than its output.
    due.showing ??= this.#show(session, paneId).catch(() => undefined)
    await withTimeout(due.showing, longestWaitMs)
  }

  async #showAtPrompt(session: Session, paneId: string, herdrId: string): Promise<void> {
    const due = this.#due.get(session)?.get(paneId)
    if ((await this.means.outputOf(session.partition, paneId, 1)).length === 0) return
    const { is } = await waitForIdle(session, herdrId, {
      patienceMs: slowestPromptMs,
      givesUpOn: (occupant) =>
        due?.showing !== undefined ||
        occupant.is === 'agent' ||
        (occupant.is === 'shell' && isWorkedIn(occupant)) ||
        (occupant.is === 'program' && Date.now() - session.startedAt > slowestStartupProgramMs),
    })
    if (is === 'idle') await this.showIn(session, paneId)
    await due?.showing
  }

  async #show(session: Session, paneId: string): Promise<void> {
    const { herdr, partition } = session
    const lines = await this.means.outputOf(partition, paneId, mostLines)
    const herdrId = openPane(partition.records.data, paneId)?.herdrId ?? ''
    const occupant = await readOccupant(session, herdrId)
    const { is, screen, foreground: { hook, shellPid } = {} } = occupant
    const pid = hook?.pid ?? shellPid
    if (!pid || is !== 'shell' || isWorkedIn(occupant) || screen.includes(reopenMark)) return
    if (session.hasHadFocus(paneId) && showsTyping(screen)) return
    // It had only the greeting and the prompt that it has now.
    if (lines.every((line) => screen.includes(line))) return
    if (!(await showAbovePrompt(pid, [...lines, reopenMark], screen))) return
    await pollUntil(
      longestWaitMs,
      () => herdr.screen(herdrId),
      (drawn) => drawn.includes(reopenMark),
    )
  }
}
