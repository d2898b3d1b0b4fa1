// One toast after a reboot, since herdr has lost its own marks.
import { herdrSettingsOrNone } from '../../../common/herdr-config.js'
import { keyOf } from '../../../common/herdr-keys.js'
import { counted } from '../../../common/text.js'
import type { Context } from '../../http/context.js'
import type { UnreadState } from '../../model/unread.js'
import { mention } from '../../sessions/notices.js'
import type { Session } from '../../sessions/session.js'
import { paceMs } from '../../timing/paces.js'
import { Task } from '../../timing/task.js'
import { itemsOf } from './listing.js'

/** herdr drops a toast while another is showing, as the restore's own is. */
const mostTries = 8

export function summariseAfterRestore(
  { locations }: Context,
  session: Session,
  catchUp: () => Promise<void>,
): void {
  const { partition, herdr } = session
  let [tries, told] = [0, '']
  const tell = async () => {
    await catchUp()
    const count = (state: UnreadState) => itemsOf(partition).filter((item) => item.state === state).length
    const [finished, cutOff] = [count('finished'), count('cut_off')]
    const parts = [
      finished > 0 && `${counted(finished, 'agent')} finished unseen`,
      cutOff > 0 &&
        `${finished > 0 ? cutOff : counted(cutOff, 'agent')} ${cutOff > 1 ? 'were' : 'was'} cut off`,
    ].filter(Boolean)
    if (parts.length === 0) return
    const key = keyOf('next', herdrSettingsOrNone(locations))
    const how = key ? `${key} goes to each` : '"retrace unread" lists them'
    const message = `${parts.join(', ')}. ${how}.`
    if (message === told || (await mention(herdr, message))) told = message
    else if (++tries < mostTries) tellSoon()
  }
  const telling = new Task(tell, { onFailure: session.logFailure })
  const tellSoon = () => telling.request(paceMs('lossRetry'))
  session.on('restored', () => {
    tries = 0
    tellSoon()
  })
  // With nothing left for retrace to bring back, herdr's own restore was the only one.
  const { run, losses } = partition.records.data
  const isRestart = session.isFirstOfRun && run.handedDownFrom === undefined
  if (isRestart && losses.every(({ answer }) => answer)) tellSoon()
  session.once('ended', telling.stop)
}
