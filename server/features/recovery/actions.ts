import { counted } from '../../../common/text.js'
import type { Action } from '../../http/context.js'
import type { Notice } from '../../sessions/notices.js'
import { reopen, restore, type Means } from './recover.js'
import { hasFailed, type Step } from './step.js'

/** For this long, the key passes over an entry that it could not bring back. */
const passOverMs = 30_000

function noticeOf(steps: Step[], isWorthSaying: (step: Step) => boolean, hint = ''): Notice | undefined {
  const [first, ...others] = steps.filter(isWorthSaying)
  if (!first?.skip) return undefined
  const { reason, fix } = first.skip
  const more = others.length > 0 ? ` ${counted(others.length, 'more pane')} did not come back.` : ''
  return {
    message: `${first.place.workspace.label}: ${reason}.${more}${fix ? ` Try: ${fix}` : ''}${hint}`,
    isFailure: true,
  }
}

export function recoveryActions(means: Means): Record<string, Action> {
  const passedOver = new Map<string, number>()

  return {
    async reopen(session) {
      for (const [id, since] of passedOver) if (Date.now() - since > passOverMs) passedOver.delete(id)
      const steps = await reopen(means, session, {
        isForKey: true,
        passesOver: (paneId) => passedOver.has(paneId),
      })
      if (steps.length === 0) return { message: 'Nothing to reopen.' }
      for (const { place } of steps.filter(hasFailed)) passedOver.set(place.pane.id, Date.now())
      const checkout = steps.find(({ skip }) => skip?.code === 'worktree_missing')?.place.workspace
      if (!checkout?.worktree?.branch)
        return noticeOf(steps, hasFailed, ' The reopen key now goes on to the one before.')
      await session.herdr.popups.open('recreate-worktree', { RETRACE_RECORD: checkout.id })
      return undefined
    },

    async restore(session) {
      const steps = await restore(means, session, {})
      if (steps.length === 0) return { message: 'Nothing to restore.' }
      const earlier =
        session.partition.records.data.losses.length > 0 ? ' Press again for an earlier loss.' : ''
      const restored = steps.filter(({ skip }) => !skip).length
      return (
        noticeOf(steps, (step) => step.skip?.fix !== undefined || hasFailed(step)) ?? {
          message: `Restored ${counted(restored, 'pane')}.${earlier}`,
        }
      )
    },

    async 'review-restore'(session) {
      await session.recorder.refresh()
      if (session.partition.records.data.losses.length === 0) return { message: 'Nothing to restore.' }
      await session.herdr.popups.open('review-restore')
      return undefined
    },
  }
}
