// Tells the user of a loss: by restoring it or opening the checklist at herdr's start, and later only by a toast.
import { HerdrRefusal } from '../../herdr/errors.js'
import { startTimeOf } from '../../herdr/sockets.js'
import type { Context } from '../../http/context.js'
import { panesOfLoss } from '../../model/losses.js'
import type { Loss } from '../../model/records.js'
import { lackingProgram } from '../../model/to-run.js'
import { isOpen, openPanes, type PanePlace } from '../../model/tree.js'
import { visitedIds, type Visit } from '../../model/visits.js'
import { mention } from '../../sessions/notices.js'
import type { Session } from '../../sessions/session.js'
import { readOccupant } from '../../shells/occupant.js'
import { paceMs } from '../../timing/paces.js'
import { Task } from '../../timing/task.js'
import { endTrialSoon, restoreAutomatically } from './auto-restore.js'
import { restorableText } from './notices.js'

/** Long enough for shells to report their variables. */
const afterStartMs = 500
/** For this long after the start, a loss is not kept waiting for a whole retry. */
const startingMs = 2000
/** herdr drops a toast that comes while another is showing, and every one while they are off. */
const mostToastTries = 6
/** A server that connects to an older herdr than this has missed its start. */
const longestStartMs = 30_000

export function announceLosses(session: Session, context: Context): void {
  const { door, settings, locations } = context
  const {
    herdr,
    partition: { records, visits },
  } = session
  const { number: run, handedDownFrom } = records.data.run
  const [lastFocusedPaneId] = visitedIds(visits.data, records.data, 'pane')
  const mentioned = new Set<string>()
  let isBeforeWork =
    handedDownFrom === undefined && session.startedAt - startTimeOf(herdr.socket) < longestStartMs
  let mayRestore = isBeforeWork && settings.auto_restore
  const startedEmpty = openPanes(records.data).length === 0
  /** An empty herdr focuses the first pane that it gets, which is no move of the user's. */
  let firstPaneId: string | undefined
  let refusedToasts = 0

  const unanswered = () => records.data.losses.findLast(({ id, answer }) => !answer && !mentioned.has(id))
  const runsProgram = () =>
    openPanes(records.data).some(
      ({ pane }) => pane.program && !pane.program.agent && pane.id === session.focus.latest?.paneId,
    )

  const noteWork = () => (isBeforeWork = false)
  const noteVisit = ({ paneId, via, forced, at }: Visit) => {
    if (startedEmpty) firstPaneId ??= paneId
    if (!via && !forced && at > session.startedAt && paneId !== firstPaneId) noteWork()
  }
  /** Asks herdr where the user is, because a move is confirmed only some time after it was made. */
  const isStillBeforeWork = async () => {
    await session.focus.poll()
    session.focus.ahead.forEach(noteVisit)
    return isBeforeWork
  }

  const panesNeedingUser = async (loss: Loss) => {
    const places: PanePlace[] = []
    for (const place of panesOfLoss(records.data, loss)) {
      const { pane } = place
      if (door.arrivals.has(session, pane.id)) continue
      const isHerdrs =
        isOpen(pane) &&
        lackingProgram(pane)?.agent &&
        (await readOccupant(session, pane.herdrId)).is === 'agent'
      if (!isHerdrs) places.push(place)
    }
    return places
  }

  const announce = async () => {
    const loss = unanswered()
    if (!loss || !session.pluginEnabled) return
    const isFromBeforeStart = loss.run < run
    if (isFromBeforeStart && mayRestore) {
      mayRestore = false
      if (await restoreAutomatically(context, session, loss, lastFocusedPaneId, isStillBeforeWork)) return
    }
    const places = await panesNeedingUser(loss)
    if (places.length === 0) return
    // herdr opens a popup even with no client attached, and loses it when it stops, so it is offered until answered.
    if (isFromBeforeStart && isBeforeWork && !runsProgram())
      return herdr.popups.invite('loss', { RETRACE_LOSS: loss.id }, isStillBeforeWork)
    await herdr.popups.closeIfOutOfSight('loss')
    refusedToasts = (await mention(herdr, restorableText(places, locations))) ? 0 : refusedToasts + 1
    if (refusedToasts % mostToastTries === 0) mentioned.add(loss.id)
  }

  const announcing = new Task(async () => {
    // Another popup or a dialog is in the way, or there is no workspace to open one over.
    await announce().catch((error: unknown) => error instanceof HerdrRefusal || session.logFailure(error))
    // What was asked for meanwhile must not shorten the pause.
    announcing.cancel()
    consider()
  })
  const consider = () => {
    const isStarting = Date.now() - session.startedAt < startingMs && refusedToasts === 0
    if (unanswered()) announcing.request(isStarting ? afterStartMs : paceMs('lossRetry'))
  }

  session
    .on('recorded', () => consider())
    .on('command', (paneId) => door.isAtWorkIn(session, paneId) || noteWork())
    .on('visit', noteVisit)
    .once('ended', announcing.stop)
  if (!mayRestore || !unanswered()) endTrialSoon(session)
  consider()
}
