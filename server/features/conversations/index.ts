import type { App, Context } from '../../http/context.js'
import { conversationActions } from './actions.js'
import { announceBareResumes, followAgents } from './follow.js'
import type { FromOthers } from './means.js'
import { parkByClock } from './park.js'
import { conversationRoutes } from './routes.js'

/** Adds resuming, parking and forking to the app, and returns their actions. */
export function addConversations(app: App, context: Context, others: FromOthers) {
  const { agents, transcripts, launcher, resumer, settings, sessions } = context
  const means = { agents, transcripts, launcher, resumer, settings, ...others }
  sessions.on('attached', (session) => {
    followAgents(means, session)
    announceBareResumes(session)
    parkByClock(means, session)
  })
  conversationRoutes(app, context, means)
  return conversationActions(means)
}
