import type { Agents } from '../../agents/agents.js'
import { conversationOf } from '../../model/bindings.js'
import type { Launch } from '../../model/launch.js'
import type { Program } from '../../model/program.js'
import { dropLacking, dropOffer, isParked, jobsOf, offersOf } from '../../model/to-run.js'
import { openPane, openPanes } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import type { Session } from '../../sessions/session.js'
import { identityOf } from '../../shells/launch-text.js'
import type { Door } from '../door.js'
import { launchOfProgram } from '../plan/decide.js'

/** Keeps what panes should run in step with what the user runs there, and shows an offer again in a new shell. */
export function followOffers(session: Session, door: Door, agents: Agents): void {
  const { records } = session.partition
  const edit = (paneId: string, change: (pane: HerdrPane) => void) =>
    records
      .editOpen((next) => {
        const pane = openPane(next, paneId)
        if (pane) change(pane)
      })
      .catch(session.logFailure)

  const passForgottenOffer = (pane?: HerdrPane) => {
    if (pane?.forgottenOfferIn) void edit(pane.id, (next) => delete next.forgottenOfferIn)
  }

  const noteCommand = (paneId: string, ran?: Launch, isGiven?: boolean) => {
    const open = openPane(records.data, paneId)
    passForgottenOffer(open)
    const isRun = (launch?: Launch) => ran && launch && identityOf(ran) === identityOf(launch)
    const isRunByHand = ({ typed }: Program) => isRun(typed) === true
    const known = open ?? {}
    const isNews =
      offersOf(known).some(({ isPassed, launch }) => !isPassed || isRun(launch)) ||
      jobsOf(known, 'lacking').some(({ program }) => isRunByHand(program))
    // The door keeps track of its own lines, and a hidden one may be its own. The user's count even while it works.
    if (!isNews || ((isGiven || !ran) && door.isAtWorkIn(session, paneId))) return
    void edit(paneId, (pane) => {
      dropLacking(pane, isRunByHand)
      for (const offer of offersOf(pane)) {
        if (isRun(offer.launch)) dropOffer(pane, offer.id)
        else offer.isPassed = true
      }
    })
  }

  const onRecorded = () => {
    for (const { pane } of openPanes(records.data)) {
      const { id, cwd = '', program, shellPid } = pane
      if (program) passForgottenOffer(pane)
      const [newest] = offersOf(pane)
      if (!newest || !shellPid || door.isAtWorkIn(session, id)) continue
      // Without the hook, only a program that lasts until it is read counts as a command. One that is being parked does not.
      const isHooked = session.recorder.foregrounds.lastOf(pane)?.hook
      const isCommand = program && !isHooked && !isParked(pane, conversationOf(pane, program))
      if (newest.shownIn === shellPid && isCommand) noteCommand(id, launchOfProgram(program, cwd, agents))
      if (newest.shownIn === shellPid || newest.isPassed) continue
      void edit(id, (next) => offersOf(next).forEach((offer) => (offer.shownIn = shellPid)))
      door.showOffer(session, id)
    }
  }

  session.on('command', noteCommand).on('recorded', onRecorded)
  onRecorded()
}
