// What became of the turn of an agent whose process has gone.
import type { Transcripts } from '../../agents/transcripts.js'
import type { App, Context } from '../../http/context.js'
import { conversationOf } from '../../model/bindings.js'
import { openPanes } from '../../model/tree.js'
import { withoutItems, type FollowedTurn } from '../../model/unread.js'
import { ProcessTree } from '../../platform/process-tree.js'
import { isAlive } from '../../platform/processes.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import type { Partition } from '../../store/partition.js'
import { paceMs } from '../../timing/paces.js'
import { Task } from '../../timing/task.js'
import { withVerdict } from './judge.js'
import { storyOf } from './story.js'
import { conversationIn, paneOf, subjectIn } from './subjects.js'

/** A process that began this long after all that is known of a turn is another one, with the same pid. */
const otherProcessMs = 5000
/** An agent outlives its herdr by moments, or else for good. */
const mostLooksAfterStop = 5

/** Without `at` nobody saw it go, and its last sign of life stands in. */
export async function endTurn(
  { records, unread }: Partition,
  transcripts: Transcripts,
  turn: FollowedTurn,
  { at, readUpTo, isUnwatched }: { at?: number; readUpTo?: number; isUnwatched?: boolean } = {},
): Promise<void> {
  const pane = paneOf(records.data, turn)
  // Its last conversation may have become known since the last look.
  const conversation =
    pane?.conversations?.find(({ pid }) => pid && pid === turn.pid) ?? conversationIn(pane, turn)
  const transcriptId = conversation ? transcriptIdOf(conversation) : turn.transcriptId
  const story = await storyOf(transcripts, conversation)
  const since = at ?? Math.max(story?.lastAt ?? 0, turn.knownUpTo)
  const isIt = ({ paneId, pid }: FollowedTurn) => paneId === turn.paneId && pid === turn.pid
  await unread.commit((earlier) => {
    const last = earlier.turns.find(isIt)
    if (!last) return earlier
    const stored = isUnwatched ? { ...earlier, lastEndAt: Date.now() } : earlier
    if (paneOf(records.data, turn))
      return withVerdict(stored, { ...last, transcriptId }, { since, story, readUpTo })
    // A pane that is no longer on record gets no new state.
    const kept = withoutItems(stored, ({ state, paneId }) => state === 'waiting' && paneId === turn.paneId)
    return { ...kept, turns: stored.turns.filter((each) => each !== last) }
  })
}

/** The last server may have died between recording an agent and storing its turn. One that still runs is found anyway. */
function addMissingTurns({ records, unread }: Partition): Promise<unknown> {
  const { begunAt = Infinity, lastEndAt = 0, turns } = unread.data
  const missing = openPanes(records.data).flatMap(({ pane }): FollowedTurn[] => {
    const { pid, boundAt = 0 } = conversationOf(pane, pane.program) ?? {}
    const isNew = boundAt > Math.max(begunAt, lastEndAt) && !turns.some((turn) => turn.paneId === pane.id)
    return pid && isNew && !isAlive(pid)
      ? [{ ...subjectIn(pane), pid, phase: 'resting', knownUpTo: boundAt }]
      : []
  })
  return unread.commit((stored) =>
    missing.length > 0 ? { ...stored, turns: [...stored.turns, ...missing] } : stored,
  )
}

/** Returns whether any of their agents is still alive. */
async function endUnwatchedTurns({ catalog, sessions, transcripts }: Context): Promise<boolean> {
  const unwatched = () =>
    catalog
      .own()
      .filter((partition) => !sessions.watcherOf(partition)?.session)
      .flatMap((partition) => partition.unread.data.turns.map((turn) => ({ partition, turn })))
  const turns = unwatched()
  const processes = turns.length > 0 ? await ProcessTree.read() : undefined
  for (const { partition, turn } of turns) {
    const { startedAt = Infinity } = processes?.get(turn.pid) ?? {}
    if (turn.pid && startedAt > turn.knownUpTo + otherProcessMs)
      await endTurn(partition, transcripts, turn, { isUnwatched: true })
  }
  return unwatched().length > 0
}

/** A herdr that is not running may never start again, so its agents' ends cannot wait for it. */
export function followStoppedHerdrs(app: App, context: Context): { catchUp: () => Promise<void> } {
  let looksLeft = 0
  const look = async () => {
    if ((await endUnwatchedTurns(context)) && --looksLeft > 0) looking.request(paceMs('reconnect'))
  }
  const looking = new Task(look, { onFailure: (error) => app.log.warn(error) })
  const noteStop = () => {
    looksLeft = mostLooksAfterStop
    looking.request(paceMs('step'))
  }
  context.sessions.on('attached', (session) => session.once('ended', noteStop))
  app.addHook(
    'onReady',
    async () => void (await Promise.allSettled(context.catalog.own().map(addMissingTurns))),
  )
  app.addHook('onListen', async () => noteStop())
  app.addHook('preClose', async () => looking.stop())
  return { catchUp: () => looking.run() }
}
