// Puts the settings and the records into the terms of the worker for copies.
import { isAbsolute, resolve } from 'node:path'
import type { Account } from '../../agents/messages.js'
import type { Chosen, RoundOrder, CopyScope } from '../../copies/round.js'
import type { Context } from '../../http/context.js'
import { conversationOf } from '../../model/bindings.js'
import type { Conversation } from '../../model/conversation.js'
import { openPanes } from '../../model/tree.js'
import { files, orIfUnknown } from '../../platform/outside/files.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import type { Ignoring } from '../../settings/ignoring.js'
import { copyLevels } from '../../settings/limits.js'

const scopeAt = (level: number): CopyScope =>
  level >= copyLevels.all ? 'all' : level === copyLevels.parked ? 'chosen' : 'none'

/** While the settings are wrong, the user may have meant to keep nothing, or everything. */
export const scopesOf = ({ settings, settingsFile }: Context): Pick<RoundOrder, 'copies' | 'spares'> => ({
  copies: settingsFile.isSound ? scopeAt(copyLevels[settings.keep_transcripts]) : 'none',
  spares: scopeAt(settingsFile.kept('keep_transcripts')),
})

export const capBytesOf = ({ settingsFile }: Context) =>
  Math.min(settingsFile.kept('transcript_megabytes') * 1e6, Number.MAX_SAFE_INTEGER)

/** A worker follows no links, so it is told which folders are ignored. */
export async function hiddenAmong(ignoring: Ignoring, folders: string[]): Promise<string[]> {
  await ignoring.followLinksInNew(folders)
  return folders.filter((folder) => ignoring.mayHideFolder(folder))
}

/** The ids of the conversations whose agents are in the middle of a turn. */
const workingIn = ({ sessions }: Context) =>
  sessions.live().flatMap(({ agents, partition }) =>
    openPanes(partition.records.data).flatMap(({ pane }) => {
      const conversation = agents.in(pane.id)?.agentStatus === 'working' && conversationOf(pane, pane.program)
      return conversation ? transcriptIdOf(conversation) : []
    }),
  )

export async function orderOf(
  context: Context,
  conversations: Map<string, Conversation | undefined>,
  { accounts, silent }: { accounts: Account[]; silent: string[] },
  rest: Pick<RoundOrder, 'only' | 'last'>,
): Promise<RoundOrder> {
  const { transcripts, indexing } = context
  const working = workingIn(context)
  const chosen = [...conversations].flatMap(([id, conversation]): Chosen | [] => {
    if (!conversation) return { id }
    const { agent, sessionId, cwd, transcriptPath, path: program } = conversation
    const folder = transcripts.accountOf(conversation)
    if (!folder || !transcripts.canRead(conversation)) return []
    const account = resolve(folder)
    const path = transcriptPath ?? (isAbsolute(sessionId) ? sessionId : undefined)
    const known = accounts.find((each) => each.agent === agent && each.account === account)
    const moved = [...new Set([...(known?.moved ?? []), ...transcripts.movedStoresOf(conversation)])]
    return {
      id,
      cwd,
      program,
      isWorking: working.includes(id),
      whereabouts: { agent, account, moved, sessionId, path },
    }
  })
  const unasked = new Set(chosen.flatMap(({ whereabouts }) => whereabouts?.account ?? []))
  const orItself = (account: string) => files.isFolder(account).then(() => [], orIfUnknown([account]))
  return {
    ...scopesOf(context),
    ...rest,
    chosen,
    capBytes: capBytesOf(context),
    accounts,
    silent: [...silent, ...(await Promise.all([...unasked].map(orItself))).flat()],
    forgotten: indexing.data.forgotten,
  }
}
