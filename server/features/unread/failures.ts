import { withItem } from '../../model/unread.js'
import { commandIdOf } from '../../search/command-ids.js'
import type { CommandRow } from '../../search/tables/commands.js'
import { timeOf } from '../../search/tables/word-index.js'
import type { Partition } from '../../store/partition.js'
import type { Presence } from './presence.js'

/** Nobody walks off while a shorter command runs. */
const shortestMs = 10_000
/** Ctrl+C, a close, a shutdown and Ctrl+Z are no failures. The statuses for a stop differ between Linux and macOS. */
const interruptions = [129, 130, 143, 145, 146, 147, 148, 149, 150]

/** Takes the last command of a pane. Without `presence` its herdr is not running, and the stored visits must do. */
export async function noteFailure(
  partition: Partition,
  command: CommandRow,
  presence?: Presence,
): Promise<void> {
  const { paneId = '', status = 0, durationMs = 0 } = command
  if (status === 0 || interruptions.includes(status) || durationMs <= shortestMs) return
  const since = Math.floor(timeOf(command.id) + durationMs)
  if (presence ? presence.wasIn(paneId, since) : partition.visits.data.here?.paneId === paneId) return
  await partition.unread.commit((unread) =>
    since < (unread.begunAt ?? Infinity)
      ? unread
      : withItem(unread, { paneId, state: 'failed', since, commandId: commandIdOf(command) }),
  )
}
