import type { App, Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import { conversationOf } from '../../model/bindings.js'
import type { Conversation } from '../../model/conversation.js'
import { addOffer, dropOffer, offersOf } from '../../model/to-run.js'
import { locatePane, openPane } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { offerIdOf } from '../../panes/offers/ids.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Session } from '../../sessions/session.js'
import { endAgent } from './end-agent.js'
import type { Held } from './listing.js'
import { foreseeStart } from './resume.js'

/** Runs `end`, which is to call `copy` first. That fails if the conversation's copy cannot be written. */
export type WhileParking = (
  conversation: Conversation,
  end: (copy: () => Promise<void>) => Promise<void>,
) => Promise<void>

export type Parking = Context & { whileParking: WhileParking }

/** Ends the conversation's agent, and leaves an offer that wakes it. Parking a parked one changes nothing. */
export function park(context: Parking, asked: Session, { conversation, place }: Held, isByClock = false) {
  const { resumer, door } = context
  return resumer.inTurn(conversation, async () => {
    const running = await withDeadline(() =>
      asked.recorder.refresh().then(() => resumer.findRunning(conversation)),
    )
    if (!running) {
      const pane = openPane(asked.partition.records.data, place?.pane.id)
      const offer = offersOf(pane).find(({ conversationId }) => conversationId === conversation.id)
      if (pane && offer) return { herdrPaneId: pane.herdrId, offerId: offer.id }
      throw new Problem('agent_not_idle', `That conversation of ${conversation.agent} is not running.`)
    }

    const { session, pane } = running
    const own = conversationOf(pane, pane.program) ?? conversation
    const { decision } = await foreseeStart(context, session, own)
    const { action, launch, reason } = decision
    if (action !== 'run') throw new Problem('not_resumable', `${own.agent} was left running: ${reason}.`)
    const offerId = offerIdOf(pane.id, launch)
    const edit = (change: (stored: HerdrPane) => void) =>
      session.partition.records.editOpen((next) => {
        const stored = openPane(next, pane.id)
        if (stored) change(stored)
      })
    const offer = {
      state: 'offered',
      origin: 'parked',
      id: offerId,
      launch,
      reason: 'parked',
      conversationId: own.id,
    } as const
    // The offer comes first, so that a shutdown just after the end does not take the agent for one that it ended.
    const prepare = async (copy: () => Promise<void>) => {
      await copy()
      await edit((stored) => addOffer(stored, { ...offer, at: Date.now(), shownIn: stored.shellPid }))
    }
    const end = async (copy: () => Promise<void>) => {
      await endAgent(context, session, pane, { isByClock, prepare: () => prepare(copy) })
      door.showOffer(session, pane.id, true)
    }
    await context.whileParking(own, end).catch(async (error: unknown) => {
      await edit((stored) => dropOffer(stored, offerId))
      throw error
    })
    return { herdrPaneId: pane.herdrId, offerId }
  })
}

/** Parks each agent whose status has not changed, and that has not had the focus, for `park_after_minutes`. */
export function parkByClock(context: Parking, session: Session, log: App['log']): void {
  /** When the rest of each pane's agent began. */
  const rests = new Map<string, number>()
  const beginRest = (paneId: string) => rests.set(paneId, performance.now())
  const parkIn = (herdrId: string) => {
    const place = locatePane(session.partition.records.data, herdrId)
    const conversation = place && conversationOf(place.pane, place.pane.program)
    if (!conversation) return
    park(context, session, { conversation, place, isCurrent: true }, true).catch((error: unknown) => {
      if (error instanceof Problem) log.info(error.message)
      else session.logFailure(error)
    })
  }
  let offAt = 0
  session.agents.on('status', ({ paneId, to }) => (to ? beginRest(paneId) : rests.delete(paneId)))
  session.on('left', (paneId) => rests.has(paneId) && beginRest(paneId))
  session.on('stepped', () => {
    const now = performance.now()
    const afterMs = (context.settings.park_after_minutes ?? 0) * 60_000
    if (afterMs === 0 || context.settings.relaunch === 'paused') return void (offAt = now)
    for (const [paneId, since] of rests) {
      const { herdrId = '', isFocused } = session.agents.in(paneId) ?? {}
      if (!isFocused && now - Math.max(since, offAt) < afterMs) continue
      // One that has to be spared is tried again after as long a rest.
      beginRest(paneId)
      if (!isFocused) parkIn(herdrId)
    }
  })
}
