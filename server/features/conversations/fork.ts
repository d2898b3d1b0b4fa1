import { Problem } from '../../http/problem.js'
import { openPane } from '../../model/tree.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Session } from '../../sessions/session.js'
import type { Held } from './listing.js'
import type { Means } from './means.js'
import { newPane, newPaneBeside } from './new-pane.js'
import { deliveryOf, problemOf, usableStart } from './starting.js'

/** Starts a copy of the conversation beside its pane, or in a new tab if that has ended. */
export async function fork({ resumer, launcher }: Means, session: Session, { conversation, place }: Held) {
  const { herdr, recorder, partition } = session
  const { agent } = conversation
  await withDeadline(() => recorder.refresh())
  const start = await usableStart(conversation, undefined, async (cwd) => {
    const start = await resumer.starts.fork(conversation, cwd)
    if (!start) throw new Problem('not_resumable', `retrace knows no way to fork a conversation of ${agent}.`)
    return start
  })
  if (start.shortfall) throw new Problem('not_resumable', `${agent} was not forked: ${start.shortfall}.`)

  const delivery = deliveryOf(start)
  const { ticket, env } = launcher.issue(session, { ...delivery.order, isHeld: true })
  try {
    const { cwd } = start.launch
    const parent = openPane(partition.records.data, place?.pane.id)
    const pane = await (parent
      ? newPaneBeside(session, parent, cwd, env)
      : newPane(session, place?.workspace.id, cwd, env))
    await herdr.focus('pane', pane.herdrId)
    const resumption = await resumer.start(session, pane, start, { ...delivery, ticket })
    if (resumption.result !== 'resumed') throw problemOf(resumption, start)
    return { paneId: pane.id, herdrPaneId: pane.herdrId }
  } finally {
    ticket.remove()
  }
}
