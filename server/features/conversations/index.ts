import type { App } from '../../http/context.js'
import { conversationActions } from './actions.js'
import { announceBareResumes, followAgents } from './follow.js'
import { parkByClock, type Parking } from './park.js'
import { conversationRoutes, type RecordIdOf } from './routes.js'

/** Adds resuming, parking and forking to the app, and returns their actions. */
export function addConversations(app: App, context: Parking, recordIdOf: RecordIdOf) {
  context.sessions.on('attached', (session) => {
    followAgents(context, session)
    announceBareResumes(session)
    parkByClock(context, session, app.log)
  })
  conversationRoutes(app, context, recordIdOf)
  return conversationActions(context)
}
