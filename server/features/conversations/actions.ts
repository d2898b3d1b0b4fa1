import type { Action } from '../../http/context.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Session } from '../../sessions/session.js'
import { fork } from './fork.js'
import { heldConversations } from './listing.js'
import type { Means } from './means.js'
import { park } from './park.js'
import { resume } from './resume.js'

const heldIn = ({ partition }: Session, herdrPaneId?: string) =>
  heldConversations(partition).find(
    ({ place, isCurrent }) => isCurrent && place?.pane.herdrId === herdrPaneId,
  )

export function conversationActions(means: Means): Record<string, Action> {
  const onConversation =
    (act: typeof park | typeof fork): Action =>
    async (session, callerHerdrPaneId) => {
      await withDeadline(() => session.recorder.refresh())
      const held = heldIn(session, callerHerdrPaneId)
      if (!held) return { message: 'No conversation is known in this pane.' }
      await act(means, session, held)
      return undefined
    }

  return {
    park: onConversation(park),
    fork: onConversation(fork),
    async resume(session, callerHerdrPaneId) {
      await withDeadline(() => session.recorder.refresh())
      const runningOffer = means.runNewestOffer(session, callerHerdrPaneId)
      if (runningOffer) return runningOffer
      const held = heldIn(session, callerHerdrPaneId)
      if (!held) return { message: 'This pane has had no agent conversation, and has no new offer.' }
      const { outcome, herdrPaneId } = await resume(means, session, held, {})
      return outcome === 'focused' && herdrPaneId === callerHerdrPaneId
        ? { message: 'Its conversation is running.' }
        : undefined
    },
  }
}
