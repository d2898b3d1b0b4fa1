import type { Static } from 'typebox'
import { statusOf, type Context } from '../../http/context.js'
import { isoTime } from '../../http/schemas.js'
import { allConversations, conversationOf } from '../../model/bindings.js'
import { isParentOf } from '../../model/conversation.js'
import { isParked } from '../../model/to-run.js'
import { isOpen } from '../../model/tree.js'
import type { Partition } from '../../store/partition.js'
import type { Held } from './listing.js'
import type * as schemas from './schemas.js'

/** An agent that ends this soon after a bare resume is taken not to have found its conversation. */
const failsWithinMs = 15_000

export function describe(
  context: Context,
  partition: Partition,
  { conversation, place, isCurrent }: Held,
): Static<typeof schemas.Conversation> {
  const { id, agent, sessionId, sessionKind, transcriptPath, cwd, title, boundAt } = conversation
  const pane = place && isOpen(place.pane) ? place.pane : undefined
  // While herdr is away the records say what was running, not what is.
  const isWatched = statusOf(context, partition) === 'live'
  const running =
    isWatched && pane?.program !== undefined && conversationOf(pane, pane.program) === conversation
  const flags = context.resumer.starts.flagsOf(conversation)
  const { account, wrapper, herdrName, bareResume, endedAt = Infinity } = conversation
  const hasFailed = isCurrent && isWatched && bareResume && endedAt - bareResume.at < failsWithinMs
  // A restart would not bring back the flags that are never replayed.
  const lacks =
    bareResume?.lacks.filter((part) => flags.includes(part) || !conversation.flags?.includes(part)) ?? []
  return {
    id,
    agent,
    sessionId,
    sessionKind,
    transcriptPath,
    cwd,
    title: context.ignoring.hidesFolder(cwd) ? undefined : title,
    flags,
    running,
    boundAt: isoTime(boundAt),
    paneId: place?.pane.id,
    herdrPaneId: pane?.herdrId,
    current: isCurrent,
    missingFlags:
      running && flags.length > 0 && !pane.program?.flags && pane.program?.resumedWith ? flags : undefined,
    runningIn:
      running && pane.program?.resumedWith && pane.program.cwd !== cwd ? pane.program.cwd : undefined,
    displaced: pane && conversation.displaced,
    resumedWithout: (running || hasFailed) && lacks.length > 0 ? lacks : undefined,
    account,
    wrapper: wrapper?.line ?? wrapper?.argv?.join(' '),
    parentId:
      conversation.forkedFrom &&
      allConversations(partition.records.data)
        .filter((each) => isParentOf(each, conversation))
        .sort((a, b) => b.boundAt - a.boundAt)[0]?.id,
    herdrName,
    parked: (isParked(place?.pane, conversation) && !running) || undefined,
  }
}
