import type { App, Context } from '../../http/context.js'
import type { Session } from '../../sessions/session.js'
import { recoveryActions } from './actions.js'
import { announceLosses } from './announcer.js'
import { restoreShell } from './recover.js'
import { recoveryRoutes } from './routes.js'
import { saveRoutes } from './save-routes.js'

/** Adds reopen, restore and saves to the app, and returns what other features can use of them. */
export function addRecovery(app: App, context: Context) {
  const { settings, resumer } = context
  const policy = { relaunch: settings.relaunch, safePrograms: settings.safe_programs, resumer }
  context.sessions.on('attached', announceLosses)
  recoveryRoutes(app, context, policy)
  saveRoutes(app, context)
  return {
    actions: recoveryActions(policy),
    restoreShell: (session: Session, paneId: string, cwd: string) =>
      restoreShell(session, paneId, { ...policy, relaunch: 'none', cwd }),
  }
}
