import type { App, Context } from '../../http/context.js'
import { createResolver } from '../../http/ids.js'
import { Problem } from '../../http/problem.js'
import { keepApart } from '../../model/bindings.js'
import { agentLaunchOf } from '../../model/agent-launch.js'
import { faultOfSessionId, type ConversationRef } from '../../model/conversation.js'
import { isTranscriptId, transcriptIdOf } from '../../search/transcripts/ids.js'
import { unwritable } from '../../store/disk.js'
import type { Partition } from '../../store/partition.js'
import { reachableAccounts } from './accounts.js'
import type { Sources } from './finders.js'
import { recordsOfTranscript } from './hits.js'
import { searchRoutes } from './routes.js'
import type { AskedSearch } from './schemas.js'
import { search } from './search.js'
import { TranscriptSearch } from './transcript-search.js'
import { unreadableWarnings } from './unreadable-transcripts.js'
import { rememberWorktrees } from './worktrees.js'

/** A status line may ask every second. */
const statusLookMs = 60_000

/** Adds search to the app, and returns what other features need in order to take a hit's id. */
export function addSearch(app: App, context: Context, shared: Omit<Sources, 'conversations' | 'resolve'>) {
  const { catalog, transcripts, forgetting, warnings } = context
  const { journal } = shared
  const conversations = new TranscriptSearch(context)
  rememberWorktrees(context)
  forgetting.register(journal)
  forgetting.register({ forget: (intent) => conversations.forget(intent.conversations.map(transcriptIdOf)) })
  const resolve = createResolver(context, {
    command: (id) => journal.get(id),
    transcript: (ids) => conversations.firstOf(ids),
  })
  const sources = { ...shared, conversations, resolve }
  searchRoutes(app, context, sources)
  app.addHook('onReady', () =>
    conversations.start().catch((error: unknown) => void warnings.push(unwritable(error))),
  )
  app.addHook('onClose', async () => {
    conversations.stop()
    await journal.close()
  })

  const requireTranscript = async (id: string) => {
    const transcript = await conversations.get(id)
    if (transcript && !faultOfSessionId(transcript.sessionId)) return transcript
    throw new Problem('record_not_found', `There is no conversation ${JSON.stringify(id)}.`)
  }

  return {
    /** For `status`. Nothing while transcripts are not searched. */
    indexing() {
      if (!conversations.progress?.waitingTranscripts) conversations.lookSoon(statusLookMs)
      return conversations.isOn ? conversations.progress : undefined
    },

    resolve,

    accounts: () => reachableAccounts(context),
    here: (asked: AskedSearch, folders?: string[]) =>
      search(context, sources, { ...asked, scope: 'here' }, folders),

    /** What herdr calls the agent of a conversation, or last called it. */
    nameOf: (conversation: ConversationRef) =>
      recordsOfTranscript(catalog, transcriptIdOf(conversation))[0]?.conversation.herdrName,

    unreadableTranscripts: (waits: boolean) =>
      conversations.unreadable(waits).then((paths) => unreadableWarnings(paths, context.copies.folder)),

    /** The id of a conversation's record in this partition. For a hit that has none there, it makes one. */
    async recordIdOf(partition: Partition, id: string): Promise<string> {
      if (!isTranscriptId(id)) return id
      const recorded = recordsOfTranscript(catalog, id)
      const own = recorded.find((each) => each.partition === partition)
      if (own) return own.conversation.id
      // The index may still have it in the account or the folder that it was carried from.
      const latest = recorded[0]?.conversation
      const indexed = await requireTranscript(id)
      const { agent, title, account } = indexed
      const {
        sessionId,
        transcriptPath: path = indexed.path,
        cwd = indexed.cwd,
      } = latest ?? { sessionId: indexed.sessionId }
      const report = {
        agent,
        sessionId,
        sessionKind: sessionId.startsWith('/') ? ('path' as const) : ('id' as const),
        transcriptPath: path,
        cwd,
        title,
      }
      // Claude Code keeps its login elsewhere once the variable is set, even to the default.
      const launch = latest
        ? agentLaunchOf(latest)
        : {
            account: account === transcripts.accountOf({ agent }) ? undefined : account,
            env: transcripts.variablesFor({ agent, account, path, sessionId }),
          }
      return partition.records.edit(
        (next) =>
          Object.assign(keepApart(next, report, Date.now()), launch, {
            hasOwnTitle: title ? true : undefined,
          }).id,
      )
    },
  }
}
