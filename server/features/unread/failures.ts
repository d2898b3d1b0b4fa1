import type { Agents } from '../../agents/agents.js'
import { interruptions } from '../../model/exit-status.js'
import { withItem } from '../../model/unread.js'
import { commandIdOf } from '../../search/command-ids.js'
import type { CommandRow } from '../../search/tables/commands.js'
import { timeOf } from '../../search/tables/word-index.js'
import type { Partition } from '../../store/partition.js'
import type { Presence } from './presence.js'
import { startsAgent } from './subjects.js'

/** Nobody walks off while a shorter command runs. */
const shortestMs = 10_000

/** Takes the last command of a pane. Without `presence` its herdr is not running, and the stored visits must do. */
export async function noteFailure(
  partition: Partition,
  command: CommandRow,
  agents: Agents,
  presence?: Presence,
): Promise<void> {
  const { paneId = '', status = 0, durationMs = 0 } = command
  if (status === 0 || interruptions.includes(status) || durationMs <= shortestMs) return
  const since = Math.floor(timeOf(command.id) + durationMs)
  const wasThere = presence
    ? presence.wasIn(paneId, since) || since <= presence.readUpTo(paneId)
    : partition.visits.data.here?.paneId === paneId
  // An agent's state comes from its turn, however it exits.
  if (wasThere || startsAgent(command.launch, agents)) return
  await partition.unread.commit((unread) =>
    since < (unread.begunAt ?? Infinity)
      ? unread
      : withItem(unread, { paneId, state: 'failed', since, commandId: commandIdOf(command) }),
  )
}
