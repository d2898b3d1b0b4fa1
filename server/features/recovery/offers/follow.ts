import type { Launch } from '../../../model/launch.js'
import { dropOffer } from '../../../model/offers.js'
import { openPane, openPanes } from '../../../model/tree.js'
import type { HerdrPane } from '../../../model/workspace.js'
import type { Session } from '../../../sessions/session.js'
import { launchText } from '../../../shells/launch-text.js'
import { launchOfProgram } from '../plan/relaunch.js'
import type { Means } from '../recover.js'
import { showOffer } from './show.js'

/** Keeps offers in step with their panes: a new shell shows them again, and a command ends or passes them. */
export function followOffers(session: Session, { launcher, returning, agents }: Means): void {
  const { records } = session.partition
  const isOurs = (paneId: string) => returning.has(session, paneId) || launcher.isAtWorkIn(session, paneId)
  const edit = (paneId: string, change: (pane: HerdrPane) => void) =>
    records
      .edit((next) => {
        const pane = openPane(next, paneId)
        if (pane) change(pane)
      })
      .catch(session.logFailure)

  const noteCommand = (paneId: string, ran?: Launch) => {
    const isRun = ({ launch }: { launch: Launch }) =>
      ran?.cwd === launch.cwd && launchText(ran) === launchText(launch)
    const offers = openPane(records.data, paneId)?.offers ?? []
    if (isOurs(paneId) || offers.every((offer) => offer.isPassed && !isRun(offer))) return
    void edit(paneId, (pane) => {
      for (const offer of pane.offers ?? []) {
        if (isRun(offer)) dropOffer(pane, offer.id)
        else offer.isPassed = true
      }
    })
  }

  const onRecorded = () => {
    for (const {
      pane: { id, cwd = '', program, shellPid, offers: [newest] = [] },
    } of openPanes(records.data)) {
      if (!newest || !shellPid || isOurs(id)) continue
      // Without the hook, only a program that lasts until it is read counts as a command.
      if (newest.shownIn === shellPid && program) noteCommand(id, launchOfProgram(program, cwd, agents))
      if (newest.shownIn === shellPid || newest.isPassed) continue
      void edit(id, ({ offers = [] }) => offers.forEach((offer) => (offer.shownIn = shellPid)))
      showOffer(launcher, session, id)
    }
  }

  session.on('command', noteCommand).on('recorded', onRecorded)
  onRecorded()
}
