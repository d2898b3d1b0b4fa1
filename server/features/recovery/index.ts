import type { App, Context } from '../../http/context.js'
import { recoveryActions } from './actions.js'
import { announceLosses } from './announcer.js'
import { approvalRoutes } from './offers/approvals.js'
import { followOffers } from './offers/follow.js'
import { leaveOffer } from './offers/leave.js'
import { offerRoutes, runNewestOffer } from './offers/routes.js'
import { progressRoute } from './progress.js'
import { bringBack, restoreShell, type Means } from './recover.js'
import { recoveryRoutes } from './routes.js'
import { saveRoutes } from './save-routes.js'
import { followViews } from './views.js'

/** Adds reopen, restore, offers and saves to the app, and returns what other features can use of them. */
export function addRecovery(app: App, context: Context, shared: Pick<Means, 'returning' | 'outputOf'>) {
  const { settings, agents, approvals, launcher, resumer, sessions } = context
  const means = { settings, agents, approvals, launcher, resumer, ...shared }
  sessions.on('attached', (session) => {
    announceLosses(session, means)
    followOffers(session, means)
    followViews(session)
  })
  recoveryRoutes(app, context, means)
  progressRoute(app, context, means.returning)
  saveRoutes(app, context)
  offerRoutes(app, context, means)
  approvalRoutes(app, approvals)
  return {
    actions: recoveryActions(means),
    bringBack: bringBack.bind(undefined, means),
    restoreShell: restoreShell.bind(undefined, means),
    leaveOffer: leaveOffer.bind(undefined, launcher),
    runNewestOffer: runNewestOffer.bind(undefined, means),
  }
}
