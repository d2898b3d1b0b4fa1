import { shortHash } from '../../../common/hash.js'
import { allConversations } from '../../model/bindings.js'
import type { Conversation } from '../../model/conversation.js'
import { conversationText } from '../../model/labels.js'
import type { Records } from '../../model/records.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import type { UnplacedEntry } from './schemas.js'

/** Gives each conversation of a partition one row in a listing: the first that asks for it. */
export class ConversationRows {
  readonly #taken = new Set<string>()
  #byHash?: Map<string, Conversation>

  constructor(private readonly records: Records) {}

  /** What makes a row the conversation's own. Nothing if it has one already. */
  take(
    conversation?: Conversation,
  ): Pick<UnplacedEntry, 'conversationId' | 'transcriptId' | 'previewId'> | undefined {
    const transcriptId = conversation && transcriptIdOf(conversation)
    if (!transcriptId || this.#taken.has(transcriptId)) return undefined
    this.#taken.add(transcriptId)
    return { conversationId: conversation.id, transcriptId, previewId: conversation.id }
  }

  /** A fork has its parent's title until it gets one of its own. */
  readonly textOf = (conversation: Conversation): string => {
    const { forkedFrom, title } = conversation
    if (!forkedFrom) return conversationText(conversation)
    this.#byHash ??= new Map(allConversations(this.records).map((each) => [shortHash(each.sessionId), each]))
    const parents = this.#byHash.get(forkedFrom)?.title
    if (!parents) return conversationText({ ...conversation, agent: `${conversation.agent} fork` })
    return `${conversationText({ ...conversation, title: title === parents ? undefined : title })} fork of "${parents}"`
  }
}
