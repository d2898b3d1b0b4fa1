import type { App } from '../../http/context.js'
import type { Resolve } from '../../http/ids.js'
import { conversationActions } from './actions.js'
import { carryingRoutes } from './carrying/routes.js'
import { announceBareResumes, followAgents } from './follow.js'
import { parkByClock, type Parking } from './park.js'
import { conversationRoutes, type RecordIdOf } from './routes.js'

/** Adds resuming, parking, forking and carrying to the app, and returns their actions. */
export function addConversations(
  app: App,
  context: Parking,
  { recordIdOf, resolve }: { recordIdOf: RecordIdOf; resolve: Resolve },
) {
  context.sessions.on('attached', (session) => {
    followAgents(context, session)
    announceBareResumes(session)
    parkByClock(context, session, app.log)
  })
  conversationRoutes(app, context, recordIdOf)
  carryingRoutes(app, context, resolve)
  return conversationActions(context)
}
