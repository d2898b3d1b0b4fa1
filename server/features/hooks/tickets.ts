import { version } from '../../../common/release.js'
import type { App, Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import type { Session } from '../../sessions/session.js'
import { Inbox, type Ticket } from './inbox.js'
import { isReplacedOnDisk, runningBuild } from './reinstalls.js'

/** Every process ignores this signal by default, so one that has inherited a dead server's pid is safe. */
const inboxSignal = 'SIGURG'

export type Respond = (session: Session, action: string, herdrPaneId?: string) => Promise<void>

/**
 * Carries out each ticket once, in order, when `plugin/launch` signals. A shell that sees no result asks
 * about its ticket over HTTP, so a signal that reaches a dead or wrong process loses nothing.
 */
export function serveTickets(app: App, { sessions, locations, lifecycle }: Context, respond: Respond) {
  const inbox = new Inbox(locations.inbox)
  const underWay = new Map<string, Promise<void>>()
  const logFailure = (error: unknown) => app.log.warn(error, 'a ticket failed')

  const carryOut = async ({ name, action, herdrPaneId, herdrSocket }: Ticket) => {
    // No shell waits for a move, so none would clear up after a failure.
    const isMove = name.startsWith('focus')
    if (isMove) inbox.discard(name)
    // Before the ticket is taken: after a failure here its shell asks again, and so learns the reason.
    const session = await sessions.onSocket(herdrSocket)
    if (isMove) return respond(session, action)
    if (inbox.take(name)) await respond(session, action, herdrPaneId).finally(() => inbox.finish(name))
  }

  const begin = (ticket: Ticket) => {
    if (underWay.has(ticket.name)) return
    const work = carryOut(ticket).finally(() => underWay.delete(ticket.name))
    underWay.set(ticket.name, work)
    work.catch(logFailure)
  }

  const beginWaiting = () => {
    // The tickets stay for our successor, which their shells will start.
    if (!lifecycle.isStopping() && !isReplacedOnDisk()) inbox.waiting().forEach(begin)
  }

  const onSignal = () => {
    try {
      beginWaiting()
    } catch (error) {
      logFailure(error)
    }
  }

  app.addHook('onListen', async () => {
    process.on(inboxSignal, onSignal)
    inbox.open(version, runningBuild)
  })
  app.addHook('preClose', async () => {
    process.off(inboxSignal, onSignal)
    await Promise.allSettled(underWay.values())
  })
  app.addHook('onClose', async () => inbox.close())

  return {
    beginWaiting,

    /** Resolves when the ticket has been carried out, by this server or an earlier one. */
    async outcomeOf(name: string): Promise<void> {
      // Whatever its age by the disk's clock, this ticket's shell is still waiting.
      const ticket = inbox.read(name)
      if (ticket) begin(ticket)
      if (underWay.has(name)) return underWay.get(name)
      if (inbox.isTaken(name))
        throw new Problem(
          'internal_error',
          `The retrace server ended in the middle of this key, which was not repeated. Its log is ${locations.log}.`,
        )
    },
  }
}
