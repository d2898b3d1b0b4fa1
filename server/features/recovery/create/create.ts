// Creates a plan's panes in herdr, as bare shells.
import { createPanes } from '../../../panes/create.js'
import type { Session } from '../../../sessions/session.js'
import type { Plan } from '../plan/plan.js'
import { blueprintOf, pendingOf } from './blueprint.js'
import { Builder } from './builder.js'

/** Returns the plan with a skip for each pane that herdr refused to make, or to put in its place. */
export async function create(session: Session, plan: Plan): Promise<Plan> {
  if (plan.steps.every(({ skip, isInPlace }) => skip ?? isInPlace)) return plan
  const { made: refusals, recorded } = await createPanes(session, {
    intend(records) {
      const blueprints = blueprintOf(records, plan)
      return { blueprints, pending: { restores: pendingOf(blueprints) } }
    },
    make: ({ blueprints }, claim) => new Builder(session, claim).build(blueprints, plan.selection.source),
  })
  await recorded
  const steps = plan.steps.map((step) => {
    const reason = refusals.get(step.place.pane.id)
    return reason ? { ...step, skip: { code: 'refused' as const, reason } } : step
  })
  return { ...plan, steps }
}
