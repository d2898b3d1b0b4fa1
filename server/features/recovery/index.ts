import type { App, Context } from '../../http/context.js'
import type { Session } from '../../sessions/session.js'
import { recoveryActions } from './actions.js'
import { announceLosses } from './announcer.js'
import { progressRoute } from './progress.js'
import { restoreShell, type Means } from './recover.js'
import { recoveryRoutes } from './routes.js'
import { saveRoutes } from './save-routes.js'

/** Adds reopen, restore and saves to the app, and returns what other features can use of them. */
export function addRecovery(app: App, context: Context, shared: Pick<Means, 'returning' | 'lastLinesOf'>) {
  const { settings, agents, resumer, sessions } = context
  const means = { settings, agents, resumer, ...shared }
  sessions.on('attached', (session) => announceLosses(session, means.returning))
  recoveryRoutes(app, context, means)
  progressRoute(app, context, means.returning)
  saveRoutes(app, context)
  return {
    actions: recoveryActions(means),
    restoreShell: (session: Session, paneId: string, cwd: string) =>
      restoreShell(means, session, paneId, cwd),
  }
}
