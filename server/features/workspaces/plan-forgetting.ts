// Works out all that goes with what the user has named. It changes nothing.
import type { Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import { allConversations } from '../../model/bindings.js'
import { isSameConversation } from '../../model/conversation.js'
import type { Records } from '../../model/records.js'
import { revise } from '../../model/revise.js'
import { panesIn } from '../../model/tree.js'
import { commandNumberIn, isCommandId } from '../../search/command-ids.js'
import { isTranscriptId, transcriptIdOf } from '../../search/transcripts/ids.js'
import { launchText } from '../../shells/launch-text.js'
import type { ForgettingIntent } from '../../store/forgetting.js'
import type { Partition } from '../../store/partition.js'
import { forgetNamed } from './erase.js'
import { linesIn } from './forget-command.js'

export interface ForgettingPlan {
  intent: ForgettingIntent
  /** The partition's records before and after the named ones go. */
  before: Records
  after: Records
  /** Those of the intent's conversations that have a kept copy. */
  copied: ForgettingIntent['conversations']
  /** Their transcripts in other accounts, as far as the index knows them. */
  otherTranscripts: string[]
}

const panesOf = ({ workspaces }: Records) => panesIn(workspaces).map(({ pane }) => pane)

/** The latest run of each of these lines in each pane. */
export async function runsOf({ searchFiles: { commands } }: Context, lines: string[]) {
  return lines.length > 0 && commands.exists ? commands.call('commands', 'runsOf', lines) : []
}

async function commandsOf(context: Context, ids: string[], everywhere: Records[]) {
  const { commands: file } = context.searchFiles
  const lines = new Set<string>()
  for (const id of file.exists ? ids : []) {
    const { line } = (await file.call('commands', 'get', commandNumberIn(id)))?.launch ?? {}
    if (line) lines.add(line)
  }
  const runs = await runsOf(context, [...lines])
  return [...lines].map((line) => {
    const holding = everywhere.flatMap(panesOf).filter((pane) => linesIn(pane).includes(line))
    const running = runs.flatMap((run) => (run.line === line && run.paneId) || [])
    return { line, paneIds: [...new Set([...running, ...holding.map(({ id }) => id)])] }
  })
}

async function conversationOfHit({ searchFiles, indexing }: Context, id: string, everywhere: Records[]) {
  const { transcripts: file } = searchFiles
  const indexed = file.exists ? await file.call('finder', 'get', id) : undefined
  const found = indexed
    ? { ...indexed, transcriptPath: indexed.path }
    : everywhere.flatMap(allConversations).find((each) => transcriptIdOf(each) === id)
  if (found || indexing.data.forgotten.includes(id)) return found ?? []
  throw new Problem('record_not_found', `There is no conversation ${JSON.stringify(id)}.`)
}

/** An approval goes with its command, and with the last of the panes that have had its line. */
async function approvalsOf(
  context: Context,
  intent: ForgettingIntent,
  before: Records,
  everywhere: Records[],
) {
  const approved = context.approvals.data.items.map(({ id, launch }) => ({
    id,
    line: launchText(launch) ?? '',
  }))
  const doomed = new Set(intent.commands.map(({ line }) => line))
  if (intent.paneIds.length > 0 && approved.length > 0) {
    const paneIds = new Set(intent.paneIds)
    const held = [before, ...everywhere]
      .flatMap(panesOf)
      .flatMap((pane) => linesIn(pane).map((line) => ({ line, paneId: pane.id })))
    const uses = [
      ...held,
      ...(await runsOf(
        context,
        approved.map(({ line }) => line),
      )),
    ]
    const inUse = new Set(uses.filter(({ paneId }) => !paneIds.has(paneId ?? '')).map(({ line }) => line))
    for (const { line } of uses) if (!inUse.has(line)) doomed.add(line)
  }
  return approved.filter(({ line }) => doomed.has(line)).map(({ id }) => id)
}

async function otherTranscriptsOf({ searchFiles: { transcripts: file } }: Context, intent: ForgettingIntent) {
  const others = (file.exists ? intent.conversations : []).map(async (each) => {
    const paths = await file.call('finder', 'pathsOf', transcriptIdOf(each)).catch(() => [])
    return paths.filter((path) => path !== (each.transcriptPath ?? paths[0]))
  })
  return (await Promise.all(others)).flat()
}

const othersOf = ({ catalog }: Context, partition: Partition) =>
  catalog.own().flatMap((other) => (other === partition ? [] : other.records.data))

/** Refuses as the edit itself would. */
export async function planForgetting(
  context: Context,
  partition: Partition,
  ids: string[],
  baseRevision: string,
): Promise<ForgettingPlan> {
  const recordIds = [...new Set(ids)].filter((id) => !isCommandId(id) && !isTranscriptId(id))
  const before = partition.records.data
  const { data: after } = revise(before, (next, revision) =>
    forgetNamed(next, revision, recordIds, baseRevision),
  )
  const everywhere = [after, ...othersOf(context, partition)]

  const remainingPanes = new Set(panesOf(after).map(({ id }) => id))
  const remaining = new Set(everywhere.flatMap(allConversations).map(transcriptIdOf))
  const conversations = [
    ...allConversations(before).filter(
      (each) => recordIds.includes(each.id) || !remaining.has(transcriptIdOf(each)),
    ),
    ...(
      await Promise.all(ids.filter(isTranscriptId).map((id) => conversationOfHit(context, id, everywhere)))
    ).flat(),
  ]
  const intent: ForgettingIntent = {
    uid: partition.uid,
    revision: before.revision,
    recordIds,
    paneIds: panesOf(before).flatMap(({ id }) => (remainingPanes.has(id) ? [] : id)),
    conversations: conversations
      .filter(
        (one, index) => conversations.findLastIndex((other) => isSameConversation(one, other)) === index,
      )
      .map(({ agent, sessionId, transcriptPath }) => ({ agent, sessionId, transcriptPath })),
    commands: await commandsOf(context, ids.filter(isCommandId), everywhere),
    approvalIds: [],
  }
  intent.approvalIds = await approvalsOf(context, intent, before, everywhere)
  return {
    intent,
    before,
    after,
    copied: intent.conversations.filter((each) => context.copies.of(each)),
    otherTranscripts: await otherTranscriptsOf(context, intent),
  }
}

/** A mirror's panes have left nothing else here. A partition's conversations stay in the index, as their transcripts do. */
export async function planRemoval(
  context: Context,
  partition: Partition,
): Promise<{ intent: ForgettingIntent }> {
  const {
    uid,
    records: { data },
  } = partition
  const paneIds = data.mirror ? [] : panesOf(data).map(({ id }) => id)
  const intent: ForgettingIntent = {
    uid,
    revision: data.revision,
    isWholePartition: true,
    recordIds: [],
    paneIds,
    conversations: [],
    commands: [],
    approvalIds: [],
  }
  intent.approvalIds = await approvalsOf(context, intent, data, othersOf(context, partition))
  return { intent }
}
