// What a running agent's own files say about its conversation.
import { join } from 'node:path'
import { adapters } from '../../agents/adapters.js'
import { jsonIn, textIn } from '../../agents/parsing.js'
import type { Transcripts } from '../../agents/transcripts.js'
import type { Context } from '../../http/context.js'
import { amend } from '../../model/amend.js'
import { bind, conversationOf } from '../../model/bindings.js'
import { faultOfSessionId, isParentOf } from '../../model/conversation.js'
import { isSameJson } from '../../model/json.js'
import { openPane } from '../../model/tree.js'
import { files } from '../../platform/outside/files.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import type { Partition } from '../../store/partition.js'

/** Binds the session that the agent names in a file for its process. That needs no integration, and no other run can write it. */
export async function readProcessFile(
  transcripts: Transcripts,
  { records }: Partition,
  paneId: string,
): Promise<void> {
  const pane = openPane(records.data, paneId)
  const { agent = '', pid = 0, innerPid = pid, env, account } = pane?.program ?? {}
  const name = adapters.get(agent)?.processFile?.(innerPid)
  if (!pane || !name) return
  const json = await files.smallText(join(transcripts.accountOf({ agent, env, account }) ?? '', name))
  const sessionId = textIn(jsonIn(json).sessionId)
  const current = conversationOf(pane, pane.program)
  if (!sessionId || sessionId === current?.sessionId || faultOfSessionId(sessionId)) return
  if (isParentOf({ agent, sessionId }, pane.program)) return
  // While it starts, an agent may name a session that it never uses.
  if (current && typeof (await transcripts.find({ agent, sessionId, env, account })) === 'string') return
  await records.editOpen((next) => {
    const same = openPane(next, paneId)
    if (same?.program?.pid === pid) bind(next, same, { agent, sessionId }, Date.now())
  })
}

/** Stores where the transcript of the pane's conversation is, and its title, or that nothing has been said yet. */
export async function readTranscript(
  { transcripts, indexing }: Context,
  { records }: Partition,
  paneId: string,
  hasWorked: boolean,
  isRoutine = false,
) {
  const pane = openPane(records.data, paneId)
  const conversation = pane && conversationOf(pane, pane.program)
  const adapter = adapters.get(conversation?.agent ?? '')
  if (!conversation || !(adapter?.transcripts ?? conversation.transcriptPath)) return
  const found = await transcripts.find(conversation, isRoutine)
  if (found === 'unknown') return

  const { wasRead, isUnprompted, title, hasOwnTitle, transcriptPath } = conversation
  const mayBeEmpty = (adapter?.namesSessionFirst ?? !adapter?.transcripts) && !pane.program?.resumedWith
  // An agent that runs on after its conversation is forgotten is recorded anew, without the words.
  const isForgotten = indexing.data.forgotten.includes(transcriptIdOf(conversation))
  const { title: read, titleKind } = found === 'missing' || isForgotten ? {} : found
  const own = titleKind === 'first message' ? undefined : read
  // A first message may be the prompt that was dropped from the line.
  const isDropped = ['without prompt', 'without subcommand', 'hidden'].includes(pane.program?.kept ?? '')
  const facts =
    found === 'missing'
      ? { isUnprompted: (!hasWorked && !wasRead && (isUnprompted ?? mayBeEmpty)) || undefined }
      : {
          isUnprompted: undefined,
          wasRead: true,
          transcriptPath: found.path,
          title: own ?? title ?? (isDropped ? undefined : read),
          hasOwnTitle: own ? true : hasOwnTitle,
        }
  const before = { isUnprompted, wasRead, transcriptPath, title, hasOwnTitle }
  if (isSameJson(before, { ...before, ...facts })) return
  await records.editOpen((next) => {
    const stored = openPane(next, paneId)?.conversations?.find(({ id }) => id === conversation.id)
    if (stored) amend(stored, facts)
  })
}
