import type { Action } from '../../http/context.js'
import { showsForgottenOffer } from '../../model/to-run.js'
import { offerForKeys, runByKey } from '../../panes/offers/by-key.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Session } from '../../sessions/session.js'
import { heldConversations } from './listing.js'
import { park, type Parking } from './park.js'
import { fork, resume } from './resume.js'

const heldIn = ({ partition }: Session, herdrPaneId?: string) =>
  heldConversations(partition).find(
    ({ place, isCurrent }) => isCurrent && place?.pane.herdrId === herdrPaneId,
  )

export function conversationActions(context: Parking): Record<string, Action> {
  const onConversation =
    (act: typeof park | typeof fork): Action =>
    async (session, callerHerdrPaneId) => {
      await withDeadline(() => session.recorder.refresh())
      const held = heldIn(session, callerHerdrPaneId)
      if (!held) return { message: 'No conversation is known in this pane.' }
      await act(context, session, held)
      return undefined
    }

  return {
    park: onConversation(park),
    fork: onConversation(fork),
    async resume(session, callerHerdrPaneId) {
      await withDeadline(() => session.recorder.refresh())
      const shown = offerForKeys(session, callerHerdrPaneId)
      if (shown) return (await runByKey(context.door, session, shown, false)).notice
      const held = heldIn(session, callerHerdrPaneId)
      if (!held)
        return { message: 'No conversation and no new offer here. "retrace offers" lists older ones.' }
      if (showsForgottenOffer(held.place?.pane))
        return { message: 'That offer is gone. "retrace resume" resumes the agent that ran here.' }
      const { outcome, herdrPaneId, starting } = await resume(context, session, held, {})
      if (starting) return { message: 'Its agent is starting, but is not up yet.' }
      return outcome === 'focused' && herdrPaneId === callerHerdrPaneId
        ? { message: 'Its conversation is running.' }
        : undefined
    },
  }
}
