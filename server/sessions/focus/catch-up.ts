import { setTimeout as delay } from 'node:timers/promises'
import { findRecord } from '../../model/tree.js'
import type { Session } from '../session.js'

const longestCatchUpMs = 1000

/**
 * Resolves when every visit so far is known, or after a second with at least the present one.
 * A key press tells us its pane, so with history settled it costs herdr no call.
 */
export async function catchUp(session: Session, callerHerdrPaneId?: string): Promise<void> {
  const { focus, recorder, partition } = session
  const deadline = performance.now() + longestCatchUpMs
  // Without hooks, a quick round trip that ends where it began shows only in the next pass of events.
  if (!session.pluginEnabled) focus.activity.markBusy()
  recorder.assertSameHerdr()
  if (recorder.isBehind) await recorder.refresh()
  const latest = focus.latest && findRecord(partition.records.data, focus.latest.paneId)
  if (!callerHerdrPaneId || latest?.record.herdrId !== callerHerdrPaneId) await focus.poll()

  let waited = false
  while (!(await focus.isQuiet()) && performance.now() < deadline) {
    await delay(Math.max(0, Math.min(focus.activity.busyForMs || 10, deadline - performance.now())))
    waited = true
  }
  if (waited) await focus.poll()
}
