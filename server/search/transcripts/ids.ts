import { shortHash } from '../../../common/hash.js'
import type { ConversationRef } from '../../model/conversation.js'

export const isTranscriptId = (id: string) => id.startsWith('transcript_')

/** The id of a conversation in search, with a record or without. A session that is known by its path has its id at the end of that. */
export function transcriptIdOf({ agent, sessionId }: ConversationRef): string {
  return `transcript_${shortHash(`${agent} ${sessionId.replace(/^\/.*[/_]|\.jsonl$/g, '')}`)}`
}
